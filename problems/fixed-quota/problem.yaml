# yaml-language-server: $schema=../problem.schema.json
title: Fixed Quota Rate Limiter
difficulty: easy
topics: [typing, classes, rate limiting]

interface: |
  @final
  class RateLimiter:
      MAX_BURST: Final[int]
      LIMITS: ClassVar[dict[str, int]]
      def limit_for(self, key: str) -> int
      def allow(self, key: str) -> bool
  def solve(keys: list[str]) -> list[bool]

setup: limiter = RateLimiter()
examples: [a guest gets one, a mix of keys, no keys]

rules:
  - name: Settings Have The Given Values
    hint: Set MAX_BURST and LIMITS in the class body, so that they can be read without an instance.
    setup: []
    cases:
      the default limit: RateLimiter.MAX_BURST -> 3
      the listed limits: |
        RateLimiter.LIMITS -> {"admin": 5, "guest": 1}

  - name: Listed Keys Have Their Own Limit
    hint: Look the key up in LIMITS.
    cases:
      admin: limiter.limit_for("admin") -> 5
      guest: limiter.limit_for("guest") -> 1

  - name: Other Keys Get MAX_BURST
    hint: Any key that is not in LIMITS, exactly as it is spelt, gets MAX_BURST.
    cases:
      an unlisted key: limiter.limit_for("a") -> 3
      other capitals: |
        limiter.limit_for("Admin") -> 3
        limiter.limit_for("GUEST") -> 3
      nearly a listed key: |
        limiter.limit_for("admins") -> 3
        limiter.limit_for(" guest") -> 3
      the empty key: limiter.limit_for("") -> 3

  - name: Requests Allowed Up To The Limit
    points: 2
    hint: A key with limit n gets True exactly n times, and False from then on.
    cases:
      a guest gets one: |
        limiter.allow("guest") -> True
        limiter.allow("guest") -> False
      an admin gets five: |
        limiter.allow("admin") -> True
        limiter.allow("admin") -> True
        limiter.allow("admin") -> True
        limiter.allow("admin") -> True
        limiter.allow("admin") -> True
        limiter.allow("admin") -> False
      an unlisted key gets three: |
        limiter.allow("a") -> True
        limiter.allow("a") -> True
        limiter.allow("a") -> True
        limiter.allow("a") -> False
      a used quota never comes back: |
        limiter.allow("guest") -> True
        limiter.allow("guest") -> False
        limiter.allow("guest") -> False
        limiter.allow("guest") -> False

  - name: Keys Counted Separately
    hint: Keep one count for each key, exactly as it is spelt.
    cases:
      two listed keys: |
        limiter.allow("admin") -> True
        limiter.allow("guest") -> True
      two unlisted keys: |
        limiter.allow("a") -> True
        limiter.allow("a") -> True
        limiter.allow("a") -> True
        limiter.allow("b") -> True
      keys that differ in capitals: |
        limiter.allow("Guest") -> True
        limiter.allow("guest") -> True

  - name: Solve Answers Each Key In Order
    hint: Make one limiter for the whole list, and return a list of what allow gives for each key.
    setup: []
    cases:
      a mix of keys: solve(["a", "guest", "a", "guest", "a", "a"]) -> [True, True, True, False, True, False]
      no keys: solve([]) -> []
      one key many times: solve(["admin"] * 7) -> [True] * 5 + [False] * 2
      the empty key is a key: solve([""] * 4) -> [True, True, True, False]

  - name: Limits Stay Unchanged
    hint: Only read LIMITS. Keep the counts in a dict of their own, and note that setdefault adds an entry.
    cases:
      after asking for a limit: |
        limiter.limit_for("a")
        RateLimiter.LIMITS -> {"admin": 5, "guest": 1}
      after some requests: |
        limiter.allow("admin")
        limiter.allow("a")
        RateLimiter.LIMITS -> {"admin": 5, "guest": 1}

  - name: Limiters Share No State
    twice: true
    hint: Create the counts in __init__, and make a new limiter in every call of solve.
    setup: []
    cases:
      solve starts afresh: solve(["guest", "guest"]) -> [True, False]
      two limiters at once: |
        first = RateLimiter()
        second = RateLimiter()
        first.allow("guest") -> True
        second.allow("guest") -> True
      a new limiter leaves an old one alone: |
        first = RateLimiter()
        first.allow("guest") -> True
        second = RateLimiter()
        first.allow("guest") -> False

  - name: Class And Settings Annotated
    hint: Use final, Final[int] and ClassVar[dict[str, int]], all from the typing module.
    declares: [RateLimiter, RateLimiter.MAX_BURST, RateLimiter.LIMITS]

  - name: Mypy Stops Misuse
    hint: "@final forbids subclasses, Final forbids assignment, and ClassVar forbids assignment through an instance."
    mypy:
      snippet: |
        class Generous(RateLimiter): ...  # E: Cannot inherit from final class
        limiter = RateLimiter()
        RateLimiter.MAX_BURST = 100  # E: Cannot assign to final attribute
        limiter.LIMITS = {"guest": 100}  # E: Cannot assign to class variable
        RateLimiter.LIMITS["guest"] = 2

  - name: Agrees With The Reference
    hint: Work through the calls on paper, with one count for each key.
    generate:
      cases: 30
      repeat: 40
      steps: |
        any.step(
            limiter.allow(any.of("admin", "guest", "a")),
            limiter.allow(any.of("admin", "Admin", "b", "")),
            limiter.limit_for(any.of("admin", "guest", "a", "Admin", "")),
        )

wrong:
  off-by-one.py: [Requests Allowed Up To The Limit, Solve Answers Each Key In Order, Agrees With The Reference]
  ignores-case.py: [Other Keys Get MAX_BURST, Agrees With The Reference]
  ignores-limits.py: [Listed Keys Have Their Own Limit, Requests Allowed Up To The Limit]
  one-count-for-all.py: [Keys Counted Separately, Agrees With The Reference]
  limiter-per-key.py: [Solve Answers Each Key In Order]
  adds-to-limits.py: [Limits Stay Unchanged]
  shared-state.py: [Limiters Share No State]
  module-limiter.py: [Limiters Share No State]
  missing-final.py: [Class And Settings Annotated, Mypy Stops Misuse]
  missing-classvar.py: [Class And Settings Annotated, Mypy Stops Misuse]
  settings-on-instance.py: [Settings Have The Given Values, Class And Settings Annotated, Mypy Stops Misuse]
