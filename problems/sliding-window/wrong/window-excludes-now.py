"""Takes the window to be [t - w, t), which keeps an expired second and leaves out the current one."""


class RateLimiter:
    def __init__(self) -> None:
        self.history: dict[str, list[int]] = {}

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        times = self.history.setdefault(user_id, [])
        recent = [time for time in times if timestamp - window_seconds <= time < timestamp]
        if len(recent) >= max_actions:
            return False
        times.append(timestamp)
        return True
