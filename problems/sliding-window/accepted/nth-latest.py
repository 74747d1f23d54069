"""The window is full exactly when the user's max_actions-th latest action is still in it."""

from collections import defaultdict


class RateLimiter:
    def __init__(self) -> None:
        self.history: defaultdict[str, list[int]] = defaultdict(list)

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        times = self.history[user_id]
        if len(times) >= max_actions and timestamp - times[-max_actions] < window_seconds:
            return False
        times.append(timestamp)
        return True
