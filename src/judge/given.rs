//! What a case gives the code: its input, its arguments and its files.

use std::borrow::Cow;
use std::io;

use crate::language::{Code, Request, Task};
use crate::outcome::failure::{Channel, Excerpt, Input};
use crate::sandbox::{Limits, SourceFile};
use crate::spec::{Case, Problem, Rule};

/// How many of a case's files are kept to explain a failure.
const KEPT_FILES: usize = 10;

pub struct Given<'a> {
    problem: &'a Problem,
    rule: &'a Rule,
    case: &'a Case,
    pub stdin: Cow<'a, [u8]>,
    files: Vec<SourceFile>,
    /// What it is to write, and so may not bring along.
    absent: Vec<&'a str>,
}

impl<'a> Given<'a> {
    pub fn read(problem: &'a Problem, rule: &'a Rule, case: &'a Case) -> io::Result<Given<'a>> {
        let mut given = Given { problem, rule, case, stdin: case.stdin.read()?, files: Vec::new(), absent: Vec::new() };
        for (path, content) in &case.files {
            given.files.push(SourceFile::new(path, content.read()?));
        }
        for (channel, _) in &case.outputs {
            if let Channel::File(path) = channel
                && !problem.provided.iter().any(|file| file.path == *path)
            {
                given.absent.push(path);
            }
        }
        Ok(given)
    }

    pub fn must_be_freed(&self) -> bool {
        self.rule.freed_memory
    }

    pub fn request<'r>(&'r self, task: Task<'r>, limits: Limits) -> Request<'r> {
        Request {
            stdin: &self.stdin,
            args: &self.case.args,
            files: &self.files,
            absent: &self.absent,
            secret: self.rule.hidden,
            marks_prompts: self.rule.output.ignore_prompts,
            ..Request::new(task, limits)
        }
    }

    /// As it is shown with a failure of `code`.
    pub fn shown(&self, code: &Code) -> Input {
        let (case, mut command) = (self.case, Vec::new());
        // Where input and output are all that there is to it, how it is started goes without saying.
        let is_filter = case.args.is_empty() && case.files.is_empty() && case.expects_only_stdout();
        if case.is_program() && !is_filter {
            command = [&code.command_line()[..], &case.args].concat();
        }
        // Those that the command line names matter most.
        let mut files: Vec<&SourceFile> = self.files.iter().collect();
        files.sort_by_key(|file| !case.args.contains(&file.path));
        let in_problem =
            |path: &std::path::Path| Some(path.strip_prefix(self.problem.folder.as_ref()?).ok()?.display().to_string());
        Input {
            command,
            before: Excerpt::of(&case.before().iter().map(|step| format!("{step}\n")).collect::<String>()),
            files: files
                .iter()
                .take(KEPT_FILES)
                .map(|file| (file.path.clone(), Excerpt::of_bytes(&file.bytes)))
                .collect(),
            stdin: Excerpt::of_bytes(&self.stdin),
            stdin_path: case.stdin.path().and_then(in_problem),
        }
    }
}
