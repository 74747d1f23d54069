"""A dataclass that lists the allowed requests, with postponed annotations and a class method."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar, Final, final


@final
@dataclass
class RateLimiter:
    MAX_BURST: Final[int] = 3
    LIMITS: ClassVar[dict[str, int]] = {"admin": 5, "guest": 1}
    allowed: list[str] = field(default_factory=list)

    @classmethod
    def limit_for(cls, key: str) -> int:
        return cls.LIMITS.get(key, cls.MAX_BURST)

    def allow(self, key: str) -> bool:
        has_room = self.allowed.count(key) < self.limit_for(key)
        if has_room:
            self.allowed.append(key)
        return has_room


def solve(keys: list[str]) -> list[bool]:
    limiter = RateLimiter()
    return [limiter.allow(key) for key in keys]
