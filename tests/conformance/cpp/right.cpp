int double_it(int n) {
    return 2 * n;
}
