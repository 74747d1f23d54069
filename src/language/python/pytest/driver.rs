//! One pytest process, asked to do one thing at a time. Its other half is the harness's `unit_tests/driver.py`.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::language::code::Code;
use crate::language::error::LanguageError;
use crate::language::exchange::{Request, Stop};
use crate::language::protocol::{AnyTask, CellError, Raised, Reply};
use crate::language::python::install::with_pytest;
use crate::language::python::interpreter::Interpreter;
use crate::language::python::packages::with_packages;
use crate::language::session::Session;
use crate::language::tools::{Subject, TestId};
use crate::sandbox::{Ending, Limits};

/// pytest's own work is not the submission's to pay for.
pub const PYTESTS_TIME: Duration = Duration::from_secs(3);
const MAX_EVENTS: usize = 100_000;

/// `index` and `next` are positions among the collected tests. Fixtures stay up if the next one shares them.
#[derive(Serialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub enum Step<'a> {
    #[serde(rename = "pytest")]
    Collect {
        targets: &'a [&'a str],
    },
    Test {
        index: usize,
        next: Option<usize>,
    },
    /// A test that looks like that one, and must fail.
    Twin {
        index: usize,
        next: Option<usize>,
    },
}

impl AnyTask for Step<'_> {
    fn keeps_its_process(&self) -> bool {
        true
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Collected(TestId),
    /// Collected, and marked so.
    ExpectedToFail(TestId),
    Passed,
    /// The suite marked it as expected to fail while it ran.
    Excused,
    Skipped(Box<Raised>),
    Failed(Box<Raised>),
    Crashed(Box<Raised>),
    Tampered,
}

pub struct Collected {
    pub id: TestId,
    pub is_expected_to_fail: bool,
}

pub enum End {
    /// Nothing was heard of it.
    Silent,
    Passed,
    /// The suite skipped it, or expected it to fail.
    Skipped(Box<Stop>),
    /// An assertion did not hold, or the submission had it skipped.
    Failed(Box<Stop>),
    Crashed(Box<Stop>),
}

/// What came of one [`Step`].
pub struct Answer {
    pub collected: Vec<Collected>,
    pub time: Duration,
    pub end: End,
    /// Whether the suite came to expect it to fail, however it ended.
    pub is_excused: bool,
    pub is_tampered: bool,
    pub can_go_on: bool,
}

pub struct Driver<'a>(Session<'a>);

impl<'a> Driver<'a> {
    /// `code` holds the suite's files too.
    pub fn new(subject: Subject<'a>, code: &'a Code) -> Result<Driver<'a>, LanguageError> {
        let Subject { runner, job, .. } = subject;
        let interpreter = with_pytest(runner, Interpreter::new(runner, job.seed, vec!["+pytest".to_owned()])?)?;
        let interpreter = with_packages(runner, interpreter, code, job.packages)?;
        Ok(Driver(Session::new(runner, code, job, Box::new(interpreter))))
    }

    /// Those of the notebooks that have been loaded.
    pub fn failed_cells(&self) -> &[CellError] {
        self.0.failed_cells()
    }

    pub fn ask(&mut self, step: Step, limits: Limits) -> Result<Answer, LanguageError> {
        let mut events = Vec::new();
        let run = self.0.run(&Request::new(step, limits), &mut |reply, _| {
            match reply {
                Reply::Found(found) => events.extend(serde_json::from_value(found)),
                Reply::Raised(raised) => events.push(Event::Crashed(raised)),
                _ => {}
            }
            if events.len() < MAX_EVENTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let stop = |raised| Box::new(self.0.stop(raised, run.ending, limits));
        let (mut collected, mut is_excused, mut is_tampered) = (Vec::new(), false, false);
        let mut end = End::Silent;
        // A test ends once for each phase and each subtest. The first failure stands, or else the last word.
        for event in events {
            match (event, &end) {
                (Event::Collected(id), _) => collected.push(Collected { id, is_expected_to_fail: false }),
                (Event::ExpectedToFail(id), _) => collected.push(Collected { id, is_expected_to_fail: true }),
                (Event::Excused, _) => is_excused = true,
                (Event::Tampered, _) => is_tampered = true,
                (_, End::Failed(_) | End::Crashed(_)) => {}
                (Event::Failed(raised), _) => end = End::Failed(stop(Some(raised))),
                (Event::Crashed(raised), _) => end = End::Crashed(stop(Some(raised))),
                (Event::Skipped(raised), _) => end = End::Skipped(stop(Some(raised))),
                (Event::Passed, _) => end = End::Passed,
            }
        }
        let can_go_on = run.ending == Ending::Answered { reusable: true };
        let is_explained = match end {
            End::Failed(_) | End::Crashed(_) => true,
            End::Skipped(_) => matches!(run.ending, Ending::Answered { .. }),
            End::Silent | End::Passed => false,
        };
        if !can_go_on && !is_explained {
            end = End::Crashed(stop(None));
        }
        Ok(Answer { collected, time: run.charged, end, is_excused, is_tampered, can_go_on })
    }
}
