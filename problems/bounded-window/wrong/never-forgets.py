"""Gives the right answers quickly, but keeps every action of every user."""


class BoundedLimiter:
    def __init__(self, max_actions: int, window_seconds: int) -> None:
        self.max_actions = max_actions
        self.window_seconds = window_seconds
        self.history: dict[str, list[int]] = {}

    def allow(self, user_id: str, timestamp: int) -> bool:
        times = self.history.setdefault(user_id, [])
        if len(times) >= self.max_actions and timestamp - times[-self.max_actions] < self.window_seconds:
            return False
        times.append(timestamp)
        return True
