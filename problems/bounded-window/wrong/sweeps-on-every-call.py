"""Looks at every user on every call, to find the idle ones."""

from collections import deque


class BoundedLimiter:
    def __init__(self, max_actions: int, window_seconds: int) -> None:
        self.max_actions = max_actions
        self.window_seconds = window_seconds
        self.history: dict[str, deque[int]] = {}

    def allow(self, user_id: str, timestamp: int) -> bool:
        cutoff = timestamp - self.window_seconds
        self.history = {user: times for user, times in self.history.items() if times[-1] > cutoff}
        times = self.history.setdefault(user_id, deque())
        while times and times[0] <= cutoff:
            times.popleft()
        if len(times) >= self.max_actions:
            return False
        times.append(timestamp)
        return True
