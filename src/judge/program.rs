//! Runs code as a whole program, and judges what came of it.

use std::ops::ControlFlow;
use std::time::Duration;

use super::given::Given;
use super::grading::RuleRun;
use super::outputs::{self, Ended};
use super::ungraded::Ungraded;
use super::{places, stop};
use crate::call::Action;
use crate::interface::Interface;
use crate::language::{Cause, Raised, Reply, Session, Task};
use crate::outcome::failure::{ExitStatus, Phase};
use crate::outcome::{CaseOutcome, Failure, FailureKind};
use crate::sandbox::{Ending, Limits};
use crate::spec::{self, Case};

/// How a program's run came to its end.
pub struct Finish {
    pub ending: Ending,
    pub raised: Option<Box<Raised>>,
    pub time: Duration,
}

impl Finish {
    /// The status that it exited with, unless that came of a fault that nobody means.
    pub fn status(&self) -> Option<i32> {
        let cause = self.raised.as_ref().map(|raised| raised.cause);
        match (self.ending, cause) {
            (Ending::Exited(status), None | Some(Cause::Exit | Cause::Raised | Cause::Accident)) => Some(status),
            _ => None,
        }
    }

    pub fn is_as_expected(&self, case: &Case) -> bool {
        self.status().is_some_and(|status| case.exit.accepts(status))
    }
}

pub fn run_to_its_end(session: &mut Session, case: &Case, given: &Given, limits: Limits) -> Result<Finish, Ungraded> {
    let lowered = spec::lowered(case.before(), &Interface::default(), session.code.language.conventions().calls)?;
    let before: Vec<Action> = lowered.into_iter().map(Action::Step).collect();
    let (mut steps_done, mut raised) = (0, None);
    let ran = session.run(&given.request(Task::Program(&before), limits), &mut |reply, _| {
        match reply {
            Reply::Done if raised.is_none() => steps_done += 1,
            Reply::Raised(error) => _ = raised.get_or_insert(error),
            _ => {}
        }
        ControlFlow::Continue(())
    })?;
    // None of the submission has run until the last of those steps has.
    match case.before().get(steps_done) {
        Some(step) => Err(Ungraded::in_step(&step.call(), raised.as_deref())),
        None => Ok(Finish { ending: ran.ending, raised, time: ran.charged }),
    }
}

pub fn judge(run: RuleRun, session: &mut Session, case: &Case) -> Result<CaseOutcome, Ungraded> {
    let given = Given::read(run.context.problem, run.rule, case)?;
    let finish = run_to_its_end(session, case, &given, run.limits)?;
    let failure = if finish.is_as_expected(case) {
        outputs::judge(run, Ended { session, raised: finish.raised.as_deref() }, case, &given.stdin)?
    } else {
        Some(wrong_end(run, session, case, &finish))
    };
    let is_unloadable = finish.raised.is_some_and(|error| error.cause == Cause::Unloadable);
    let phase = if is_unloadable { Phase::Loading } else { Phase::AsProgram };
    let failure = failure.map(|failure| Failure {
        phase,
        input: Some(given.shown(session.code)),
        failed_cells: places::failed_cells(session),
        ..failure
    });
    Ok(CaseOutcome::new(&case.name, finish.time, failure))
}

fn wrong_end(run: RuleRun, session: &Session, case: &Case, finish: &Finish) -> Failure {
    let failure =
        stop::failure(&session.stop(finish.raised.clone(), finish.ending, run.limits), session.code, run.job.interface);
    match (finish.status(), &failure.kind) {
        (Some(actual), FailureKind::Exited(_)) if case.exit != ExitStatus::Code(0) => {
            Failure { kind: FailureKind::WrongExit { expected: case.exit, actual }, ..failure }
        }
        _ => failure,
    }
}
