class Throttle:
    def __init__(self, limit: int, window: int) -> None:
        if limit < 1 or window < 1:
            raise ValueError("limit and window must be at least 1")
        self._limit = limit
        self._window = window
        self._admitted: dict[str, list[int]] = {}

    def admit(self, user: str, now: int) -> bool:
        recent = self._recent(user, now)
        if len(recent) >= self._limit:
            return False
        self._admitted[user] = [*recent, now]
        return True

    def wait_time(self, user: str, now: int) -> int:
        recent = self._recent(user, now)
        if len(recent) < self._limit:
            return 0
        return recent[0] + self._window - now

    def _recent(self, user: str, now: int) -> list[int]:
        return [time for time in self._admitted.get(user, []) if now - time < self._window]
