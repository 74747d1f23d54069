from collections import Counter, deque


class BoundedLimiter:
    def __init__(self, max_actions: int, window_seconds: int) -> None:
        self._max_actions = max_actions
        self._window_seconds = window_seconds
        # One queue for all users, oldest first, so that anyone's call can expire an idle user.
        self._actions: deque[tuple[int, str]] = deque()
        self._counts: Counter[str] = Counter()

    def allow(self, user_id: str, timestamp: int) -> bool:
        self._forget_through(timestamp - self._window_seconds)
        if self._counts[user_id] >= self._max_actions:
            return False
        self._actions.append((timestamp, user_id))
        self._counts[user_id] += 1
        return True

    def _forget_through(self, cutoff: int) -> None:
        while self._actions and self._actions[0][0] <= cutoff:
            _, user_id = self._actions.popleft()
            self._counts[user_id] -= 1
            if not self._counts[user_id]:
                del self._counts[user_id]
