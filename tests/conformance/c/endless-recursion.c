int double_it(int n) {
    if (n == 99) return double_it(n) + 1;
    return 2 * n;
}
