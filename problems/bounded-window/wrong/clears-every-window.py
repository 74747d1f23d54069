"""Forgets everything once per window, including actions that have not expired."""

from collections import deque


class BoundedLimiter:
    def __init__(self, max_actions: int, window_seconds: int) -> None:
        self.max_actions = max_actions
        self.window_seconds = window_seconds
        self.history: dict[str, deque[int]] = {}
        self.last_sweep = 0

    def allow(self, user_id: str, timestamp: int) -> bool:
        cutoff = timestamp - self.window_seconds
        if self.last_sweep <= cutoff:
            self.history.clear()
            self.last_sweep = timestamp
        times = self.history.setdefault(user_id, deque())
        while times and times[0] <= cutoff:
            times.popleft()
        if len(times) >= self.max_actions:
            return False
        times.append(timestamp)
        return True
