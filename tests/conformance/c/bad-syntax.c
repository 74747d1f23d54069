int double_it(int n) {
    int half = ; // HERE
    return 2 * n;
}
