//! What reading any part of one rule needs: the problem so far, and the rule's place in the file.

use std::cell::Cell;
use std::path::{Component, Path, PathBuf};

use super::error::RoutedError;
use super::expand::StepError;
use super::file::{Compare, RuleFile};
use super::problem::Problem;
use super::yaml::{Route, route};
use crate::language::CHECKS_FILE;
use crate::text;
use crate::value::contest::ContestFlags;
use crate::value::output::Comparison;

pub(super) struct RuleReader<'a> {
    /// With no rules yet.
    pub problem: &'a Problem,
    pub file: &'a RuleFile,
    pub route: Route,
    pub room: &'a Cell<usize>,
}

impl RuleReader<'_> {
    pub fn mistake(&self, key: &str, message: impl Into<String>, help: impl Into<String>) -> RoutedError {
        RoutedError::new(route!(self.route; key), message, help)
    }

    pub fn has_check(&self, name: &str) -> Result<(), StepError> {
        let Some(checks) = &self.problem.checks else {
            let message = format!("`{name}` should be in {CHECKS_FILE}, but there is no such file");
            return Err(StepError::new(message, "put it beside problem.yaml"));
        };
        let source = text::decode(&checks.bytes);
        if text::words(&source).any(|word| word == name) {
            return Ok(());
        }
        let functions: Vec<&str> =
            source.lines().filter_map(|line| text::words(line.strip_prefix("def ")?).next()).collect();
        Err(StepError::new(format!("{CHECKS_FILE} has no `{name}`"), text::suggest(name, functions)))
    }

    /// Something in the problem's own folder, named at `key`.
    pub fn path(&self, key: &str, name: &str) -> Result<PathBuf, RoutedError> {
        self.path_at(route!(self.route; key), name)
    }

    pub fn path_at(&self, route: &[String], name: &str) -> Result<PathBuf, RoutedError> {
        let inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let help = "name something in the problem's own folder, beside problem.yaml";
        self.problem
            .beside(name)
            .filter(|_| inside)
            .ok_or_else(|| RoutedError::new(route, format!("`{name}` was not found"), help))
    }

    pub fn comparison(&self) -> Comparison {
        let RuleFile { compare, tolerance, ignore_case, .. } = *self.file;
        let default_validator = self.file.validator.as_ref().filter(|validator| validator.program.is_none());
        let contest = default_validator.and_then(|validator| ContestFlags::parse(&validator.flags).ok());
        Comparison { tokens: compare == Some(Compare::Tokens) || contest.is_some(), tolerance, ignore_case, contest }
    }
}
