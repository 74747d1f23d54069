//! Loads a submission once with no case in sight, so that a failure is paid for once and can be shown to anyone.

use std::ops::ControlFlow;

use super::grading::Context;
use super::stop;
use super::ungraded::{Ungraded, tried_twice};
use crate::language::{Cause, Code, Job, Opened, Reply, Request, Session, Task};
use crate::outcome::failure::{Excerpt, Phase};
use crate::outcome::{Failure, FailureKind};
use crate::sandbox::{Ending, Limits};
use crate::spec::{Case, Problem, Rule, RuleKind, Run};

pub enum Loading<'s> {
    Loaded(Box<Session<'s>>),
    /// It might load if it had input to read.
    FailedWithoutInput(Box<Session<'s>>, Failure),
    Failed(Failure),
}

impl<'s> Loading<'s> {
    /// The session to judge `rule` in, or the failure that stands for it.
    pub fn for_rule(&mut self, rule: &Rule, problem: &Problem) -> Result<&mut Session<'s>, &Failure> {
        match self {
            Loading::Loaded(session) => Ok(session),
            Loading::FailedWithoutInput(session, _) if !loads_without_input(rule, problem) => Ok(session),
            Loading::FailedWithoutInput(_, failure) | Loading::Failed(failure) => Err(failure),
        }
    }
}

pub fn load<'s>(context: &Context<'s>, code: &'s Code, job: Job<'s>) -> Loading<'s> {
    tried_twice(|| try_loading(context, code, job)).unwrap_or_else(|error| Loading::Failed(error.into()))
}

fn try_loading<'s>(context: &Context<'s>, code: &'s Code, job: Job<'s>) -> Result<Loading<'s>, Ungraded> {
    let mut session = match Session::open(context.runner, code, job)? {
        Opened::Ready(session) => session,
        Opened::Rejected(words) => return Ok(Loading::Failed(FailureKind::NotCompiled(Excerpt::of(&words)).into())),
    };
    if context.options.new_processes {
        session.never_reuse();
    }
    let limits = widest_limits(context);
    let runs_it = context.options.selected(context.problem).any(|(_, rule)| loads_without_input(rule, context.problem));
    let task = if runs_it { Task::Steps(&[]) } else { Task::Compile };
    let (mut loaded, mut raised) = (false, None);
    let run = session.run(&Request::new(task, limits), &mut |reply, _| {
        match reply {
            Reply::Loaded => loaded = true,
            Reply::Raised(error) => raised = Some(error),
            _ => {}
        }
        ControlFlow::Continue(())
    })?;
    if loaded && matches!(run.ending, Ending::Answered { .. }) {
        return Ok(Loading::Loaded(session));
    }
    session.rule_out_the_machine()?;
    let may_want_input = runs_it && raised.as_ref().is_none_or(|error| error.cause != Cause::Unloadable);
    let failure = stop::failure(&session.stop(raised, run.ending, limits), code, job.interface);
    let failure = Failure { phase: Phase::Loading, ..failure };
    Ok(if may_want_input { Loading::FailedWithoutInput(session, failure) } else { Loading::Failed(failure) })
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

/// Whether `rule` needs the submission to load with nothing to read. Where every case has input, it may read as it loads.
fn loads_without_input(rule: &Rule, problem: &Problem) -> bool {
    let lacks_input = |case: &Case| matches!(case.run, Run::Steps(_)) && case.stdin.is_empty();
    let runs_bare = |rule: &Rule| {
        matches!(rule.kind, RuleKind::Generate(_) | RuleKind::Suite(_)) || rule.cases().iter().any(lacks_input)
    };
    match rule.kind {
        RuleKind::Source(_) => problem.cases().next().is_none() || problem.rules.iter().any(runs_bare),
        _ => runs_bare(rule),
    }
}
