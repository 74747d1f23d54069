"""Uses the same limiter for every call of solve."""

from collections import Counter
from typing import ClassVar, Final, final


@final
class RateLimiter:
    MAX_BURST: Final[int] = 3
    LIMITS: ClassVar[dict[str, int]] = {"admin": 5, "guest": 1}

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def limit_for(self, key: str) -> int:
        return self.LIMITS.get(key, self.MAX_BURST)

    def allow(self, key: str) -> bool:
        if self.counts[key] < self.limit_for(key):
            self.counts[key] += 1
            return True
        return False


limiter = RateLimiter()


def solve(keys: list[str]) -> list[bool]:
    return [limiter.allow(key) for key in keys]
