//! Runs an instructor's pytest suite, a test at a time.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::install::Wheel;
use super::interpreter::Interpreter;
use super::language::Python;
use crate::language::definition::{Code, Language};
use crate::language::error::LanguageError;
use crate::language::protocol::{AnyTask, Raised, Reply};
use crate::language::session::{Request, Session};
use crate::language::tools::{Package, Subject, Suite, TOOL_LIMITS, TestEnd, TestResult, TestRunner};
use crate::sandbox::{Ending, Limits, SourceFile};
use crate::text;

static PYTEST: Wheel = Wheel { name: "pytest", version: "9.2.0", prepare: |_, _| Ok(()) };

const MAX_EVENTS: usize = 100_000;

#[derive(Serialize)]
#[serde(tag = "task", rename_all = "lowercase")]
enum Step<'a> {
    #[serde(rename = "pytest")]
    Collect {
        target: &'a str,
    },
    Test {
        name: &'a str,
    },
}

impl AnyTask for Step<'_> {
    fn keeps_its_process(&self) -> bool {
        true
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    Collected(String),
    Passed,
    /// An assertion that did not hold, or a skip.
    Failed(Box<Raised>),
    Crashed(Box<Raised>),
}

/// What came of one [`Step`].
struct Answer {
    collected: Vec<String>,
    time: Duration,
    end: Option<TestEnd>,
    can_go_on: bool,
}

pub struct Pytest;

impl TestRunner for Pytest {
    fn package(&self) -> &'static dyn Package {
        &PYTEST
    }

    fn read_suite(&self, path: &Path, node: &str, module: &str) -> io::Result<Suite> {
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let read =
            |path: &Path| fs::read(path).map(|bytes| SourceFile::new(Suite::FOLDER.to_owned() + &name_of(path), bytes));
        let mut files = vec![read(path)?];
        files.extend(read(&path.with_file_name("conftest.py")));
        // The helpers beside it that it imports, but never a solution that happens to lie there.
        let sources: String = files.iter().map(|file| text::decode(&file.bytes)).collect();
        let python: &dyn Language = &Python;
        let helpers: BTreeSet<&str> = python.imported(&sources).filter(|word| *word != module).collect();
        files.extend(helpers.into_iter().flat_map(|word| read(&path.with_file_name(python.file_name(word)))));
        Ok(Suite { target: name_of(path) + node, files })
    }

    fn run(
        &self,
        subject: Subject,
        suite: &Suite,
        required: Option<&[String]>,
        limits: Limits,
    ) -> Result<Vec<TestResult>, LanguageError> {
        let Subject { runner, code, job } = subject;
        let mut interpreter =
            Interpreter::new(runner, job.seed, vec!["+pytest".to_owned()])?.with_package(&PYTEST.folder(runner)?);
        interpreter.command.overhead_mb += 32;
        interpreter.command.env.push(("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1".into()));
        let code = Code { files: [&code.files[..], &suite.files].concat(), ..code.clone() };
        let mut session = Session::new(runner, &code, job, Box::new(interpreter));

        // pytest's own start is not the submission's to pay for.
        let collecting = Limits { time: limits.time + TOOL_LIMITS.time / 20, ..limits };
        let Answer { collected, end, .. } = ask(&mut session, Step::Collect { target: &suite.target }, collecting)?;
        if let Some(end) = end {
            if is_syntax_error_in_tests(&end) {
                return Err(LanguageError::Broken(format!("{} has a syntax error", suite.target)));
            }
            return Ok(vec![TestResult { name: "collecting the tests".to_owned(), time: Duration::ZERO, end }]);
        }
        let names = required.unwrap_or(&collected);
        if names.is_empty() {
            return Ok(vec![TestResult { name: String::new(), time: Duration::ZERO, end: TestEnd::Empty }]);
        }
        let mut results = Vec::new();
        for name in names {
            let answer = ask(&mut session, Step::Test { name }, limits)?;
            results.push(TestResult {
                name: name.clone(),
                time: answer.time,
                end: answer.end.unwrap_or(TestEnd::Absent),
            });
            if !answer.can_go_on {
                break;
            }
        }
        Ok(results)
    }
}

fn is_syntax_error_in_tests(end: &TestEnd) -> bool {
    let TestEnd::Crashed(stop) = end else { return false };
    stop.raised.as_ref().is_some_and(|raised| {
        raised.types.iter().any(|name| name == "SyntaxError")
            && raised.frames.last().is_some_and(|frame| frame.file.starts_with(Suite::FOLDER))
    })
}

fn ask(session: &mut Session, step: Step, limits: Limits) -> Result<Answer, LanguageError> {
    let mut events = Vec::new();
    let run = session.run(&Request::new(step, limits), &mut |reply, _| {
        match reply {
            Reply::Found(found) => events.extend(serde_json::from_value(found)),
            Reply::Raised(raised) => events.push(Event::Crashed(raised)),
            _ => {}
        }
        if events.len() < MAX_EVENTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    let stop = |raised| Box::new(session.stop(raised, run.ending, limits));
    let (mut collected, mut has_passed, mut failure) = (Vec::new(), false, None);
    for event in events {
        match event {
            Event::Collected(name) => collected.push(name),
            Event::Passed => has_passed = true,
            Event::Failed(raised) if failure.is_none() => failure = Some(TestEnd::Failed(stop(Some(raised)))),
            Event::Crashed(raised) if failure.is_none() => failure = Some(TestEnd::Crashed(stop(Some(raised)))),
            Event::Failed(_) | Event::Crashed(_) => {}
        }
    }
    let can_go_on = run.ending == Ending::Answered { reusable: true };
    let end = match failure {
        Some(failure) => Some(failure),
        None if !can_go_on => Some(TestEnd::Crashed(stop(None))),
        None => has_passed.then_some(TestEnd::Passed),
    };
    Ok(Answer { collected, time: run.charged, end, can_go_on })
}
