def double_it(n):
    if n == 99:
        print("x" * (2 << 20))
    return 2 * n
