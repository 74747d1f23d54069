"""A dict of nodes in a circular, doubly linked list, which runs from least to most recently used."""


class Node:
    def __init__(self, key: str, value: int) -> None:
        self.key = key
        self.value = value
        self.before = self.after = self

    def unlink(self) -> None:
        self.before.after, self.after.before = self.after, self.before

    def move_before(self, other: "Node") -> None:
        self.unlink()
        self.before, self.after = other.before, other
        self.before.after = self.after.before = self


class LRUCache:
    def __init__(self, capacity: int) -> None:
        if capacity < 1:
            raise ValueError("a cache needs room for a key")
        self.capacity = capacity
        self.nodes: dict[str, Node] = {}
        self.end = Node("", 0)

    def get(self, key: str) -> int | None:
        node = self.nodes.get(key)
        if node is None:
            return None
        node.move_before(self.end)
        return node.value

    def put(self, key: str, value: int) -> None:
        node = self.nodes.setdefault(key, Node(key, value))
        node.value = value
        node.move_before(self.end)
        if len(self.nodes) > self.capacity:
            self.nodes.pop(self.end.after.key).unlink()

    def size(self) -> int:
        return len(self.nodes)
