//! Tells a leak from memory that is taken only once, as at a first `import` or when a table is resized.
//!
//! One run cannot: a full container doubles in a single jump too. So a case whose memory rose in a few jumps is run
//! again. This can only clear a submission, and never fail one.

use std::iter::once;
use std::ops::ControlFlow;

use super::given::Given;
use super::grading::RuleRun;
use super::growth::{self, Jump, WEIGHINGS};
use super::steps::{self, Attempt};
use super::ungraded::Ungraded;
use crate::call::Action;
use crate::language::{Reply, Session, Task};
use crate::outcome::FailureKind;
use crate::sandbox::Limits;
use crate::spec::{Case, Drawn, Generator, RuleKind};
use crate::syntax::SyntaxError;
use crate::value::Value;

/// How many times its length a case is run for at least: enough that a container that doubles must do so twice more.
const FEWEST_LENGTHS: usize = 5;
/// A larger jump, or a further one, gets a longer run, up to the first of these limits that it meets.
const MAX_LENGTHS: usize = 16;
const MAX_STEPS: usize = 100_000;
const MAX_REQUEST_BYTES: usize = 16 << 20;
const MAY_BE_MADE_LATE: &str = "It grew in jumps, as a collection does each time that it is full. \
    If the cause is something that is made only once, such as a table, make that at the start.";

enum Finding {
    CameOnce,
    Leak,
    /// Something that is made late, or room that a leak has yet to fill. The growth stands.
    Unproven,
}

/// Drops the failure of an `attempt` at the rule's case at `position`, if that is growth which came only once.
pub fn reconsider(
    run: RuleRun,
    session: &mut Session,
    case: &Case,
    position: usize,
    attempt: &mut Attempt,
) -> Result<(), Ungraded> {
    let Some(failure) = &mut attempt.failure else { return Ok(()) };
    let FailureKind::MemoryGrows { calls, .. } = failure.kind else { return Ok(()) };
    if growth::is_gradual(&attempt.weights, calls) {
        return Ok(());
    }
    let reloaded = weigh_reloaded(run, session, case)?;
    let own = reloaded.as_ref().unwrap_or(&attempt.weights);
    let generator = match &run.rule.kind {
        RuleKind::Generate(generator) => Some(generator),
        _ => run.rule.drawn_from.as_ref(),
    };
    let finding = match (growth::judge(own, calls), generator) {
        (None, _) => Finding::CameOnce,
        (Some(FailureKind::MemoryGrows { bytes_per_call, .. }), Some(generator)) => {
            let most = most_lengths(run, case)?;
            continue_case(run, session, (generator, position), most, bytes_per_call, calls)?
        }
        _ if growth::keeps_doubling(own, calls) => Finding::Leak,
        _ => repeat_case(run, session, case, calls)?,
    };
    match finding {
        Finding::CameOnce => attempt.failure = None,
        Finding::Leak => {}
        Finding::Unproven => failure.help = MAY_BE_MADE_LATE.to_owned(),
    }
    Ok(())
}

/// The weights without the runtime's share: that has what it needs by now, while code that is loaded anew takes all of
/// its own again. `None` if the code cannot be reloaded, or does not get through the case a second time.
fn weigh_reloaded(run: RuleRun, session: &mut Session, case: &Case) -> Result<Option<Vec<i64>>, Ungraded> {
    if !session.keep_for_reloading() {
        return Ok(None);
    }
    // What it writes is not judged again, as it finds the files of the first run.
    Ok(Some(steps::attempt(run, session, case)?.weights).filter(|weights| weights.len() == WEIGHINGS))
}

/// How long a generated case may go on for, in lengths of itself.
fn most_lengths(run: RuleRun, case: &Case) -> Result<usize, Ungraded> {
    let convention = run.submission.code.language.conventions().calls;
    let actions = steps::once(run, case)?;
    let bytes: usize = actions.iter().map(|action| action.line(convention).len()).sum();
    let most = MAX_LENGTHS.min(MAX_STEPS / actions.len().max(1)).min(MAX_REQUEST_BYTES / bytes.max(1));
    Ok(most.max(FEWEST_LENGTHS))
}

