"""Deletes actions outside this call's window, though a later call may have a wider one."""


class RateLimiter:
    def __init__(self) -> None:
        self.history: dict[str, list[int]] = {}

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        times = self.history.get(user_id, [])
        recent = [time for time in times if time > timestamp - window_seconds]
        if len(recent) >= max_actions:
            return False
        self.history[user_id] = [*recent, timestamp]
        return True
