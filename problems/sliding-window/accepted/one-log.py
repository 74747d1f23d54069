"""One log of every user's actions, read from the start on each call."""

from dataclasses import dataclass, field


@dataclass
class RateLimiter:
    log: list[tuple[str, int]] = field(default_factory=list)

    def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool:
        used = sum(user == user_id and time > timestamp - window_seconds for user, time in self.log)
        if used < max_actions:
            self.log.append((user_id, timestamp))
        return used < max_actions
