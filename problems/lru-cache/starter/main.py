class LRUCache:
    def __init__(self, capacity: int) -> None:
        """Make an empty cache for at most `capacity` keys, or raise ValueError if that is less than 1."""

    def get(self, key: str) -> int | None:
        """Return the key's value and count that as a use, or return None if the key is not here."""
        raise NotImplementedError

    def put(self, key: str, value: int) -> None:
        """Store the value and count that as a use. If a new key does not fit, drop the least recently used."""
        raise NotImplementedError

    def size(self) -> int:
        """Return how many keys the cache holds."""
        raise NotImplementedError
