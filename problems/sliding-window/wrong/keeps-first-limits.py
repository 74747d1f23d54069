"""Saves the limits of a user's first call, and uses them ever after."""


class RateLimiter:
    def __init__(self) -> None:
        self.history: dict[str, list[int]] = {}
        self.limits: dict[str, tuple[int, int]] = {}

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        max_actions, window_seconds = self.limits.setdefault(user_id, (max_actions, window_seconds))
        times = self.history.setdefault(user_id, [])
        recent = [time for time in times if time > timestamp - window_seconds]
        if len(recent) >= max_actions:
            return False
        times.append(timestamp)
        return True
