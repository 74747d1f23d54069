//! Runs code as a whole program, and judges what came of it.

use std::ops::ControlFlow;
use std::time::Duration;

use super::conversation::{Interactor, Opinion, Talk};
use super::given::Given;
use super::grading::{Context, RuleRun};
use super::outputs::{self, Ended};
use super::ungraded::Ungraded;
use super::validator::Validation;
use super::{interaction, places, stop};
use crate::call::Action;
use crate::interface::Interface;
use crate::language::{Cause, Raised, Reply, Session, StepOutput, Task};
use crate::outcome::failure::{ExitStatus, Phase, Talked};
use crate::outcome::{CaseOutcome, Failure, FailureKind};
use crate::sandbox::{Ending, Limits, Partner};
use crate::spec::{self, Case, Content};

/// How a program's run came to its end.
pub struct Finish {
    pub ending: Ending,
    pub raised: Option<Box<Raised>>,
    pub time: Duration,
    pub has_hung_blindly: bool,
    /// Only in a rule that has an interactor, or an interactive validator.
    pub talk: Option<Talk>,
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

    /// What came of the conversation, unless that went well or the program had failed first.
    pub fn objection(&self, case: &Case) -> Option<Failure> {
        let talk = self.talk.as_ref()?;
        match &talk.finding {
            _ if talk.has_heard_the_end && !self.is_as_expected(case) => None,
            Opinion::Undecided | Opinion::Satisfied => None,
            Opinion::Complaint(said) => Some(FailureKind::Unsatisfied { actual: None, said: said.clone() }.into()),
            Opinion::BothWait => Some(FailureKind::BothWait.into()),
            Opinion::Broken(error) => Some(error.clone().into()),
        }
    }
}

pub fn run_to_its_end(
    session: &mut Session,
    case: &Case,
    given: &Given,
    limits: Limits,
    interactor: Option<Interactor>,
) -> Result<Finish, Ungraded> {
    let Some(interactor) = interactor else { return run_with(session, case, given, limits, None) };
    let (finish, talk) =
        interactor.talk(&given.stdin, |partner| run_with(session, case, given, limits, Some(partner)))?;
    Ok(Finish { talk: Some(talk), ..finish })
}

fn run_with(
    session: &mut Session,
    case: &Case,
    given: &Given,
    limits: Limits,
    partner: Option<&mut Partner>,
) -> Result<Finish, Ungraded> {
    let lowered = spec::lowered(case.before(), &Interface::default(), session.code.language.conventions().calls)?;
    let mut before: Vec<Action> = lowered.into_iter().map(Action::Step).collect();
    if given.must_be_freed() && session.code.language.finds_leaks() {
        before.push(Action::FindLeaks);
    }
    let (mut steps_done, mut raised) = (0, None);
    let mut listener = |reply, _: &StepOutput| {
        match reply {
            Reply::Done if raised.is_none() => steps_done += 1,
            Reply::Raised(error) => _ = raised.get_or_insert(error),
            _ => {}
        }
        ControlFlow::Continue(())
    };
    let ran = session.run_with(&given.request(Task::Program(&before), limits), &mut listener, partner)?;
    // None of the submission has run until the last of those steps has.
    match case.before().get(steps_done) {
        Some(step) if ran.ending != Ending::Dismissed => Err(Ungraded::in_step(&step.call(), raised.as_deref())),
        _ => Ok(Finish {
            ending: ran.ending,
            raised,
            time: ran.charged,
            has_hung_blindly: ran.has_hung_blindly && case.before().is_empty(),
            talk: None,
        }),
    }
}

pub fn judge(run: RuleRun, session: &mut Session, case: &Case) -> Result<CaseOutcome, Ungraded> {
    let given = Given::read(run.context.problem, run.rule, case)?;
    let Context { runner, problem, options, .. } = run.context;
    let interactor = Interactor::of(run.rule, problem, *runner, options.seed);
    let finish = match run.rule.interactive_validator() {
        Some(validator) => {
            let answer = case.stdout().map(Content::read).transpose()?.unwrap_or_default();
            let validation = Validation { context: run.context, validator, input: &given.stdin, answer: &answer };
            let (finish, talk) =
                interaction::talk(validation, |partner| run_with(session, case, &given, run.limits, Some(partner)))?;
            Finish { talk: Some(talk), ..finish }
        }
        None => run_to_its_end(session, case, &given, run.limits, interactor)?,
    };
    let failure = match finish.objection(case) {
        Some(failure) => Some(failure),
        None if finish.is_as_expected(case) => {
            outputs::judge(run, Ended { session, raised: finish.raised.as_deref() }, case, &given.stdin)?
        }
        None => Some(wrong_end(run, session, case, &finish)),
    };
    let is_unloadable = finish.raised.is_some_and(|error| error.cause == Cause::Unloadable);
    let phase = if is_unloadable { Phase::Loading } else { Phase::AsProgram };
    let mut failure = failure.map(|failure| Failure {
        phase,
        input: Some(given.shown(session.code)),
        failed_cells: places::failed_cells(session),
        ..failure
    });
    if let (Some(failure), Some(talk)) = (&mut failure, finish.talk) {
        add_talk(failure, talk);
    }
    if let Some(failure) = failure.as_ref().filter(|_| finish.has_hung_blindly) {
        run.note_hang(case, failure);
    }
    Ok(CaseOutcome::new(&case.name, finish.time, failure))
}

fn add_talk(failure: &mut Failure, talk: Talk) {
    let later_complaint = match talk.finding {
        Opinion::Complaint(said) if !matches!(failure.kind, FailureKind::Unsatisfied { .. }) => Some(said),
        _ => None,
    };
    failure.talked = Some(Talked { conversation: talk.conversation, later_complaint }.into());
    // The conversation shows it.
    failure.printed.stdout.clear();
    failure.printed.is_stdout_cut = false;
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
