"""Still counts an action that is exactly one window old."""

from collections import OrderedDict, deque


class BoundedLimiter:
    def __init__(self, max_actions: int, window_seconds: int) -> None:
        self.max_actions = max_actions
        self.window_seconds = window_seconds
        # Ordered by each user's latest action, so idle users gather at the front.
        self.history: OrderedDict[str, deque[int]] = OrderedDict()

    def allow(self, user_id: str, timestamp: int) -> bool:
        cutoff = timestamp - self.window_seconds
        while self.history and next(iter(self.history.values()))[-1] < cutoff:
            self.history.popitem(last=False)

        times = self.history.setdefault(user_id, deque())
        while times and times[0] < cutoff:
            times.popleft()
        if len(times) >= self.max_actions:
            return False
        times.append(timestamp)
        self.history.move_to_end(user_id)
        return True
