//! A Python statement into one that can be sent: its names resolved, and its values drawn.

use super::expand::{Binding, Expander, StepError};
use super::names::{is_builtin, is_ours};
use crate::call::Source;
use crate::syntax::{Piece, Statement, Use};

/// What Python gives every module, and the names that a plain step has for two floats.
const ALWAYS_KNOWN: [&str; 4] = ["__name__", "__import__", "inf", "nan"];

impl Expander<'_> {
    pub(super) fn source(&mut self, statement: &Statement) -> Result<Source, StepError> {
        let text = self.filled_in(&statement.pieces)?;
        let mut source =
            Source { text, is_expression: statement.is_expression, globals: Vec::new(), preferred: Vec::new() };
        for read in &statement.reads {
            let is_bound_here = statement.binds.contains(&read.name);
            self.resolve(read, is_bound_here, &mut source)
                .map_err(|error| StepError { offset: Some(read.offset), ..error })?;
        }
        for name in &statement.binds {
            self.names.insert(name.clone(), Binding::Live);
        }
        Ok(source)
    }

    fn resolve(&mut self, read: &Use, is_bound_here: bool, source: &mut Source) -> Result<(), StepError> {
        let name = read.name.as_str();
        let list = if self.names.contains_key(name) {
            self.lend_name(name);
            return Ok(());
        } else if self.is_before_loading {
            return if is_bound_here || read.is_deferred || ALWAYS_KNOWN.contains(&name) {
                Ok(())
            } else {
                self.name(name).map(drop)
            };
        } else if self.known.is_free(name) && is_ours(name) && !read.is_called {
            // `datetime.date` may well mean the module that the submission imported.
            &mut source.preferred
        } else if self.known.is_free(name) || ALWAYS_KNOWN.contains(&name) {
            return Ok(());
        } else if self.interface.declares(name) {
            &mut source.globals
        } else if !self.known.is_settled && (is_builtin(name) || is_ours(name)) {
            &mut source.preferred
        } else if is_bound_here || (read.is_deferred && self.interface.items.is_empty()) {
            // A loop may bind it before it is read, and a later step before the function is called.
            &mut source.preferred
        } else {
            self.name(name)?;
            &mut source.globals
        };
        if !list.contains(&read.name) {
            list.push(read.name.clone());
        }
        Ok(())
    }

    fn filled_in(&mut self, pieces: &[Piece]) -> Result<String, StepError> {
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Text(written) => text += written,
                Piece::Draw(node) => text += &bracketed(self.constant(node)?.to_string()),
                Piece::Choice(choices) => {
                    // When a rule is checked, the choices that are passed over must be sound too.
                    if self.dice()?.passed_over.is_some() {
                        choices.iter().try_for_each(|choice| self.filled_in(choice).map(drop))?;
                    }
                    let at = self.dice()?.roll(choices.len() as u128 - 1);
                    let chosen = self.filled_in(&choices[at as usize])?;
                    let is_whole = pieces.iter().all(|other| {
                        std::ptr::eq(other, piece) || matches!(other, Piece::Text(text) if text.is_empty())
                    });
                    text += &if is_whole && !chosen.contains('\n') { chosen } else { bracketed(chosen) };
                }
            }
        }
        Ok(text)
    }
}

/// So that it keeps its meaning whatever stands around it. What is plainly one thing needs no brackets.
fn bracketed(expression: String) -> String {
    let is_one_thing = expression.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.')
        || (expression.starts_with('[') && expression.matches('[').count() == 1 && expression.ends_with(']'))
        || (expression.starts_with('"') && expression.matches('"').count() == 2 && expression.ends_with('"'));
    if is_one_thing { expression } else { format!("({expression})") }
}
