from typing import ClassVar, Final, final


@final
class RateLimiter:
    MAX_BURST: Final[int] = 3
    LIMITS: ClassVar[dict[str, int]] = {"admin": 5, "guest": 1}

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def limit_for(self, key: str) -> int:
        return self.LIMITS.get(key, self.MAX_BURST)

    def allow(self, key: str) -> bool:
        count = self._counts.get(key, 0)
        if count >= self.limit_for(key):
            return False
        self._counts[key] = count + 1
        return True


def solve(keys: list[str]) -> list[bool]:
    limiter = RateLimiter()
    return [limiter.allow(key) for key in keys]
