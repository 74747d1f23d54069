interface: |
  class Stack:
      LIMIT: int
      size: int
      def __init__(self, start: int = 0)
      def __len__(self) -> int
      def grow(self, by: int = 1) -> int
  class Heap:
      def grow(self, by: int = 2) -> int
  def heap() -> Heap
  def tidy(xs: list[int], flip: bool = False) -> None
  def invert(counts: dict[str, int]) -> dict[int, set[str]]
  def first(xs: list[str]) -> tuple[str, float] | None
  def double(n: int) -> int
rules:
  - name: Objects
    cases:
      fields: |
        stack = Stack(start=2)
        stack.grow() -> 3
        stack.size -> 3
        len(Stack()) -> 0
        Stack.LIMIT -> 9
        Stack(-1) -> raises(ValueError, "negative")
      a default comes from the receiver's class: |
        made = heap()
        made.grow() -> 2
        heap().grow(by=5) -> 5
  - name: Values
    cases:
      changed in place: |
        xs = [3, 1, 2]
        tidy(xs)
        xs -> [1, 2, 3]
        tidy(xs, flip=True)
        xs[0] -> 3
      collections: |
        invert({"a": 1, "b": 1}) -> {1: {"a", "b"}}
        first(["é\n"]) -> ("é\n", 0.5)
        first([]) -> None
      large integers: double(2 ** 70) -> 2 ** 71
