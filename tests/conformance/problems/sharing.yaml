interface: |
  class Counter:
      count: int
      def __init__(self, count: int)
      def bump(self) -> int
  class Node:
      value: int
      next: Node | None
  class Board:
      main: Counter
      others: list[Counter]
      scores: list[int]
      head: Node | None
      def __init__(self)
      def add(self, count: int) -> None
      def drop_first(self) -> None
      def bump_all(self) -> None
      def other(self, at: int) -> Counter
      def push(self, value: int) -> None
  def bump(counter: Counter) -> None
  def bump_each(counters: list[Counter]) -> None
  def flip(counters: list[Counter]) -> None
  def least(counters: list[Counter]) -> Counter
  def tidy(xs: list[int]) -> None
rules:
  - name: Parts
    setup: |
      a = Board()
      a.add(20)
      a.add(10)
    cases:
      a method of a field: |
        a.main.bump() -> 1
        a.main.bump() -> 2
        a.main.count -> 2
        a.others[1].bump() -> 1
        a.others[1].bump() -> 2
        a.others -> [Counter(20), Counter(12)]
      a field as an argument: |
        bump(a.main)
        bump_each([a.main, a.others[0]])
        bump_each(a.others)
        a.main.count -> 2
        a.others -> [Counter(22), Counter(11)]
        tidy(a.scores)
        a.scores -> [10, 20]
      a name for a field: |
        p = a.main
        p.count = 5
        a.main.count -> 5
        a.bump_all()
        p.count -> 6
        xs = a.scores
        xs[0] = 7
        a.add(3)
        xs -> [7, 10, 3]
        a.scores -> [7, 10, 3]
      an assigned field: |
        old = a.main
        new = Counter(4)
        a.main = new
        new.bump()
        a.main.count -> 5
        old.count -> 0
      an item that moves: |
        first = a.others[0]
        second = a.others[1]
        a.drop_first()
        second.bump()
        first.count -> 20
        a.others -> [Counter(11)]
      items that are swapped: |
        first = a.others[0]
        a.others[0] = a.others[1]
        a.others[1] = first
        first.bump()
        a.others[0].bump()
        a.others -> [Counter(11), Counter(21)]
        a.others[1] = Counter(0)
        first.bump() -> 2
      a node that moves: |
        a.push(1)
        first = a.head
        a.push(2)
        first.value -> 1
        a.head.next.value = 3
        a.head -> linked(Node, [2, 3])
      what a method returns: |
        a.other(0).bump()
        p = a.other(1)
        a.bump_all()
        p.bump() -> 2
        a.others -> [Counter(22), Counter(12)]
  - name: Names
    cases:
      objects in a list: |
        p = Counter(1)
        q = Counter(2)
        bump_each([p, q])
        p.count -> 2
        both = [p, q]
        flip(both)
        p.bump() -> 2
        both -> [Counter(3), Counter(3)]
        q.count = 0
        least(both).bump()
        q.count -> 1
      lists in a list: |
        xs = [2, 1]
        same = xs
        rows = {"a": [xs, [4, 3]]}
        tidy(same)
        tidy(rows["a"][1])
        xs[0] = 0
        rows -> {"a": [[0, 2], [3, 4]]}
