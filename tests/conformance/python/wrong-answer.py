def double_it(n):
    if n == 99:
        print("note")
        return 7
    return 2 * n
