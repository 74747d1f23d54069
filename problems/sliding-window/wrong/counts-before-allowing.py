"""Counts the new action against the limit before deciding, and so allows one too few."""


class RateLimiter:
    def __init__(self) -> None:
        self.history: dict[str, list[int]] = {}

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        times = self.history.setdefault(user_id, [])
        recent = [time for time in times if time > timestamp - window_seconds]
        if len(recent) + 1 >= max_actions:
            return False
        times.append(timestamp)
        return True
