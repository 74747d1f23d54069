class RateLimiter:
    def __init__(self) -> None:
        """Create whatever this limiter needs to remember."""

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        """Record the action and return True if the user has fewer than max_actions in the window, else return False."""
        raise NotImplementedError
