# Counts the links on the way down, and not the nodes.
from __future__ import annotations

from dataclasses import dataclass


@dataclass
class Tree:
    value: int
    left: Tree | None = None
    right: Tree | None = None


@dataclass
class Link:
    value: int
    next: Link | None = None


def insert(root: Tree | None, value: int) -> Tree | None:
    if root is None:
        return Tree(value)
    if value < root.value:
        root.left = insert(root.left, value)
    elif value > root.value:
        root.right = insert(root.right, value)
    return root


def height(root: Tree | None) -> int:
    if root is None:
        return -1
    return 1 + max(height(root.left), height(root.right))


def flatten(root: Tree | None, rest: Link | None = None) -> Link | None:
    """The tree's values, followed by the list `rest`."""
    if root is None:
        return rest
    return flatten(root.left, Link(root.value, flatten(root.right, rest)))
