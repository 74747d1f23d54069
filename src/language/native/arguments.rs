//! Matches a function's parameters to the interface's, where a list may be a pointer and a length.

use super::spelling::list_depth;
use super::tokens::{Token, contains, outermost};
use crate::interface::Parameter;

/// What a parameter is given. Each has the position of one of the interface's.
#[derive(Clone, Copy, PartialEq)]
pub enum Given {
    Value(usize),
    Length(usize),
    /// For a list of lists: the length of each.
    Width(usize),
}

pub fn is_pointer(parameter: &[Token]) -> bool {
    outermost(parameter).any(|at| matches!(parameter[at].text, "*" | "["))
}

/// One for each of those `declared`, or `None` if there is no telling.
pub fn arrange(wanted: &[Parameter], declared: &[Vec<Token>]) -> Option<Vec<Given>> {
    let spare = declared.len().checked_sub(wanted.len())?;
    let lengths: usize = wanted.iter().map(|parameter| list_depth(&parameter.kind)).sum();
    let last_list = wanted.iter().rposition(|parameter| list_depth(&parameter.kind) > 0);
    let mut given = Vec::new();
    for (at, parameter) in wanted.iter().enumerate() {
        // With too few to go round, lists share a length, and rows have a width that goes without saying.
        let count = match list_depth(&parameter.kind) {
            depth if spare >= lengths => depth,
            depth if last_list == Some(at) => depth.min(spare),
            _ => 0,
        };
        let lengths = [Given::Length(at), Given::Width(at)].into_iter().take(count);
        if count > 0 && !is_pointer(declared.get(given.len())?) && is_pointer(declared.get(given.len() + count)?) {
            given.extend(lengths.chain([Given::Value(at)]));
        } else {
            given.extend([Given::Value(at)].into_iter().chain(lengths));
        }
    }
    (given.len() == declared.len()).then_some(given)
}

/// Those that have no default.
pub fn required<'d, 's>(declared: &'d [Vec<Token<'s>>]) -> &'d [Vec<Token<'s>>] {
    &declared[..declared.iter().position(|parameter| contains(parameter, "=")).unwrap_or(declared.len())]
}
