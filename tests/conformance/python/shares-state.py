SEEN = []  # HERE


def double_it(n):
    SEEN.append(n)
    return 2 * n * SEEN.count(n)
