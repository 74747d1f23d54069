//! `pytest` rules: each test is a case, with a time limit of its own.

use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::json;

use super::{Failed, Trial, Ungraded, fault};
use crate::language::tools::{self, TestEvent, Tools};
use crate::language::{Code, Job, Raised, Reply, Request, Session, Task};
use crate::outcome::{Failure, Verdict};
use crate::sandbox::{Ending, Limits, Sandbox, SourceFile};
use crate::text;

const MAX_SHOWN: usize = 5;

/// A suite, and what to run it with.
pub struct Suite<'a> {
    pub sandbox: &'a Sandbox,
    pub job: Job<'a>,
    pub target: &'a str,
    pub files: &'a [SourceFile],
    pub limits: Limits,
}

#[derive(Default)]
pub struct Results {
    pub passed: Vec<String>,
    pub failed: Vec<(Verdict, Failure)>,
    slowest: Duration,
}

pub fn judge(trial: &mut Trial, target: &str, files: &[SourceFile]) -> Result<Option<Failed>, Ungraded> {
    let suite = Suite { sandbox: trial.judge.sandbox, job: trial.job, target, files, limits: trial.limits };
    let required = trial.judge.reference.tests(
        trial.index,
        &Suite { limits: trial.rule.limits, ..suite },
        &trial.submission.code,
    )?;
    let Results { passed, failed, slowest } = suite.run(&trial.submission.code, required)?;
    trial.slowest = slowest;
    passed.iter().for_each(|name| trial.note_pass(name));
    let (verdict, more) = (failed.first().map(|first| first.0), failed.len().saturating_sub(MAX_SHOWN));
    let mut failures: Vec<Failure> = failed.into_iter().take(MAX_SHOWN).map(|(_, failure)| failure).collect();
    failures.extend((more > 0).then(|| Failure::saying(format!("… and {} failed.", text::count(more, "more test")))));
    Ok(verdict.map(|verdict| Failed { verdict, failures }))
}

impl Suite<'_> {
    /// Runs the `required` tests or, without such a list, those that pytest finds.
    pub fn run(&self, code: &Code, required: Option<&[String]>) -> Result<Results, Ungraded> {
        let code = Code { files: [&code.files[..], self.files].concat(), ..code.clone() };
        let mut session = Tools { sandbox: self.sandbox, code: &code, job: self.job }.pytest()?;
        let mut results = Results::default();
        // pytest's own start is not the submission's to pay for.
        let collecting = Limits { time: self.limits.time + tools::LIMITS.time / 20, ..self.limits };
        let (events, _) = self.ask(
            &mut session,
            Task::Tool("pytest", &json!({"target": self.target})),
            collecting,
            "collecting the tests",
            &mut results,
        )?;
        let is_broken_test = |raised: &Raised| {
            raised.types.iter().any(|name| name == "SyntaxError")
                && raised.frames.last().is_some_and(|frame| frame.file.starts_with(tools::TESTS_FOLDER))
        };
        if events.iter().any(|event| matches!(event, TestEvent::Crashed(raised) if is_broken_test(raised))) {
            return Err(Ungraded::Cases(format!("{} has a syntax error", self.target)));
        }
        let collected: Vec<String> = events
            .into_iter()
            .filter_map(|event| if let TestEvent::Collected(name) = event { Some(name) } else { None })
            .collect();
        if !results.failed.is_empty() {
            return Ok(results);
        } else if required.unwrap_or(&collected).is_empty() {
            results
                .failed
                .push((Verdict::Error, Failure::saying(format!("pytest found no tests in {}.", self.target))));
        }
        for name in required.unwrap_or(&collected) {
            let failures_before = results.failed.len();
            let (events, alive) =
                self.ask(&mut session, Task::Tool("test", &json!({"name": name})), self.limits, name, &mut results)?;
            match (
                results.failed.len() == failures_before,
                events.iter().any(|event| matches!(event, TestEvent::Passed)),
            ) {
                (true, true) => results.passed.push(name.clone()),
                (true, false) => results.failed.push((
                    Verdict::WrongAnswer,
                    Failure { case: name.clone(), ..Failure::saying("This test did not run.") },
                )),
                (false, _) => {}
            }
            if !alive {
                break;
            }
        }
        Ok(results)
    }

    /// Notes the first failure in `results`. Returns the events, and whether the process can go on.
    fn ask(
        &self,
        session: &mut Session,
        task: Task,
        limits: Limits,
        case: &str,
        results: &mut Results,
    ) -> Result<(Vec<TestEvent>, bool), Ungraded> {
        let mut events = Vec::new();
        let run = session.run(&Request::new(task, limits), &mut |reply, _| {
            match reply {
                Reply::Found(found) => events.extend(serde_json::from_value(found)),
                Reply::Raised(raised) => events.push(TestEvent::Crashed(*raised)),
                _ => {}
            }
            if events.len() < 100_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if matches!(task, Task::Tool("test", _)) {
            results.slowest = results.slowest.max(run.charged);
        }
        let alive = run.ending == Ending::Answered { reusable: true };
        let reported = events.iter().find_map(|event| match event {
            TestEvent::Failed(raised) => {
                Some((Verdict::WrongAnswer, fault::stopped(session, Some(raised), run.ending, limits).1))
            }
            TestEvent::Crashed(raised) => Some(fault::stopped(session, Some(raised), run.ending, limits)),
            _ => None,
        });
        let failed = reported.or_else(|| (!alive).then(|| fault::stopped(session, None, run.ending, limits)));
        results
            .failed
            .extend(failed.map(|(verdict, failure)| (verdict, Failure { case: text::clip(case, 200), ..failure })));
        Ok((events, alive))
    }
}
