//! Words for where two lists or trees of nodes, two arrays or two tables first part.

use crate::outcome::difference::{Cell, Innermost, Linked, NodeDifference, Pair, Row};
use crate::text;

const WIDTH: usize = 60;
/// A longer run of one link is counted, and not spelt out.
const MAX_SPELT_OUT: usize = 3;

pub fn sentence(difference: &Innermost) -> String {
    match difference {
        Innermost::Node(node) => of_node(node),
        Innermost::Shapes { expected, actual } => {
            format!("The shape should be {}, and is {}.", tuple(expected), tuple(actual))
        }
        Innermost::Columns(Pair { expected, actual, .. }) => {
            format!("The columns should be {}, and are {}.", text::clip(expected, 200), text::clip(actual, 200))
        }
        Innermost::Cell(cell, Pair { expected, actual, .. }) => {
            format!(
                "{} should be {}, and is {}.",
                of_cell(cell),
                text::clip(expected, WIDTH),
                text::clip(actual, WIDTH)
            )
        }
        Innermost::Texts(_) | Innermost::Types { .. } => String::new(),
    }
}

fn joined(numbers: &[usize]) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
}

fn tuple(numbers: &[usize]) -> String {
    format!("({}{})", joined(numbers), if numbers.len() == 1 { "," } else { "" })
}

fn of_cell(cell: &Cell) -> String {
    match cell {
        Cell::At(place) => format!("The first cell that differs, [{}],", joined(place)),
        Cell::InRow(Row::At(row), None) => format!("The value in row {row}, counting from 0,"),
        Cell::InRow(Row::At(row), Some(column)) => {
            format!("In row {row}, counting from 0, column {}", text::clip(column, WIDTH))
        }
        Cell::InRow(Row::Labelled(label), None) => format!("The value for {}", text::clip(label, WIDTH)),
        Cell::InRow(Row::Labelled(label), Some(column)) => {
            format!("In row {}, column {}", text::clip(label, WIDTH), text::clip(column, WIDTH))
        }
        Cell::LabelOfRow(row) => format!("The index label of row {row}, counting from 0,"),
    }
}

fn of_node(NodeDifference { route, expected, actual }: &NodeDifference) -> String {
    let run = |(link, times): &(String, usize)| match *times {
        ..=MAX_SPELT_OUT => format!(".{link}").repeat(*times),
        _ => format!(".{link} ({times} times)"),
    };
    let place = match route.iter().map(run).collect::<String>() {
        route if route.is_empty() => "At the start".to_owned(),
        route => format!("At {}", text::clip(&route, 200)),
    };
    format!("{place} there should be {}, and there is {}.", linked(expected), linked(actual))
}

fn linked(linked: &Linked) -> String {
    match linked {
        Linked::Nothing => "no node".to_owned(),
        Linked::Node(value) => format!("a node that holds {}", text::clip(value, WIDTH)),
        Linked::Cycle(value) => format!("a cycle: it leads back to the node that holds {}", text::clip(value, WIDTH)),
        Linked::Junk(value) => format!("{}, which is not a node", text::clip(value, WIDTH)),
    }
}
