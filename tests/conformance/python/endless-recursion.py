def double_it(n):
    if n == 99:
        return double_it(n) + 1  # HERE
    return 2 * n
