//! Tells a leak from what a process sets up only once, as at a first `import` or `printf`.
//!
//! One run cannot: a full container doubles in a single jump too. So a case whose memory rose in a few jumps is run
//! again, drawn out, and its first length does not count. This can only clear a submission, and never fail one.

use std::ops::ControlFlow;

use super::given::Given;
use super::grading::RuleRun;
use super::growth::{self, WEIGHINGS};
use super::steps::{self, Attempt};
use super::ungraded::Ungraded;
use crate::call::Action;
use crate::language::{Reply, Session, Task};
use crate::sandbox::Limits;
use crate::spec::{Case, RuleKind};
use crate::value::Value;

/// How many times its length a case is drawn out to: enough that a container that triples must do so again.
const LENGTHS: usize = 4;
/// With more, growth is steady.
const MAX_JUMPS: usize = 3;

/// Whether the growth that `first` found, in the rule's case at `position`, came only once.
pub fn clears(
    run: RuleRun,
    session: &Session,
    case: &Case,
    position: usize,
    first: &Attempt,
) -> Result<bool, Ungraded> {
    let Some(calls) = first.growing_calls() else { return Ok(false) };
    let jumps = growth::jumps(&first.weights, calls);
    if jumps.len() > MAX_JUMPS || growth::keep_doubling(&jumps) {
        return Ok(false);
    }
    let longer;
    let drawn_out = if let RuleKind::Generate(generator) = &run.rule.kind {
        longer = generator
            .draw_out(run.job.interface, &run.rule.name, run.context.options.seed, position, LENGTHS)
            .map_err(|error| Ungraded::Cases(error.message))?;
        steps::once(run, &longer.case)?
    } else {
        [&steps::once(run, case)?[..]; LENGTHS].join(&Action::Again)
    };
    // Each length is weighed alike, as some of a runtime's tables are sized by how long ago it last collected.
    let lengths = drawn_out.chunks(drawn_out.len().div_ceil(LENGTHS));
    let weights = weigh(run, session, case, &lengths.flat_map(growth::with_weighings).collect::<Vec<_>>())?;
    let is_complete = weights.len() == LENGTHS * WEIGHINGS;
    Ok(is_complete && growth::judge(&weights[WEIGHINGS..], calls).is_none())
}

/// The answers are not judged: they were right the first time, and the reference has given none for the further steps.
fn weigh(run: RuleRun, session: &Session, case: &Case, actions: &[Action]) -> Result<Vec<i64>, Ungraded> {
    let Limits { time, memory_mb, output_kb } = run.limits;
    let limits = Limits { time: time * LENGTHS as u32, memory_mb, output_kb: output_kb * LENGTHS as u64 };
    let given = Given::read(run.context.problem, run.rule, case)?;
    let mut session = session.sibling(run.context.runner.cancel);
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
