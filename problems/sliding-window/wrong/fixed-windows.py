"""Cuts time into fixed blocks and counts in each, so the window does not slide."""


class RateLimiter:
    def __init__(self) -> None:
        self.history: dict[str, list[int]] = {}

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        times = self.history.setdefault(user_id, [])
        block_start = timestamp - timestamp % window_seconds
        if len([time for time in times if time >= block_start]) >= max_actions:
            return False
        times.append(timestamp)
        return True
