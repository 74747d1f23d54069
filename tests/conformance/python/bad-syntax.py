def double_it(n):
    if n == 99:
        (]  # HERE
    return 2 * n
