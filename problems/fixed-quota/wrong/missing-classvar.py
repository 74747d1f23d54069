"""Leaves out ClassVar, so an instance can be given its own LIMITS."""

from collections import Counter
from typing import Final, final


@final
class RateLimiter:
    MAX_BURST: Final[int] = 3
    LIMITS: dict[str, int] = {"admin": 5, "guest": 1}

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def limit_for(self, key: str) -> int:
        return self.LIMITS.get(key, self.MAX_BURST)

    def allow(self, key: str) -> bool:
        if self.counts[key] < self.limit_for(key):
            self.counts[key] += 1
            return True
        return False


def solve(keys: list[str]) -> list[bool]:
    limiter = RateLimiter()
    return [limiter.allow(key) for key in keys]
