# yaml-language-server: $schema=../problem.schema.json
title: Clamp a Number
difficulty: easy
topics: [conditions]

# What the submission must define, as a Python stub. The starter is made from it.
interface: |
  def clamp(value: int, low: int, high: int) -> int

# Cases that `grade show` prints.
examples: [in the middle]

# A rule earns all of its points or none, so give each mistake a rule of its own.
rules:
  - name: Values Inside Are Kept
    cases:
      # A step is `CALL -> EXPECTED`. For several steps, write `|` and put one on each line.
      in the middle: clamp(5, 0, 10) -> 5
      on the bounds: |
        clamp(0, 0, 10) -> 0
        clamp(10, 0, 10) -> 10

  - name: Values Outside Move To The Nearer Bound
    points: 2
    hint: A value can be too low as well as too high.
    cases:
      too high: clamp(11, 0, 10) -> 10
      too low: clamp(-4, -3, 10) -> -3

  # Seeded random cases, judged against reference/main.py.
  - name: Agrees With The Reference
    hidden: true # students see only its name, verdict, points and hint
    generate:
      cases: 50
      steps: clamp(any.int(-20, 20), any.int(-10, 0), any.int(0, 10))

# For each file in wrong/, the rules that `grade check` requires it to fail.
wrong:
  always-a-bound.py: [Values Inside Are Kept]
  no-lower-bound.py: [Values Outside Move To The Nearer Bound, Agrees With The Reference]
