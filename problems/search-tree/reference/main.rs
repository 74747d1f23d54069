use std::cmp::Ordering;

pub struct Tree {
    pub value: i64,
    pub left: Option<Box<Tree>>,
    pub right: Option<Box<Tree>>,
}

pub struct Link {
    pub value: i64,
    pub next: Option<Box<Link>>,
}

pub fn insert(root: Option<Box<Tree>>, value: i64) -> Option<Box<Tree>> {
    let Some(mut node) = root else { return Some(Box::new(Tree { value, left: None, right: None })) };
    match value.cmp(&node.value) {
        Ordering::Less => node.left = insert(node.left, value),
        Ordering::Greater => node.right = insert(node.right, value),
        Ordering::Equal => {}
    }
    Some(node)
}

pub fn height(root: &Option<Box<Tree>>) -> usize {
    root.as_ref().map_or(0, |node| 1 + height(&node.left).max(height(&node.right)))
}

pub fn flatten(root: &Option<Box<Tree>>) -> Option<Box<Link>> {
    followed_by(root, None)
}

fn followed_by(root: &Option<Box<Tree>>, rest: Option<Box<Link>>) -> Option<Box<Link>> {
    let Some(node) = root else { return rest };
    let link = Link { value: node.value, next: followed_by(&node.right, rest) };
    followed_by(&node.left, Some(Box::new(link)))
}
