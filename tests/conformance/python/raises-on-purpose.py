def first(xs):
    if not xs:
        raise ValueError("it is empty")
    return xs[0]
