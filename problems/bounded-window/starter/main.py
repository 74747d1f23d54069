class BoundedLimiter:
    def __init__(self, max_actions: int, window_seconds: int) -> None:
        """Keep the limits, and create whatever this limiter needs to remember."""

    def allow(self, user_id: str, timestamp: int) -> bool:
        """Forget what has expired. Then record the action and return True if the user has room, else return False."""
        raise NotImplementedError
