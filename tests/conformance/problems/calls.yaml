limits: {time_ms: 1000}
interface: |
  def double_it(n: int) -> int
rules:
  - name: Before
    cases:
      one: double_it(1) -> 2
  - name: Large
    cases:
      ninety-nine: |
        double_it(2) -> 4
        double_it(99) -> 198
  - name: After
    twice: true
    cases:
      three: double_it(3) -> 6
