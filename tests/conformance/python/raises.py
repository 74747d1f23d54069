def double_it(n):
    if n == 99:
        raise KeyError("too large")  # HERE
    return 2 * n
