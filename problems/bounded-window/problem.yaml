# yaml-language-server: $schema=../problem.schema.json
title: Rate Limiter in Bounded Memory
difficulty: medium
topics: [queues, hash maps, rate limiting, complexity]
languages: [python, rust, javascript]

interface: |
  class BoundedLimiter:
      def __init__(self, max_actions: int, window_seconds: int) -> None
      def allow(self, user_id: str, timestamp: int) -> bool

examples: [a third action too soon, exactly one window old]

rules:
  - name: Actions Within Window Capped
    hint: Refuse once max_actions recorded actions are in the window. Those from this very second are in it too.
    cases:
      a third action too soon: |
        limiter = BoundedLimiter(2, 10)
        limiter.allow("alice", 0) -> True
        limiter.allow("alice", 5) -> True
        limiter.allow("alice", 8) -> False
      a burst in one second: |
        limiter = BoundedLimiter(3, 1)
        limiter.allow("alice", 7) -> True
        limiter.allow("alice", 7) -> True
        limiter.allow("alice", 7) -> True
        limiter.allow("alice", 7) -> False
      one second short of expiring: |
        limiter = BoundedLimiter(1, 60)
        limiter.allow("alice", 1800000030) -> True
        limiter.allow("alice", 1800000089) -> False

  - name: Actions Outside Window Recovered
    hint: Each action expires on its own, as soon as it is exactly window_seconds old. Several may expire between calls.
    setup: limiter = BoundedLimiter(2, 10)
    cases:
      exactly one window old: |
        limiter.allow("alice", 0) -> True
        limiter.allow("alice", 5) -> True
        limiter.allow("alice", 10) -> True
      after a long pause: |
        limiter.allow("alice", 1) -> True
        limiter.allow("alice", 2) -> True
        limiter.allow("alice", 500) -> True
        limiter.allow("alice", 501) -> True
        limiter.allow("alice", 502) -> False
      one expired action frees one place: |
        limiter.allow("alice", 0) -> True
        limiter.allow("alice", 6) -> True
        limiter.allow("alice", 12) -> True
        limiter.allow("alice", 13) -> False

  - name: Separate Users Independent
    hint: Count each user's actions separately, and forget a user only when all of theirs have expired.
    setup: limiter = BoundedLimiter(1, 10)
    cases:
      one user at the limit: |
        limiter.allow("alice", 0) -> True
        limiter.allow("alice", 1) -> False
        limiter.allow("bob", 2) -> True
        limiter.allow("Alice", 3) -> True
      one expires and the other does not: |
        limiter.allow("alice", 0) -> True
        limiter.allow("bob", 7) -> True
        limiter.allow("alice", 12) -> True
        limiter.allow("bob", 13) -> False

  - name: Refused Actions Not Recorded
    hint: Decide first, and record the timestamp only when the answer is True.
    cases:
      a refusal does not extend the wait: |
        limiter = BoundedLimiter(1, 10)
        limiter.allow("alice", 0) -> True
        limiter.allow("alice", 7) -> False
        limiter.allow("alice", 11) -> True

  - name: Limiters Share No State
    twice: true
    hint: Keep the limits and the records on the instance, and create them in the constructor.
    setup: limiter = BoundedLimiter(1, 10)
    cases:
      a new limiter starts empty: limiter.allow("alice", 0) -> True
      two limiters at once: |
        limiter.allow("alice", 0) -> True
        other = BoundedLimiter(2, 3)
        other.allow("alice", 1) -> True
        other.allow("alice", 2) -> True
        limiter.allow("alice", 8) -> False
      each expires its own actions: |
        other = BoundedLimiter(1, 10)
        limiter.allow("alice", 0) -> True
        other.allow("bob", 20) -> True
        limiter.allow("alice", 21) -> True

  - name: Agrees With The Reference
    hint: Work through the calls on paper, listing the user's allowed actions that are still in the window.
    setup: limiter = BoundedLimiter(any.int(1, 4), any.int(1, 20))
    generate:
      cases: 50
      repeat: 40
      steps: limiter.allow(any.of("alice", "bob", "carol"), any.rising(0, 3))

  # In the last four rules no answer depends on the exact edge of the window, so they judge only memory and time.
  - name: Expired Actions Forgotten
    points: 2
    hint: The window never changes, so an expired action can never count again. Remove it.
    memory: bounded
    setup: limiter = BoundedLimiter(20, 10)
    generate:
      cases: 1
      repeat: 5000
      steps: limiter.allow("alice", any.rising(1, 3)) -> True

  - name: Idle Users Forgotten
    points: 2
    hint: These users never come back, so other users' calls must remove them. An empty entry still takes memory.
    memory: bounded
    setup: limiter = BoundedLimiter(3, 10)
    generate:
      cases: 1
      repeat: 5000
      steps: limiter.allow(any.text("abcdefghijklmnopqrstuvwxyz", 8, 8), any.rising(0, 2)) -> True

  - name: Fast With A Full Window
    hint: Don't read or copy all of a user's actions on each call. The expired ones are always the oldest.
    limits: {time_ms: 1500}
    setup: limiter = BoundedLimiter(20000, 86400)
    generate:
      cases: 1
      repeat: 23000
      steps: limiter.allow("alice", any.rising(0, 2))

  - name: Fast With Many Users
    hint: Don't visit every user on each call. Keep them in the order they will expire, or clean up once per window.
    limits: {time_ms: 1500}
    setup: limiter = BoundedLimiter(3, 86400)
    generate:
      cases: 1
      repeat: 12000
      steps: limiter.allow(any.text("abcdefghijklmnopqrstuvwxyz", 8, 8), any.rising(0, 2)) -> True

wrong:
  off-by-one.py: [Actions Outside Window Recovered, Agrees With The Reference]
  one-too-many.py: [Actions Within Window Capped, Agrees With The Reference]
  clears-every-window.py: [Actions Outside Window Recovered, Separate Users Independent, Agrees With The Reference]
  records-refusals.py: [Refused Actions Not Recorded, Agrees With The Reference]
  shared-state.py: [Limiters Share No State]
  never-forgets.py: [Expired Actions Forgotten, Idle Users Forgotten]
  never-forgets.js: [Expired Actions Forgotten, Idle Users Forgotten]
  keeps-idle-users.py: [Idle Users Forgotten]
  keeps-zero-counts.rs: [Idle Users Forgotten]
  scans-the-window.py: [Fast With A Full Window]
  sweeps-on-every-call.py: [Fast With Many Users]
