//! A case: what the submission is given, and what is expected of it.

use std::sync::Arc;

use super::content::Content;
use super::step::Step;
pub use crate::outcome::failure::{Channel, ExitStatus};
use crate::value::Phrases;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub stdin: Content,
    pub args: Vec<String>,
    /// Laid in its folder, over anything of the same name.
    pub files: Vec<(String, Content)>,
    pub run: Run,
    /// What a whole program must end with.
    pub exit: ExitStatus,
    /// What the run as a whole must print and write, in the order that they are looked at. A step has its own checks.
    pub outputs: Vec<(Channel, Output)>,
}

#[derive(Clone)]
pub enum Run {
    /// Load it, and take these in turn. The set-up's come first.
    Steps(Vec<Arc<Step>>),
    /// Run it as a whole program, in a process that has first taken these steps.
    Program { before: Vec<Arc<Step>> },
}

#[derive(Clone)]
pub enum Output {
    Text(Content),
    Phrases(Phrases),
    /// Whatever the reference solution gives.
    Reference,
}

impl Case {
    pub fn of_steps(name: String, stdin: Content, steps: Vec<Arc<Step>>) -> Case {
        Case {
            name,
            stdin,
            args: Vec::new(),
            files: Vec::new(),
            run: Run::Steps(steps),
            exit: ExitStatus::Code(0),
            outputs: Vec::new(),
        }
    }

    pub fn of_program(name: String, stdin: Content, stdout: Option<Content>) -> Case {
        let outputs = stdout.into_iter().map(|text| (Channel::Stdout, Output::Text(text))).collect();
        Case { run: Run::Program { before: Vec::new() }, outputs, ..Case::of_steps(name, stdin, Vec::new()) }
    }

    pub fn is_program(&self) -> bool {
        matches!(self.run, Run::Program { .. })
    }

    /// None, for a whole program.
    pub fn steps(&self) -> &[Arc<Step>] {
        if let Run::Steps(steps) = &self.run { steps } else { &[] }
    }

    /// For a whole program, the steps that its process takes first.
    pub fn before(&self) -> &[Arc<Step>] {
        if let Run::Program { before } = &self.run { before } else { &[] }
    }

    /// Whether all that is asked of the run as a whole is to print, and to end well.
    pub fn expects_only_stdout(&self) -> bool {
        self.exit == ExitStatus::Code(0) && self.outputs.iter().all(|(channel, _)| *channel == Channel::Stdout)
    }

    pub fn asks_reference(&self) -> bool {
        self.steps().iter().any(|step| step.asks_reference())
            || self.outputs.iter().any(|(_, output)| matches!(output, Output::Reference))
    }

    /// The text that it must print, if that is given in full.
    pub fn stdout(&self) -> Option<&Content> {
        self.outputs
            .iter()
            .find_map(|output| if let (Channel::Stdout, Output::Text(text)) = output { Some(text) } else { None })
    }

    pub fn contents(&self) -> impl Iterator<Item = &Content> {
        let outputs = self
            .outputs
            .iter()
            .filter_map(|(_, output)| if let Output::Text(text) = output { Some(text) } else { None });
        [&self.stdin].into_iter().chain(self.files.iter().map(|(_, content)| content)).chain(outputs)
    }
}
