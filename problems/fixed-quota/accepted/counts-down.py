"""Keeps what is left of each quota, in a dict with no annotation, and imports typing under another name."""

import typing as t


@t.final
class RateLimiter:
    MAX_BURST: t.Final[int] = 3
    LIMITS: t.ClassVar[dict[str, int]] = {"guest": 1, "admin": 5}

    def __init__(self) -> None:
        self.left = {}

    def limit_for(self, key: str) -> int:
        return RateLimiter.LIMITS.get(key, RateLimiter.MAX_BURST)

    def allow(self, key: str) -> bool:
        if self.left.setdefault(key, self.limit_for(key)) == 0:
            return False
        self.left[key] -= 1
        return True


def solve(keys: list[str]) -> list[bool]:
    return list(map(RateLimiter().allow, keys))
