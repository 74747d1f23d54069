// Sends an equal value to the right.
class Tree {
  constructor(value, left = null, right = null) {
    this.value = value;
    this.left = left;
    this.right = right;
  }
}

class Link {
  constructor(value, next = null) {
    this.value = value;
    this.next = next;
  }
}

function insert(root, value) {
  if (root === null) return new Tree(value);
  if (value < root.value) root.left = insert(root.left, value);
  else root.right = insert(root.right, value);
  return root;
}

function height(root) {
  return root === null ? 0 : 1 + Math.max(height(root.left), height(root.right));
}

// The tree's values, followed by the list `rest`.
function flatten(root, rest = null) {
  return root === null ? rest : flatten(root.left, new Link(root.value, flatten(root.right, rest)));
}

module.exports = { Tree, Link, insert, height, flatten };
