class RateLimiter:
    """Add the decorator, MAX_BURST and LIMITS, with the annotations that the statement gives."""

    def __init__(self) -> None:
        """Create this limiter's own counts."""

    def limit_for(self, key: str) -> int:
        """Return the key's entry in LIMITS, or MAX_BURST if it has none."""
        raise NotImplementedError

    def allow(self, key: str) -> bool:
        """Count the request and return True if the key is below its limit, else return False."""
        raise NotImplementedError


def solve(keys: list[str]) -> list[bool]:
    """Return what one new limiter's allow gives for each key, in order."""
    raise NotImplementedError
