from collections import defaultdict, deque


class Throttle:
    def __init__(self, limit: int, window: int) -> None:
        if min(limit, window) <= 0:
            raise ValueError(f"cannot admit {limit} in {window} seconds")
        self.window = window
        # When each of a user's places comes free, the soonest first.
        self.free_at: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=limit))

    def admit(self, user: str, now: int) -> bool:
        if self.wait_time(user, now) > 0:
            return False
        self.free_at[user].append(now + self.window)
        return True

    def wait_time(self, user: str, now: int) -> int:
        places = self.free_at[user]
        return max(0, places[0] - now) if len(places) == places.maxlen else 0
