def double_itt(n):
    return 2 * n
