def double_it(n):
    if n == 99:
        bytearray(1 << 30)  # HERE
    return 2 * n
