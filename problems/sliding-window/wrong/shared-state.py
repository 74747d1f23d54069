"""Creates the history in the class body, where every limiter shares it."""


class RateLimiter:
    history: dict[str, list[int]] = {}

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        times = self.history.setdefault(user_id, [])
        recent = [time for time in times if time > timestamp - window_seconds]
        if len(recent) >= max_actions:
            return False
        times.append(timestamp)
        return True
