//! Tells a leak from memory that is taken only once, as at a first `import` or when a table is resized.
//!
//! One run cannot: a full container doubles in a single jump too. So a case whose memory rose in a few jumps is run
//! again. This can only clear a submission, and never fail one.

use std::ops::ControlFlow;

use super::given::Given;
use super::grading::RuleRun;
use super::growth::{self, WEIGHINGS};
use super::steps::{self, Attempt};
use super::ungraded::Ungraded;
use crate::call::Action;
use crate::language::{Reply, Session, Task};
use crate::outcome::FailureKind;
use crate::sandbox::Limits;
use crate::spec::{Case, Drawn, Generator, RuleKind};
use crate::value::Value;

/// With more, growth is steady.
const MAX_JUMPS: usize = 3;
/// How many times its length a case is first drawn out to: enough that a container that triples must do so again.
const FEWEST_LENGTHS: usize = 4;
/// It is drawn out further only within these.
const MAX_STEPS: usize = 300_000;
const MAX_REQUEST_BYTES: usize = 30_000_000;
const MAY_BE_A_LATE_TABLE: &str = "It grew in jumps, as a collection does each time that it is full. \
    If the cause is a table that is needed only once, make that at the start.";

/// Drops the failure of an `attempt` at the rule's case at `position`, if that is growth which came only once.
pub fn reconsider(
    run: RuleRun,
    session: &mut Session,
    case: &Case,
    position: usize,
    attempt: &mut Attempt,
) -> Result<(), Ungraded> {
    let Some(failure) = &mut attempt.failure else { return Ok(()) };
    let FailureKind::MemoryGrows { bytes_per_call, calls } = failure.kind else { return Ok(()) };
    if growth::jumps(&attempt.weights, calls) > MAX_JUMPS {
        return Ok(());
    }
    if is_the_runtimes(run, session, case)? {
        attempt.failure = None;
    } else if let RuleKind::Generate(generator) = &run.rule.kind {
        if (Longer { run, session, generator, position, calls }).stops_growing(case, bytes_per_call)? {
            attempt.failure = None;
        }
    } else {
        failure.help = MAY_BE_A_LATE_TABLE.to_owned();
    }
    Ok(())
}

/// By now the runtime has what it needs, while a submission that is loaded anew takes all of its own again.
fn is_the_runtimes(run: RuleRun, session: &mut Session, case: &Case) -> Result<bool, Ungraded> {
    Ok(session.keep_for_reloading() && steps::attempt(run, session, case)?.failure.is_none())
}

/// A generated case, which can be drawn out: it goes on with the same objects and new values.
struct Longer<'a> {
    run: RuleRun<'a>,
    session: &'a Session<'a>,
    generator: &'a Generator,
    /// Among the rule's cases.
    position: usize,
    /// In one length.
    calls: usize,
}

impl Longer<'_> {
    fn stops_growing(&self, case: &Case, bytes_per_call: f64) -> Result<bool, Ungraded> {
        if self.grows_over(FEWEST_LENGTHS)? != Some(false) {
            return Ok(false);
        }
        let actions = steps::once(self.run, case)?;
        let calls = self.session.code.language.conventions().calls;
        let bytes: usize = actions.iter().map(|action| action.line(calls).len()).sum();
        let most = (MAX_STEPS / actions.len().max(1)).min(MAX_REQUEST_BYTES / bytes.max(1));
        // By then a leak of a byte a call has filled all the room that was taken, and needs more.
        let lengths = (bytes_per_call as usize).saturating_add(2).min(most);
        Ok(lengths <= FEWEST_LENGTHS || self.grows_over(lengths)? != Some(true))
    }

    /// Whether memory grows after the first of so many `lengths`. `None` if the case does not get that far.
    fn grows_over(&self, lengths: usize) -> Result<Option<bool>, Ungraded> {
        let Longer { run, generator, position, .. } = *self;
        let drawn = generator.draw_out(run.job.interface, &run.rule.name, run.context.options.seed, position, lengths);
        let Ok(Drawn { case, .. }) = drawn else { return Ok(None) };
        let plain = steps::once(run, &case)?;
        let mut actions = Vec::new();
        for at in 0..lengths {
            let length = &plain[at * plain.len() / lengths..(at + 1) * plain.len() / lengths];
            // Two at each end, as some of a runtime's tables are sized by how long ago it last collected.
            actions.extend(if at < 2 || at + 2 >= lengths { growth::with_weighings(length) } else { length.to_vec() });
        }
        let weights = self.weigh(&case, &actions, lengths)?;
        let is_complete = weights.len() == 4 * WEIGHINGS;
        Ok(is_complete.then(|| growth::judge(&weights[WEIGHINGS..], self.calls * (lengths - 1)).is_some()))
    }

    /// The answers are not judged: they were right the first time, and the reference has given none for further steps.
    fn weigh(&self, case: &Case, actions: &[Action], lengths: usize) -> Result<Vec<i64>, Ungraded> {
        let run = self.run;
        let Limits { time, memory_mb, output_kb } = run.limits;
        let limits = Limits { time: time * lengths as u32, memory_mb, output_kb: output_kb * lengths as u64 };
        let given = Given::read(run.context.problem, run.rule, case)?;
        let mut session = self.session.sibling(run.context.runner.cancel);
        // The first reply says that the code has loaded.
        let mut awaited = std::iter::once(None).chain(actions.iter().map(Some));
        let mut weights = Vec::new();
        session.run(&given.request(Task::Steps(actions), limits), &mut |reply, _| {
            if let (Some(Some(Action::Weigh)), Reply::Value(Value::Int(bytes))) = (awaited.next(), reply) {
                weights.push(bytes);
            }
            ControlFlow::Continue(())
        })?;
        session.rule_out_the_machine()?;
        Ok(weights)
    }
}
