"""Numbers every use, and searches for the lowest number when it needs room."""

from itertools import count


class LRUCache:
    def __init__(self, capacity: int) -> None:
        if capacity <= 0:
            raise ValueError(f"bad capacity: {capacity}")
        self.capacity = capacity
        self.clock = count()
        self.values: dict[str, int] = {}
        self.last_use: dict[str, int] = {}

    def get(self, key: str) -> int | None:
        if key in self.values:
            self.last_use[key] = next(self.clock)
        return self.values.get(key)

    def put(self, key: str, value: int) -> None:
        if key not in self.values and self.size() == self.capacity:
            oldest = min(self.values, key=lambda other: self.last_use[other])
            del self.values[oldest], self.last_use[oldest]
        self.values[key] = value
        self.last_use[key] = next(self.clock)

    def size(self) -> int:
        return len(self.values)
