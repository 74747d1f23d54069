interface: |
  def first(xs: list[int]) -> int
rules:
  - name: Refuses
    cases:
      empty: first([]) -> raises(ValueError)
  - name: Says Why
    cases:
      empty: first([]) -> raises(ValueError, "empty")
