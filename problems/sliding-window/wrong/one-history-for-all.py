"""Puts every user's actions in one list."""


class RateLimiter:
    def __init__(self) -> None:
        self.history: list[int] = []

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        recent = [time for time in self.history if time > timestamp - window_seconds]
        if len(recent) >= max_actions:
            return False
        self.history.append(timestamp)
        return True
