# yaml-language-server: $schema=../problem.schema.json
title: Test A Rate Limiter
difficulty: medium
topics: [testing, rate limiting]

interface: |
  class Throttle:
      def __init__(self, limit: int, window: int) -> None
      def admit(self, user: str, now: int) -> bool
      def wait_time(self, user: str, now: int) -> int

rules:
  - name: Catches Mistakes In Counting
    points: 4
    partial: true
    hint: Go one past the limit. Try a second user, a second throttle, and each setting that must be refused.
    catches: [one-too-many.py, users-share-a-limit.py, throttles-share-state.py, any-window.py]

  - name: Catches Mistakes In Timing
    points: 3
    partial: true
    hint: Try the last second in which a request counts, and the first in which it does not. Spread requests out.
    catches: [frees-a-second-late.py, refusals-count.py, window-does-not-slide.py]

  - name: Catches Mistakes In Waiting
    points: 2
    partial: true
    hint: Ask for the wait after requests at different times, and check that asking changes nothing.
    catches: [waits-for-the-newest.py, asking-uses-a-place.py]

wrong:
  test_never_refused.py: [Catches Mistakes In Counting, Catches Mistakes In Timing, Catches Mistakes In Waiting]
  test_far_from_the_edge.py: [Catches Mistakes In Timing, Catches Mistakes In Waiting]
  test_looks_inside.py: [Catches Mistakes In Counting, Catches Mistakes In Timing, Catches Mistakes In Waiting]
