int double_it(int n) {
    while (n == 99) {} // HERE
    return 2 * n;
}
