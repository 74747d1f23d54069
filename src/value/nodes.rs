//! Linked lists and trees: building one, walking one, and finding where two part.

use std::collections::{HashSet, VecDeque};

use super::data::{Form, MAX_SIZE, Nodes, Object, Value};

/// The names of links that lead back the way that another came.
const BACK_LINKS: [&str; 8] = ["prev", "previous", "prev_node", "pred", "before", "back", "parent", "up"];

#[derive(Clone, Copy)]
pub enum Link<'a> {
    To(usize),
    Nothing,
    /// Something that is no node.
    Junk(&'a Value),
}

/// Where two first differ, in the order of their levels.
pub struct Parting<'a> {
    /// The links that lead there from the root.
    pub route: Vec<&'a str>,
    pub expected: Link<'a>,
    pub actual: Link<'a>,
    /// Whether the actual link leads to a node that lies on the way to it.
    pub is_cycle: bool,
}

/// The positions among `fields` of the links that lead on, and not back.
pub fn forward_links(fields: &[String]) -> Vec<usize> {
    let forward: Vec<usize> = (1..fields.len()).filter(|at| !BACK_LINKS.contains(&fields[*at].as_str())).collect();
    if forward.is_empty() { (1..fields.len()).take(1).collect() } else { forward }
}

impl Nodes {
    /// From its values in level order, with `None` for a gap. For a list, which has no gaps, that is just its order.
    /// Gives the position of a value that has no parent, if there is one.
    pub fn build(class: &str, fields: Vec<String>, values: Vec<Value>) -> Result<Value, usize> {
        let (forward, width) = (forward_links(&fields), fields.len());
        let is_gap = |value: &Value| forward.len() > 1 && matches!(value, Value::None);
        let mut cells = Vec::<Value>::new();
        for (at, value) in values.into_iter().enumerate().filter(|(_, value)| !is_gap(value)) {
            let row = cells.len() / width;
            let mut links = vec![Value::None; width];
            if at > 0 {
                let (parent, field) = ((at - 1) / forward.len(), forward[(at - 1) % forward.len()]);
                *cells.get_mut(parent * width + field).ok_or(at)? = Value::Int(row as i64);
                for back in (1..width).filter(|link| !forward.contains(link)) {
                    links[back] = Value::Int(parent as i64);
                }
            }
            links[0] = value;
            cells.extend(links);
        }
        if cells.is_empty() {
            return Ok(Value::None);
        }
        Ok(Value::Nodes(Box::new(Nodes { class: class.to_owned(), fields, cells: cells.into(), root: 0, base: None })))
    }

    pub fn is_list(&self) -> bool {
        forward_links(&self.fields).len() == 1
    }

    fn rows(&self) -> usize {
        self.cells.len() / self.fields.len()
    }

    pub fn value(&self, row: usize) -> &Value {
        &self.cells[row * self.fields.len()]
    }

