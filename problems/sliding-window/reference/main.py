from bisect import bisect_right


class RateLimiter:
    def __init__(self) -> None:
        # Never pruned, because a later call may ask about a wider window.
        self._history: dict[str, list[int]] = {}

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        times = self._history.setdefault(user_id, [])
        expired = bisect_right(times, timestamp - window_seconds)
        if len(times) - expired >= max_actions:
            return False
        times.append(timestamp)
        return True
