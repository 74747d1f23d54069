"""Makes room with popitem, which removes the most recently used key."""


class LRUCache:
    def __init__(self, capacity: int) -> None:
        if capacity < 1:
            raise ValueError("capacity must be positive")
        self.capacity = capacity
        self.entries: dict[str, int] = {}

    def get(self, key: str) -> int | None:
        if key not in self.entries:
            return None
        self.entries[key] = self.entries.pop(key)
        return self.entries[key]

    def put(self, key: str, value: int) -> None:
        if key in self.entries:
            del self.entries[key]
        elif len(self.entries) == self.capacity:
            self.entries.popitem()
        self.entries[key] = value

    def size(self) -> int:
        return len(self.entries)
