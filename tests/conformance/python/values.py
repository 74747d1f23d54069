class Stack:
    LIMIT = 9

    def __init__(self, start=0):
        if start < 0:
            raise ValueError("negative")
        self.size = start

    def __len__(self):
        return self.size

    def grow(self, by=1):
        self.size += by
        return self.size


class Heap:
    def grow(self, by=2):
        return by


def heap():
    return Heap()


def tidy(xs, flip=False):
    xs.sort(reverse=flip)


def invert(counts):
    return {count: {key for key in counts if counts[key] == count} for count in counts.values()}


def first(xs):
    return (xs[0], 0.5) if xs else None


def double(n):
    return n * 2