    fn link(&self, row: usize, field: usize) -> Link<'_> {
        match &self.cells[row * self.fields.len() + field] {
            Value::None => Link::Nothing,
            Value::Int(row) if (0..self.rows() as i64).contains(row) => Link::To(*row as usize),
            junk => Link::Junk(junk),
        }
    }

    /// Its root, as an object whose links hold the rest.
    pub fn as_object(&self) -> Value {
        let field = |(at, name): (usize, &String)| {
            let value = match self.link(self.root, at) {
                _ if at == 0 => self.value(self.root).clone(),
                Link::To(root) => Value::Nodes(Box::new(Nodes { root, base: None, ..self.clone() })),
                Link::Nothing => Value::None,
                Link::Junk(junk) => junk.clone(),
            };
            (name.clone(), value)
        };
        let form = Form::Fields(self.fields.iter().enumerate().map(field).collect());
        Value::Object(Box::new(Object { class: self.class.clone(), form, base: None }))
    }

    /// Its values in level order, as `linked` or `tree` would be given them. A cycle is named where it closes.
    pub fn listing(&self) -> Vec<Value> {
        let (forward, has_cycle) = (forward_links(&self.fields), self.has_cycle());
        let (mut listing, mut pending) = (Vec::new(), VecDeque::from([Link::To(self.root)]));
        let (mut seen, mut length) = (vec![false; self.rows()], 0);
        // Nodes that are shared are listed each time that they are reached, which could be very often.
        while let Some(link) = pending.pop_front().filter(|_| listing.len() < MAX_SIZE) {
            match link {
                Link::To(row) if has_cycle && seen[row] => {
                    listing.push(Value::Other(format!("<a cycle, back to {}>", self.value(row).brief(30)).into()));
                }
                Link::To(row) => {
                    seen[row] = true;
                    listing.push(self.value(row).clone());
                    pending.extend(forward.iter().map(|field| self.link(row, *field)));
                }
                Link::Nothing => listing.push(Value::None),
                Link::Junk(junk) => listing.push(junk.clone()),
            }
            if !matches!(link, Link::Nothing) {
                length = listing.len();
            }
        }
        listing.truncate(length);
        listing
    }

    /// Whether following its forward links can go on for ever.
    pub fn has_cycle(&self) -> bool {
        let forward = forward_links(&self.fields);
        let (mut is_on_path, mut is_done) = (vec![false; self.rows()], vec![false; self.rows()]);
        let mut path = vec![(self.root, forward.iter())];
        while let Some((row, links)) = path.last_mut() {
            let row = *row;
            is_on_path[row] = true;
            match links.next().map(|field| self.link(row, *field)) {
                Some(Link::To(next)) if is_on_path[next] => return true,
                Some(Link::To(next)) if !is_done[next] => path.push((next, forward.iter())),
                Some(_) => {}
                None => {
                    (is_on_path[row], is_done[row]) = (false, true);
                    path.pop();
                }
            }
        }
        false
    }

    /// Where `actual`, which has the same fields, first differs from this. Sharing a node is no difference.
    pub fn parting<'a>(&'a self, actual: &'a Nodes, same: &dyn Fn(&Value, &Value) -> bool) -> Option<Parting<'a>> {
        let mut visits = vec![Visit { expected: Link::To(self.root), actual: Link::To(actual.root), from: None }];
        let (mut seen, mut next) = (HashSet::new(), 0);
        while let Some(&visit) = visits.get(next) {
            match (visit.expected, visit.actual) {
                (Link::Nothing, Link::Nothing) => {}
                (Link::To(ours), Link::To(theirs)) if !seen.insert((ours, theirs)) => {}
                (Link::To(ours), Link::To(theirs)) if same(self.value(ours), actual.value(theirs)) => {
                    for field in 1..self.fields.len() {
                        let (expected, actual) = (self.link(ours, field), actual.link(theirs, field));
                        visits.push(Visit { expected, actual, from: Some((next, field)) });
                    }
                }
                _ => return Some(self.parting_at(visit, &visits)),
            }
            next += 1;
        }
        None
    }

    fn parting_at<'a>(&'a self, last: Visit<'a>, visits: &[Visit]) -> Parting<'a> {
        let mut parting = Parting { route: Vec::new(), expected: last.expected, actual: last.actual, is_cycle: false };
        let leads_on = last.from.is_some_and(|(_, field)| forward_links(&self.fields).contains(&field));
        let mut from = last.from;
        while let Some((earlier, field)) = from {
            parting.route.push(&self.fields[field]);
            parting.is_cycle |=
                leads_on && matches!((visits[earlier].actual, last.actual), (Link::To(a), Link::To(b)) if a == b);
            from = visits[earlier].from;
        }
        parting.route.reverse();
        parting
    }
}

#[derive(Clone, Copy)]
struct Visit<'a> {
    expected: Link<'a>,
    actual: Link<'a>,
    /// The visit and the field that led here.
    from: Option<(usize, usize)>,
}
