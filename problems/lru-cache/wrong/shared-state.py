"""Takes the entries from a default argument, which is made once and shared by every cache."""


class LRUCache:
    def __init__(self, capacity: int, entries: dict[str, int] = {}) -> None:  # noqa: B006
        if capacity < 1:
            raise ValueError("capacity must be positive")
        self.capacity = capacity
        self.entries = entries

    def get(self, key: str) -> int | None:
        if key not in self.entries:
            return None
        self.entries[key] = self.entries.pop(key)
        return self.entries[key]

    def put(self, key: str, value: int) -> None:
        if key in self.entries:
            del self.entries[key]
        elif len(self.entries) == self.capacity:
            del self.entries[next(iter(self.entries))]
        self.entries[key] = value

    def size(self) -> int:
        return len(self.entries)
