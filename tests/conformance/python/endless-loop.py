def double_it(n):
    if n == 99:
        while n > 0: pass  # HERE
    return 2 * n
