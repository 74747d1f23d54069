//! Loads a submission once with no case in sight, so that a failure is paid for once and can be shown to anyone.

use std::mem::discriminant;
use std::ops::ControlFlow;

use super::grading::Context;
use super::hangs::Hang;
use super::ungraded::{Ungraded, tried_twice};
use super::{places, stop};
use crate::language::{Cause, Code, Job, Opened, Reply, Request, Session, Task};
use crate::outcome::failure::{Excerpt, FailedCell, Phase};
use crate::outcome::{CaseOutcome, Failure, FailureKind, Frame};
use crate::sandbox::{Ending, Limits};
use crate::spec::{Case, Problem, Rule, RuleKind};

/// Judges the rule at an index, which is a suite of tests.
pub type JudgeSuite<'a> = &'a dyn Fn(usize) -> Result<Vec<CaseOutcome>, Ungraded>;

#[derive(Default)]
pub struct Loading<'s> {
    /// `None` if no rule can be judged in one.
    pub session: Option<Session<'s>>,
    pub failed_cells: Vec<FailedCell>,
    failure: Option<Failure>,
    /// The names of the rules that get past the failure, with input to read or with what a test sets up.
    unaffected: Vec<String>,
}

impl Loading<'_> {
    pub fn failed(failure: impl Into<Failure>) -> Self {
        Loading { failure: Some(failure.into()), ..Loading::default() }
    }

    /// The failure that stands for `rule`, if one does.
    pub fn failure_for(&self, rule: &Rule) -> Option<&Failure> {
        self.failure.as_ref().filter(|_| !self.unaffected.contains(&rule.name))
    }
}

pub fn load<'s>(context: &Context<'s>, code: &'s Code, job: Job<'s>, judge_suite: JudgeSuite) -> Loading<'s> {
    tried_twice(|| try_loading(context, code, job, judge_suite)).unwrap_or_else(Loading::failed)
}

fn try_loading<'s>(
    context: &Context<'s>,
    code: &'s Code,
    job: Job<'s>,
    judge_suite: JudgeSuite,
) -> Result<Loading<'s>, Ungraded> {
    let mut session = match Session::open(context.runner, code, job)? {
        Opened::Ready(session) => *session,
        Opened::Rejected(words) => return Ok(Loading::failed(FailureKind::NotCompiled(Excerpt::of(&words)))),
    };
    if context.options.new_processes {
        session.never_reuse();
    }
    let (problem, limits) = (context.problem, widest_limits(context));
    let runs_it = context.options.selected(problem).any(|(_, rule)| need_of(rule, problem) != Need::Input);
    let task = if runs_it { Task::Steps(&[]) } else { Task::Compile };
    let (mut loaded, mut raised) = (false, None);
    // As the first case will want its process.
    let marks_prompts = context.options.selected(problem).next().is_some_and(|(_, rule)| rule.output.ignore_prompts);
    let run = session.run(&Request { marks_prompts, ..Request::new(task, limits) }, &mut |reply, _| {
        match reply {
            Reply::Loaded => loaded = true,
            Reply::Raised(error) => raised = Some(error),
            _ => {}
        }
        ControlFlow::Continue(())
    })?;
    if loaded && matches!(run.ending, Ending::Answered { .. }) {
        let failed_cells = places::failed_cells(&session);
        return Ok(Loading { session: Some(session), failed_cells, ..Loading::default() });
    }
    session.rule_out_the_machine()?;
    let unloadable = raised.as_ref().filter(|error| error.cause == Cause::Unloadable);
    // A test may put something in the place of a module that is not there.
    let (input_may_help, tests_may_help) =
        (unloadable.is_none(), unloadable.is_none_or(|error| !error.unknown.is_empty()));
    let failure = stop::failure(&session.stop(raised, run.ending, limits), code, job.interface);
    let failure = Failure { phase: Phase::Loading, ..failure };
    if !runs_it {
        return Ok(Loading::failed(failure));
    }
    if run.has_hung_blindly {
        context.hangs.note(Hang { is_program: false, limits, is_secret: false, failure: failure.clone() });
    }

    let suite_gets_past = |index: usize| tests_may_help && !is_all_one_failure(&judge_suite(index), &failure);
    let mut unaffected = Vec::new();
    for (index, rule) in context.options.selected(problem) {
        let gets_past = match need_of(rule, problem) {
            Need::BareLoad => false,
            Need::Input => input_may_help,
            Need::ItsSuite => suite_gets_past(index),
            Need::AnySuite => {
                (0..problem.rules.len()).any(|other| problem.rules[other].suite().is_some() && suite_gets_past(other))
            }
        };
        if gets_past {
            unaffected.push(rule.name.clone());
        }
    }
    Ok(Loading { session: Some(session), unaffected, ..Loading::failed(failure) })
}

