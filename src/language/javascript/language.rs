//! What the grader needs to know of JavaScript.

use super::node::{Node, SEARCH};
use super::{crash, starter};
use crate::call::Calls;
use crate::language::code::{Code, Job};
use crate::language::definition::{Conventions, CrashReport, Language};
use crate::language::runnable::{Build, Runnable};
use crate::language::runtimes::Runner;
use crate::sandbox::{Command, Limits};
use crate::text;
use crate::value::Value;

pub struct JavaScript;

impl Language for JavaScript {
    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            name: "javascript",
            extensions: &["js", "mjs", "cjs"],
            other_entries: &["index"],
            library_entry: None,
            import_words: &["require", "import", "from"],
            comment: "//",
            interpreter: Some("node"),
            calls: Calls::ByPosition,
            builtins: &[],
            rewinds_input: false,
            search: SEARCH,
        }
    }

    fn build(&self, runner: Runner, _: &Code, job: Job) -> Build {
        Ok(Box::new(Node::prepare(runner, job.seed)?))
    }

    fn usual_command(&self, runner: Runner, seed: u64, limits: Limits) -> Option<Command> {
        Some(Node::prepare(runner, seed).ok()?.command(limits, false).into_owned())
    }

    fn read_crash(&self, stderr: &str) -> CrashReport {
        crash::read(stderr)
    }

    fn starter(&self, job: Job) -> String {
        starter::write(job, |_, _| String::new())
    }

    /// Not a tool's settings, such as `jest.config.js`.
    fn can_be_entry(&self, path: &str) -> bool {
        !path.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with(".config"))
    }

    fn defines(&self, source: &str, name: &str) -> bool {
        source.lines().filter(|line| !line.starts_with([' ', '\t', '/'])).any(|line| {
            let mut words = text::words(line).skip_while(|word| matches!(*word, "export" | "async"));
            match words.next() {
                Some("function" | "class" | "const" | "let" | "var" | "exports") => words.next() == Some(name),
                Some("module") => words.any(|word| word == name),
                _ => false,
            }
        })
    }

    fn cannot_hold(&self, value: &Value) -> Option<&'static str> {
        matches!(value, Value::Bytes(_)).then_some("it has no bytes")
    }
}
