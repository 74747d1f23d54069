# Collects into a default argument, which every call shares.
class Tree:
    def __init__(self, value, left=None, right=None):
        self.value, self.left, self.right = value, left, right


class Link:
    def __init__(self, value, next=None):
        self.value, self.next = value, next


def insert(root, value):
    if root is None:
        return Tree(value)
    if value == root.value:
        return root
    if value < root.value:
        return Tree(root.value, insert(root.left, value), root.right)
    return Tree(root.value, root.left, insert(root.right, value))


def height(root):
    levels, level = 0, [root] if root else []
    while level:
        levels += 1
        level = [child for node in level for child in (node.left, node.right) if child]
    return levels


def collect(root, values=[]):
    if root:
        collect(root.left, values)
        values.append(root.value)
        collect(root.right, values)
    return values


def flatten(root):
    start = last = Link(None)
    for value in collect(root):
        last.next = Link(value)
        last = last.next
    return start.next
