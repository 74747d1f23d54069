"""Rebuilds the user's whole list of actions on every call."""


class BoundedLimiter:
    def __init__(self, max_actions: int, window_seconds: int) -> None:
        self.max_actions = max_actions
        self.window_seconds = window_seconds
        self.history: dict[str, list[int]] = {}
        self.last_sweep = 0

    def allow(self, user_id: str, timestamp: int) -> bool:
        cutoff = timestamp - self.window_seconds
        if self.last_sweep <= cutoff:
            self.history = {user: times for user, times in self.history.items() if times[-1] > cutoff}
            self.last_sweep = timestamp
        times = [time for time in self.history.get(user_id, []) if time > cutoff]
        self.history[user_id] = times
        if len(times) >= self.max_actions:
            return False
        times.append(timestamp)
        return True
