//! Finds where two lists or trees of nodes, two arrays or two tables first part.

use crate::outcome::difference::{Cell, Innermost, Linked, NodeDifference, Pair, Row};
use crate::outcome::failure::KEPT;
use crate::value::nodes::Link;
use crate::value::standard::shape;
use crate::value::{Kind, Nodes, Standard, Value, same};

/// For two values of one type.
pub fn difference(expected: &Value, actual: &Value) -> Option<Innermost> {
    match (expected, actual) {
        (Value::Nodes(expected), Value::Nodes(actual)) if expected.fields == actual.fields => {
            of_nodes(expected, actual)
        }
        (Value::Standard(standard, expected), Value::Standard(_, actual)) => {
            match (standard, &expected[..], &actual[..]) {
                (Standard::Array, [expected], [actual]) => of_arrays(expected, actual),
                (Standard::Series, [expected, its_index], [actual, index]) => {
                    of_series(expected, actual, [its_index, index])
                }
                (Standard::DataFrame, [expected, its_index], [actual, index]) => {
                    of_tables(expected.pairs()?, actual.pairs()?, [its_index, index])
                }
                _ => None,
            }
        }
        _ => None,
    }
}

pub fn pair(expected: &Value, actual: &Value) -> Pair {
    Pair { expected: expected.brief(KEPT), actual: actual.brief(KEPT), depth: expected.depth() }
}

fn of_nodes(expected: &Nodes, actual: &Nodes) -> Option<Innermost> {
    let parting = expected.parting(actual, &|wanted, given| same(wanted, given, None))?;
    let linked = |nodes: &Nodes, link, is_cycle| match link {
        Link::To(row) if is_cycle => Linked::Cycle(nodes.value(row).brief(KEPT)),
        Link::To(row) => Linked::Node(nodes.value(row).brief(KEPT)),
        Link::Nothing => Linked::Nothing,
        Link::Junk(junk) => Linked::Junk(junk.brief(KEPT)),
    };
    Some(Innermost::Node(NodeDifference {
        route: parting.route.chunk_by(|a, b| a == b).map(|run| (run[0].to_owned(), run.len())).collect(),
        expected: linked(expected, parting.expected, false),
        actual: linked(actual, parting.actual, parting.is_cycle),
    }))
}

fn of_shapes(expected: Vec<usize>, actual: Vec<usize>) -> Option<Innermost> {
    (expected != actual).then_some(Innermost::Shapes { expected, actual })
}

/// The position of the first items of two lists that differ, and those items.
fn first_differing<'v>(expected: &'v Value, actual: &'v Value) -> Option<(usize, (&'v Value, &'v Value))> {
    let (Value::Items(_, expected), Value::Items(_, actual)) = (expected, actual) else { return None };
    expected.iter().zip(actual).enumerate().find(|(_, (wanted, given))| !same(wanted, given, None))
}

fn of_arrays<'v>(mut expected: &'v Value, mut actual: &'v Value) -> Option<Innermost> {
    if let Some(shapes) = of_shapes(shape(expected), shape(actual)) {
        return Some(shapes);
    }
    let mut place = Vec::new();
    while let Some((at, items)) = first_differing(expected, actual) {
        place.push(at);
        (expected, actual) = items;
    }
    (!place.is_empty()).then(|| Innermost::Cell(Cell::At(place), pair(expected, actual)))
}

/// The expected labels, or `None` if any will do, and the actual ones.
type Indexes<'v> = [&'v Value; 2];

fn of_series(expected: &Value, actual: &Value, indexes: Indexes) -> Option<Innermost> {
    let shapes = of_shapes(vec![expected.children().count()], vec![actual.children().count()]);
    shapes.or_else(|| of_labels(indexes)).or_else(|| {
        let (at, (expected, actual)) = first_differing(expected, actual)?;
        Some(Innermost::Cell(Cell::InRow(row(at, indexes), None), pair(expected, actual)))
    })
}

fn of_tables(expected: &[(Value, Value)], actual: &[(Value, Value)], indexes: Indexes) -> Option<Innermost> {
    let [wanted_names, names] =
        [expected, actual].map(|table| Value::Items(Kind::List, table.iter().map(|(name, _)| name.clone()).collect()));
    if !same(&wanted_names, &names, None) {
        return Some(Innermost::Columns(pair(&wanted_names, &names)));
    }
    let size =
        |table: &[(Value, Value)]| vec![table.first().map_or(0, |(_, cells)| cells.children().count()), table.len()];
    of_shapes(size(expected), size(actual)).or_else(|| of_labels(indexes)).or_else(|| {
        let in_each_column =
            expected.iter().zip(actual).filter_map(|(w, g)| Some((&w.0, first_differing(&w.1, &g.1)?)));
        let (column, (at, (expected, actual))) = in_each_column.min_by_key(|(_, (at, _))| *at)?;
        Some(Innermost::Cell(Cell::InRow(row(at, indexes), Some(column.brief(KEPT))), pair(expected, actual)))
    })
}

/// Labels come before cells, as rows in the wrong order would otherwise look like wrong values.
fn of_labels([expected, actual]: Indexes) -> Option<Innermost> {
    let (at, (expected, actual)) = first_differing(expected, actual)?;
    Some(Innermost::Cell(Cell::LabelOfRow(at), pair(expected, actual)))
}

/// By its label, if it has one that is expected and says more than its position does.
fn row(at: usize, [expected, _]: Indexes) -> Row {
    match expected.children().nth(at) {
        None | Some(Value::Int(_)) => Row::At(at),
        Some(label) => Row::Labelled(label.brief(KEPT)),
    }
}