/// Sees whether the generator's case at `position` grows no more as it goes on, and not for want of new values.
fn continue_case(
    run: RuleRun,
    session: &Session,
    (generator, position): (&Generator, usize),
    most: usize,
    bytes_per_call: f64,
    calls: usize,
) -> Result<Finding, Ungraded> {
    let (interface, undrawn) = (run.job.interface, |error: SyntaxError| Ungraded::Cases(error.message));
    let longer = generator.draw_out(interface, &run.rule.name, run.context.options.seed, position, most);
    let Drawn { case, rounds } = longer.map_err(undrawn)?;
    // A jump of so many bytes a call has room for a leak of one byte a call for as many more lengths.
    let lengths_to_fill = FEWEST_LENGTHS.max((bytes_per_call.ceil() + 2.0) as usize);
    let has_outlasted_room = |weights: &[i64]| weights.len() / WEIGHINGS >= lengths_to_fill;
    let is_decided = |weights: &[i64]| {
        let is_steady = has_outlasted_room(weights) && growth::later_rises(weights, calls).is_empty();
        is_steady || growth::keeps_growing(weights, calls)
    };
    let weights = weigh(run, session, &case, &steps::once(run, &case)?, most, &is_decided)?;
    // Right code may not last the whole way, as when a sum overflows, so it is judged as far as it gets.
    if weights.len() < FEWEST_LENGTHS * WEIGHINGS || growth::keeps_growing(&weights, calls) {
        return Ok(Finding::Leak);
    }
    if growth::has_fallen_back(&weights, calls) {
        return Ok(Finding::CameOnce);
    }
    // A full container that was only resized would have filled again by now, however large its items are.
    if !has_outlasted_room(&weights) && !growth::may_be_resize(&weights, growth::in_all(bytes_per_call, calls)) {
        return Ok(Finding::Unproven);
    }

    // Code that keeps every key stops growing too, once the keys run out. But with fewer of them it never jumps.
    let Some(jump) = Jump::largest(&weights, generator.repeat).filter(|_| generator.runs_out(&rounds)) else {
        return Ok(Finding::CameOnce);
    };
    let case = generator.recycle(interface, &rounds[0], &rounds[1..][jump.run_up.clone()], most).map_err(undrawn)?.case;
    let has_jumped = |weights: &[i64]| jump.has_come_again(weights);
    let weights = weigh(run, session, &case, &steps::once(run, &case)?, most, &has_jumped)?;
    Ok(if has_jumped(&weights) { Finding::CameOnce } else { Finding::Leak })
}

/// A written case cannot go on, so it is repeated with new objects. That excuses what is made once for each load, as a
/// class is for a Java lambda. It proves nothing if a global changes: a set of the arguments would get nothing new.
fn repeat_case(run: RuleRun, session: &Session, case: &Case, calls: usize) -> Result<Finding, Ungraded> {
    if !steps::culprits(run, &mut session.sibling(run.context.runner.cancel), case)?.is_empty() {
        return Ok(Finding::Unproven);
    }
    let repeated = [&steps::once(run, case)?[..]; FEWEST_LENGTHS].join(&Action::Again);
    let weights = weigh(run, session, case, &repeated, FEWEST_LENGTHS, &|_| false)?;
    let is_steady =
        weights.len() == FEWEST_LENGTHS * WEIGHINGS && growth::judge(&weights[WEIGHINGS..], calls).is_none();
    Ok(if is_steady { Finding::CameOnce } else { Finding::Unproven })
}

/// Weighs what `actions` take, which are so many `lengths` of a case, until the weights so far are `enough`.
///
/// The answers are not judged: they were right the first time, and the reference has given none for further steps.
fn weigh(
    run: RuleRun,
    session: &Session,
    case: &Case,
    actions: &[Action],
    lengths: usize,
    enough: &dyn Fn(&[i64]) -> bool,
) -> Result<Vec<i64>, Ungraded> {
    // Each length is weighed alike, as some of a runtime's tables are sized by how long ago it last collected.
    let length = |at: usize| &actions[at * actions.len() / lengths..(at + 1) * actions.len() / lengths];
    let actions: Vec<Action> =
        once(Action::Weigh).chain((0..lengths).map(length).flat_map(growth::with_weighings)).collect();
    let Limits { time, memory_mb, output_kb } = run.limits;
    let limits = Limits { time: time * lengths as u32, memory_mb, output_kb: output_kb * lengths as u64 };
    let given = Given::read(run.context.problem, run.rule, case)?;
    let mut session = session.sibling(run.context.runner.cancel);
    // The first reply says that the code has loaded.
    let mut awaited = once(None).chain(actions.iter().map(Some));
    let (mut at_start, mut weights) = (None, Vec::new());
    session.run(&given.request(Task::Steps(&actions), limits), &mut |reply, _| {
        if let (Some(Some(Action::Weigh)), Reply::Value(Value::Int(bytes))) = (awaited.next(), reply) {
            match at_start {
                None => at_start = Some(bytes),
                Some(at_start) => weights.push(bytes.saturating_sub(at_start)),
            }
        }
        if enough(&weights) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    session.rule_out_the_machine()?;
    Ok(weights)
}
