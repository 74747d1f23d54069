# yaml-language-server: $schema=../problem.schema.json
title: User Action Rate Limiter
difficulty: easy
topics: [hash maps, rate limiting]
languages: [python, rust, javascript, typescript, java, cpp]

interface: |
  class RateLimiter:
      def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool

setup: limiter = RateLimiter()
examples: [a third action too soon, exactly one window old]

# Each rule keeps to its own topic, so that a mistake fails only the rules it breaks. For example, one rule alone
# has an action that is exactly one window old, and one alone widens the window.
rules:
  - name: First Action Always Allowed
    hint: A user you have never seen has no recorded actions, and the limit is at least 1.
    cases:
      at time zero: limiter.is_allowed("alice", 0, 1, 10) -> True
      with room to spare: limiter.is_allowed("bob", 4, 5, 60) -> True
      with the smallest limits: limiter.is_allowed("alice", 1, 1, 1) -> True
      at a large timestamp: limiter.is_allowed("alice", 1800000000, 1, 3600) -> True

  - name: Actions Within Window Capped
    points: 2
    hint: Refuse once max_actions recorded actions are in the window. Those from this very second are in it too.
    cases:
      a third action too soon: |
        limiter.is_allowed("alice", 0, 2, 10) -> True
        limiter.is_allowed("alice", 5, 2, 10) -> True
        limiter.is_allowed("alice", 8, 2, 10) -> False
      a burst in one second: |
        limiter.is_allowed("alice", 7, 3, 10) -> True
        limiter.is_allowed("alice", 7, 3, 10) -> True
        limiter.is_allowed("alice", 7, 3, 10) -> True
        limiter.is_allowed("alice", 7, 3, 10) -> False
      one second short of expiring: |
        limiter.is_allowed("alice", 20, 1, 10) -> True
        limiter.is_allowed("alice", 29, 1, 10) -> False
      a window of one second: |
        limiter.is_allowed("alice", 3, 1, 1) -> True
        limiter.is_allowed("alice", 3, 1, 1) -> False
      the window slides with the clock: |
        limiter.is_allowed("alice", 58, 2, 60) -> True
        limiter.is_allowed("alice", 59, 2, 60) -> True
        limiter.is_allowed("alice", 61, 2, 60) -> False
        limiter.is_allowed("alice", 62, 2, 60) -> False

  - name: Actions Outside Window Recovered
    points: 2
    hint: Each action expires on its own, as soon as it is exactly window_seconds old.
    cases:
      exactly one window old: |
        limiter.is_allowed("alice", 0, 2, 10) -> True
        limiter.is_allowed("alice", 5, 2, 10) -> True
        limiter.is_allowed("alice", 10, 2, 10) -> True
      after a long pause: |
        limiter.is_allowed("alice", 1, 2, 10) -> True
        limiter.is_allowed("alice", 2, 2, 10) -> True
        limiter.is_allowed("alice", 500, 2, 10) -> True
        limiter.is_allowed("alice", 501, 2, 10) -> True
      one expired action frees one place: |
        limiter.is_allowed("alice", 0, 2, 10) -> True
        limiter.is_allowed("alice", 6, 2, 10) -> True
        limiter.is_allowed("alice", 12, 2, 10) -> True
        limiter.is_allowed("alice", 13, 2, 10) -> False
      one action every second: |
        limiter.is_allowed("alice", 0, 1, 1) -> True
        limiter.is_allowed("alice", 1, 1, 1) -> True
        limiter.is_allowed("alice", 2, 1, 1) -> True

  - name: Separate Users Independent
    hint: Keep a separate history for each user_id, exactly as it is spelt.
    cases:
      one user at the limit: |
        limiter.is_allowed("alice", 0, 1, 10) -> True
        limiter.is_allowed("alice", 1, 1, 10) -> False
        limiter.is_allowed("bob", 2, 1, 10) -> True
      taking turns: |
        limiter.is_allowed("alice", 0, 2, 10) -> True
        limiter.is_allowed("bob", 1, 2, 10) -> True
        limiter.is_allowed("alice", 2, 2, 10) -> True
        limiter.is_allowed("bob", 3, 2, 10) -> True
        limiter.is_allowed("alice", 4, 2, 10) -> False
        limiter.is_allowed("bob", 5, 2, 10) -> False
      ids that look alike: |
        limiter.is_allowed("alice", 0, 1, 10) -> True
        limiter.is_allowed("Alice", 1, 1, 10) -> True
        limiter.is_allowed("alice2", 2, 1, 10) -> True

  - name: Refused Actions Not Recorded
    hint: Decide first, and record the timestamp only when the answer is True.
    cases:
      a refusal does not extend the wait: |
        limiter.is_allowed("alice", 0, 1, 10) -> True
        limiter.is_allowed("alice", 7, 1, 10) -> False
        limiter.is_allowed("alice", 11, 1, 10) -> True
      retrying again and again: |
        limiter.is_allowed("alice", 0, 2, 10) -> True
        limiter.is_allowed("alice", 1, 2, 10) -> True
        limiter.is_allowed("alice", 5, 2, 10) -> False
        limiter.is_allowed("alice", 6, 2, 10) -> False
        limiter.is_allowed("alice", 7, 2, 10) -> False
        limiter.is_allowed("alice", 12, 2, 10) -> True
        limiter.is_allowed("alice", 13, 2, 10) -> True

  - name: Each Call Uses Its Own Limits
    hint: Use the max_actions and window_seconds of this call, not ones saved from an earlier call.
    cases:
      a higher limit: |
        limiter.is_allowed("alice", 0, 1, 10) -> True
        limiter.is_allowed("alice", 1, 2, 10) -> True
        limiter.is_allowed("alice", 2, 2, 10) -> False
      a lower limit: |
        limiter.is_allowed("alice", 0, 5, 10) -> True
        limiter.is_allowed("alice", 1, 5, 10) -> True
        limiter.is_allowed("alice", 2, 1, 10) -> False
      a narrower window: |
        limiter.is_allowed("alice", 0, 1, 100) -> True
        limiter.is_allowed("alice", 8, 1, 5) -> True
        limiter.is_allowed("alice", 9, 1, 5) -> False

  - name: Wider Window Sees Older Actions
    hint: Don't delete old actions. One that is outside this call's window may be inside a later call's wider one.
    cases:
      outside a narrow window, inside a wide one: |
        limiter.is_allowed("alice", 0, 2, 5) -> True
        limiter.is_allowed("alice", 20, 2, 5) -> True
        limiter.is_allowed("alice", 21, 2, 60) -> False
      more old actions than the earlier limit: |
        limiter.is_allowed("alice", 0, 1, 5) -> True
        limiter.is_allowed("alice", 1000, 1, 5) -> True
        limiter.is_allowed("alice", 50000, 1, 5) -> True
        limiter.is_allowed("alice", 50001, 3, 86400) -> False
      after a narrow window for someone else: |
        limiter.is_allowed("alice", 0, 1, 60) -> True
        limiter.is_allowed("bob", 20, 1, 5) -> True
        limiter.is_allowed("alice", 21, 1, 60) -> False

  - name: Limiters Share No State
    twice: true
    hint: Create the history in the constructor, so that each limiter has its own.
    cases:
      a new limiter starts empty: limiter.is_allowed("alice", 0, 1, 10) -> True
      two limiters at once: |
        other = RateLimiter()
        limiter.is_allowed("alice", 0, 1, 10) -> True
        other.is_allowed("alice", 1, 1, 10) -> True
      a new limiter leaves an old one alone: |
        limiter.is_allowed("alice", 0, 1, 10) -> True
        other = RateLimiter()
        limiter.is_allowed("alice", 1, 1, 10) -> False

  - name: Agrees With The Reference
    hint: Work through the calls on paper, listing the user's allowed actions that are still in the window.
    setup: |
      limiter = RateLimiter()
      window = any.int(1, 15)
    generate:
      cases: 50
      repeat: 40
      steps: limiter.is_allowed(any.of("alice", "bob"), any.rising(0, 4), any.int(1, 4), window)

wrong:
  off-by-one.py: [Actions Outside Window Recovered, Agrees With The Reference]
  off-by-one.rs: [Actions Outside Window Recovered, Agrees With The Reference]
  window-excludes-now.py: [Actions Within Window Capped, Actions Outside Window Recovered, Agrees With The Reference]
  fixed-windows.py: [Actions Within Window Capped, Actions Outside Window Recovered, Agrees With The Reference]
  counts-before-allowing.py: [First Action Always Allowed, Actions Within Window Capped]
  one-history-for-all.py: [Separate Users Independent, Agrees With The Reference]
  records-refusals.py: [Refused Actions Not Recorded, Agrees With The Reference]
  keeps-first-limits.py: [Each Call Uses Its Own Limits, Wider Window Sees Older Actions, Agrees With The Reference]
  prunes-history.py: [Wider Window Sees Older Actions]
  shared-state.py: [Limiters Share No State]
  shared-state.js: [Limiters Share No State]
