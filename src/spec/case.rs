//! A case: what the submission is given, and what is expected of it.

use std::sync::Arc;

use super::content::Content;
use super::step::{Expect, Step};

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub stdin: Content,
    pub run: Run,
    /// Of the run as a whole, in the order that they are looked at. A step has its own.
    pub expectations: Vec<Expectation>,
}

#[derive(Clone)]
pub enum Run {
    /// Load it, and take these in turn. The set-up's come first.
    Steps(Vec<Arc<Step>>),
    /// Run it as a whole program.
    Program,
}

#[derive(Clone)]
pub enum Expectation {
    ExitStatus(i32),
    Stdout(Content),
}

impl Case {
    pub fn of_steps(name: String, stdin: Content, steps: Vec<Arc<Step>>) -> Case {
        Case { name, stdin, run: Run::Steps(steps), expectations: Vec::new() }
    }

    pub fn of_program(name: String, stdin: Content, stdout: Content) -> Case {
        let expectations = vec![Expectation::ExitStatus(0), Expectation::Stdout(stdout)];
        Case { name, stdin, run: Run::Program, expectations }
    }

    /// None, for a whole program.
    pub fn steps(&self) -> &[Arc<Step>] {
        if let Run::Steps(steps) = &self.run { steps } else { &[] }
    }

    pub fn asks_reference(&self) -> bool {
        self.steps().iter().any(|step| matches!(step.expect, Some(Expect::Reference)))
    }

    pub fn stdout(&self) -> Option<&Content> {
        self.expectations.iter().find_map(|expectation| match expectation {
            Expectation::Stdout(content) => Some(content),
            Expectation::ExitStatus(_) => None,
        })
    }

    pub(super) fn contents(&self) -> impl Iterator<Item = &Content> {
        [&self.stdin].into_iter().chain(self.stdout())
    }
}
