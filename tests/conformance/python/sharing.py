class Counter:
    def __init__(self, count):
        self.count, self.bumps = count, 0

    def bump(self):
        self.count += 1
        self.bumps += 1
        return self.bumps


class Node:
    def __init__(self, value, next=None):
        self.value, self.next = value, next


class Board:
    def __init__(self):
        self.main, self.others, self.scores, self.head = Counter(0), [], [], None

    def add(self, count):
        self.others.append(Counter(count))
        self.scores.append(count)

    def drop_first(self):
        self.others.pop(0)

    def bump_all(self):
        bump_each([self.main, *self.others])

    def other(self, at):
        return self.others[at]

    def push(self, value):
        self.head = Node(value, self.head)


def bump(counter):
    counter.bump()


def bump_each(counters):
    for counter in counters:
        counter.bump()


def flip(counters):
    counters.reverse()


def least(counters):
    return min(counters, key=lambda counter: counter.count)


def tidy(xs):
    xs.sort()
