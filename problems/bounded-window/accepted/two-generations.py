"""Users live in this generation or the last. A new one starts once per window, and the oldest is dropped whole."""

from collections import deque


class BoundedLimiter:
    def __init__(self, max_actions: int, window_seconds: int) -> None:
        self.max_actions = max_actions
        self.window_seconds = window_seconds
        self.started = 0
        self.current: dict[str, deque[int]] = {}
        self.previous: dict[str, deque[int]] = {}

    def allow(self, user_id: str, timestamp: int) -> bool:
        if timestamp - self.started >= self.window_seconds:
            self.started, self.previous, self.current = timestamp, self.current, {}
        if user_id not in self.current:
            self.current[user_id] = self.previous.pop(user_id, deque(maxlen=self.max_actions))
        latest = self.current[user_id]
        if len(latest) == self.max_actions and timestamp - latest[0] < self.window_seconds:
            return False
        latest.append(timestamp)
        return True
