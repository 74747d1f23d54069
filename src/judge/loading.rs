//! Loads a submission once with no case in sight, so that a failure is paid for once and can be shown to anyone.

use std::ops::ControlFlow;

use super::{Judge, Options, fault};
use crate::language::{Cause, Job, LanguageError, Opened, Reply, Request, Session, Task};
use crate::outcome::{Failure, Verdict};
use crate::sandbox::{Ending, Limits};
use crate::spec::{Case, Problem, Rule, RuleKind};
use crate::submission::Submission;
use crate::text;

pub struct Loading<'s> {
    pub session: Option<Box<Session<'s>>>,
    pub failed: Option<NotLoaded>,
}

pub struct NotLoaded {
    pub verdict: Verdict,
    pub failure: Failure,
    /// Whether it might load if it had input to read.
    may_want_input: bool,
}

impl NotLoaded {
    pub fn stops(&self, rule: &Rule, problem: &Problem) -> bool {
        !self.may_want_input || loads_without_input(rule, problem)
    }
}

pub fn load<'s>(judge: &'s Judge, submission: &'s Submission, job: Job<'s>, options: &Options) -> Loading<'s> {
    let opened = Session::open(judge.sandbox, &submission.code, job);
    let (verdict, failure) = match opened {
        Ok(Opened::Ready(mut session)) => match try_loading(judge, &mut session, options) {
            Ok(failed) => return Loading { session: Some(session), failed },
            Err(error) => (Verdict::Ungraded, Failure::saying(error.to_string())),
        },
        Ok(Opened::Rejected(words)) => {
            let message = format!("{} does not compile.", submission.code.entry);
            (Verdict::NotLoaded, Failure { message, detail: text::excerpt(&words, 60), ..Failure::default() })
        }
        Err(error) => (Verdict::Ungraded, Failure::saying(error.to_string())),
    };
    Loading { session: None, failed: Some(NotLoaded { verdict, failure, may_want_input: false }) }
}

fn try_loading(judge: &Judge, session: &mut Session, options: &Options) -> Result<Option<NotLoaded>, LanguageError> {
    // The most that any rule allows, since a failure here stands for them all.
    let widest = |a: Limits, b: Limits| Limits {
        time: a.time.max(b.time),
        memory_mb: a.memory_mb.max(b.memory_mb),
        output_kb: a.output_kb.max(b.output_kb),
    };
    let mut limits = judge.problem.rules.iter().map(|rule| rule.limits).reduce(widest).unwrap_or(judge.problem.limits);
    limits.time = options.time_limits.iter().max().map_or(limits.time, |time| limits.time.min(*time));
    let runs_it = judge.selected(options).any(|(_, rule)| loads_without_input(rule, judge.problem));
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
        return Ok(None);
    }
    let (verdict, failure) = fault::while_loading(session, raised.as_deref(), run.ending, limits);
    let may_want_input = runs_it && raised.is_none_or(|error| error.cause != Cause::Unloadable);
    Ok(Some(NotLoaded { verdict, failure, may_want_input }))
}

/// Whether `rule` needs the submission to load with nothing to read. Where every case has input, it may read as it loads.
fn loads_without_input(rule: &Rule, problem: &Problem) -> bool {
    let lacks_input = |case: &Case| matches!(case, Case::Script(script) if script.stdin.is_empty());
    let runs_bare = |rule: &Rule| {
        matches!(rule.kind, RuleKind::Generate(_) | RuleKind::Pytest { .. }) || rule.cases().iter().any(lacks_input)
    };
    match rule.kind {
        RuleKind::Declares(_) | RuleKind::Mypy { .. } | RuleKind::Forbids(_) => {
            problem.cases().next().is_none() || problem.rules.iter().any(runs_bare)
        }
        _ => runs_bare(rule),
    }
}
