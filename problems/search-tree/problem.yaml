# yaml-language-server: $schema=../problem.schema.json
title: Binary Search Tree
difficulty: easy
topics: [trees, linked lists, recursion]
languages: [python, rust, javascript]

interface: |
  @dataclass
  class Tree:
      value: int
      left: Tree | None = None
      right: Tree | None = None

  @dataclass
  class Link:
      value: int
      next: Link | None = None

  def insert(root: Tree | None, value: int) -> Tree | None
  def height(root: Tree | None) -> int
  def flatten(root: Tree | None) -> Link | None

examples: [two levels down, a longer right side, three levels]

rules:
  - name: New Values Become Leaves
    points: 2
    hint: Go left for a smaller value and right for a larger one, and store the new node where you find None.
    cases:
      into an empty tree: insert(None, 5) -> Tree(5, None, None)
      to the left: insert(tree(Tree, [5]), 2) -> tree(Tree, [5, 2])
      to the right: insert(tree(Tree, [5]), 8) -> tree(Tree, [5, None, 8])
      two levels down: insert(tree(Tree, [5, 2, 8]), 3) -> tree(Tree, [5, 2, 8, None, 3])

  - name: Repeats Change Nothing
    hint: A value can be smaller, larger or equal. That makes three cases, not two.
    cases:
      the root: insert(tree(Tree, [5]), 5) -> tree(Tree, [5])
      a leaf: insert(tree(Tree, [5, 2, 8]), 8) -> tree(Tree, [5, 2, 8])

  - name: Height Takes The Longest Way
    hint: A tree is one higher than the higher of its two sides.
    cases:
      an empty tree: height(None) -> 0
      one node: height(tree(Tree, [5])) -> 1
      a longer left side: height(tree(Tree, [5, 2, 8, 1])) -> 3
      a longer right side: height(tree(Tree, [5, 2, 8, None, None, 6, None, None, 7])) -> 4

  - name: Flattened In Order
    points: 2
    hint: The left side comes first, then the node itself, then the right side. The last link must be None.
    cases:
      no nodes: flatten(None) -> None
      three nodes: flatten(tree(Tree, [5, 2, 8])) -> linked(Link, [2, 5, 8])
      three levels: flatten(tree(Tree, [4, 2, 6, 1, 3, 5, 7])) -> linked(Link, [1, 2, 3, 4, 5, 6, 7])

  - name: Lists Share No Nodes
    twice: true
    hint: Start each call of flatten with nothing kept from the last one.
    cases:
      one list after another: |
        flatten(tree(Tree, [1])) -> linked(Link, [1])
        flatten(tree(Tree, [2])) -> linked(Link, [2])

  - name: Agrees With The Reference
    points: 2
    hint: Draw the tree on paper, one value at a time.
    setup: root = insert(None, any.int(-20, 20))
    generate:
      cases: 30
      repeat: 12
      steps: |
        root = insert(root, any.int(-20, 20))
        root

wrong:
  loses-the-child.py: [New Values Become Leaves, Agrees With The Reference]
  keeps-repeats.js: [Repeats Change Nothing, Agrees With The Reference]
  counts-links.py: [Height Takes The Longest Way]
  only-looks-left.py: [Height Takes The Longest Way]
  root-comes-first.py: [Flattened In Order]
  joins-the-ends.py: [Flattened In Order]
  remembers-values.py: [Lists Share No Nodes]
