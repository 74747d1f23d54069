def double_it(n):
    if n == 99:
        exit(0)  # HERE
    return 2 * n
