int double_itt(int n) {
    return 2 * n;
}