/// The most that any rule allows, since a failure here stands for them all.
fn widest_limits(context: &Context) -> Limits {
    let widest = |a: Limits, b: Limits| Limits {
        time: a.time.max(b.time),
        memory_mb: a.memory_mb.max(b.memory_mb),
        output_kb: a.output_kb.max(b.output_kb),
    };
    let mut limits =
        context.problem.rules.iter().map(|rule| rule.limits).reduce(widest).unwrap_or(context.problem.limits);
    if let Some(longest) = context.options.time_limits.iter().max() {
        limits.time = limits.time.min(*longest);
    }
    limits
}

/// How a rule needs the submission to load.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// With nothing to read, and nothing set up.
    BareLoad,
    /// Only with a case's input, which it may read as it loads.
    Input,
    /// As its tests load it. They may set up its arguments or its input first.
    ItsSuite,
    /// As the tests of any of the problem's rules do.
    AnySuite,
}

fn need_of(rule: &Rule, problem: &Problem) -> Need {
    let lacks_input = |case: &Case| !case.is_program() && case.stdin.is_empty() && case.files.is_empty();
    let runs_bare = |rule: &Rule| matches!(rule.kind, RuleKind::Generate(_)) || rule.cases().iter().any(lacks_input);
    match rule.kind {
        RuleKind::Suite(_) => Need::ItsSuite,
        // A rule that only reads the source asks no more than those that run it.
        RuleKind::Source(_) if problem.rules.iter().any(runs_bare) => Need::BareLoad,
        RuleKind::Source(_) if problem.rules.iter().any(|rule| rule.suite().is_some()) => Need::AnySuite,
        RuleKind::Source(_) if problem.cases().next().is_none() => Need::BareLoad,
        _ if runs_bare(rule) => Need::BareLoad,
        _ => Need::Input,
    }
}

/// Whether every test merely ran into `bare` again, so that it need be told only once.
fn is_all_one_failure(tests: &Result<Vec<CaseOutcome>, Ungraded>, bare: &Failure) -> bool {
    let Ok(tests) = tests else { return false };
    tests.iter().all(|test| test.failure().is_some_and(|failure| is_repeat_of(bare, failure)))
}

fn is_repeat_of(bare: &Failure, failure: &Failure) -> bool {
    let is_same_place = failure.trace.last() == bare.trace.last();
    match (&bare.kind, &failure.kind) {
        (FailureKind::Raised(first), FailureKind::Raised(error) | FailureKind::Asserted(error)) => {
            is_same_place && error.message == first.message && failure.help == bare.help
        }
        // The line on which a loop is stopped is a matter of chance.
        (FailureKind::Exceeded(first), FailureKind::Exceeded(limit)) => {
            let was_loading =
                |top: &Frame| failure.trace.iter().any(|at| at.file == top.file && at.function.is_empty());
            discriminant(first) == discriminant(limit) && bare.trace.first().is_none_or(was_loading)
        }
        (first, kind) => is_same_place && discriminant(first) == discriminant(kind),
    }
}
