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
use crate::call::{Action, Calls};
use crate::language::{Reply, Session, Task};
use crate::outcome::FailureKind;
use crate::sandbox::Limits;
use crate::spec::{Case, DrawnOut, Generator, Rounds, RuleKind};
use crate::syntax::SyntaxError;
use crate::value::Value;

/// How many times its length a case is run for at least: enough for a container that is all leak to double twice more.
const FEWEST_LENGTHS: usize = 5;
/// It gets this many if it is short enough, and more only where that would decide it.
const USUAL_LENGTHS: usize = 16;
/// No case is continued past either of these, as all of its steps are held in memory at once.
const MAX_STEPS: usize = 500_000;
const MAX_REQUEST_BYTES: usize = 80 << 20;
/// The usual run takes no more than one of so many shares of those limits.
const SHARES: usize = 5;
const MAY_BE_MADE_LATE: &str = "It grew in jumps, as a collection does each time that it is full. \
    If the cause is something that is made or first used late, such as a table or a library, do that at the start.";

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
    let rerun = Rerun { run, session, case, calls };
    let finding = match (growth::judge(own, calls), generator) {
        (None, _) => Finding::CameOnce,
        (Some(FailureKind::MemoryGrows { bytes_per_call, .. }), Some(generator)) => {
            rerun.continued(generator, position, bytes_per_call)?
        }
        _ if growth::keeps_doubling(own, calls) => Finding::Leak,
        _ => rerun.repeated()?,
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

/// A case to be run at greater length in a new process.
struct Rerun<'a> {
    run: RuleRun<'a>,
    session: &'a Session<'a>,
    case: &'a Case,
    calls: usize,
}

impl Rerun<'_> {
    /// Sees whether the generator's case at `position` grows no more as it goes on.
    fn continued(&self, generator: &Generator, position: usize, bytes_per_call: f64) -> Result<Finding, Ungraded> {
        let Rerun { run, calls, .. } = *self;
        let most = self.most_lengths()?;
        if most < FEWEST_LENGTHS {
            return Ok(Finding::Unproven);
        }
        let lengths_done = |weights: &[i64]| weights.len() / WEIGHINGS;
        // A jump of so many bytes a call has room for a leak of one byte a call for as many more lengths.
        let room_lasts = FEWEST_LENGTHS.max((bytes_per_call.ceil() + 2.0) as usize);
        let is_decided = |weights: &[i64]| {
            let is_steady = lengths_done(weights) >= room_lasts && growth::later_rises(weights, calls).is_empty();
            is_steady || growth::keeps_growing(weights, calls)
        };
        let still_due = |weights: &[i64]| {
            let is_resize = growth::may_be_resize(weights, growth::in_all(bytes_per_call, calls));
            let due = growth::third_jump_due(weights).max((!is_resize).then_some(room_lasts));
            due.filter(|due| *due > lengths_done(weights) && !is_decided(weights))
        };
        let go_on = |lengths: usize| -> Result<(Rounds, Vec<i64>), Ungraded> {
            let (interface, seed) = (run.job.interface, run.context.options.seed);
            let longer = generator.draw_out(interface, self.convention(), &run.rule.name, seed, position, lengths);
            let DrawnOut { steps, rounds } = longer.map_err(undrawn)?;
            Ok((rounds, self.weigh(&Vec::from_iter(steps.iter().map(Action::Step)), lengths, &is_decided)?))
        };

        let usual = (most / SHARES).clamp(FEWEST_LENGTHS, USUAL_LENGTHS);
        let (mut rounds, mut weights) = go_on(usual)?;
        if let Some(due) = still_due(&weights).filter(|due| *due <= most && lengths_done(&weights) == usual) {
            (rounds, weights) = go_on(due)?;
        }

        // Right code may not last the whole way, as when a sum overflows, so it is judged as far as it gets.
        if lengths_done(&weights) < FEWEST_LENGTHS || growth::keeps_growing(&weights, calls) {
            Ok(Finding::Leak)
        } else if growth::has_fallen_back(&weights, calls) {
            Ok(Finding::CameOnce)
        } else if still_due(&weights).is_some() {
            Ok(Finding::Unproven)
        } else if generator.runs_out(&rounds) {
            self.on_fewer_keys(generator, &rounds, &weights, usual)
        } else {
            Ok(Finding::CameOnce)
        }
    }

    fn convention(&self) -> Calls {
        self.run.submission.code.language.conventions().calls
    }

    /// How long a generated case may go on for, in lengths of itself.
    fn most_lengths(&self) -> Result<usize, Ungraded> {
        let actions = steps::once(self.run, self.case)?;
        let bytes: usize = actions.iter().map(|action| action.line(self.convention()).len()).sum();
        Ok((MAX_STEPS / actions.len().max(1)).min(MAX_REQUEST_BYTES / bytes.max(1)))
    }

    /// Code that keeps every key stops growing too, once the keys run out. But with fewer of them it never jumps.
    fn on_fewer_keys(
        &self,
        generator: &Generator,
        rounds: &Rounds,
        weights: &[i64],
        lengths: usize,
    ) -> Result<Finding, Ungraded> {
        let Some(jump) = Jump::largest(weights, generator.repeat) else { return Ok(Finding::Unproven) };
        let few = &rounds[1..][jump.run_up.clone()];
        let recycled = generator.recycle(self.run.job.interface, self.convention(), &rounds[0], few, lengths);
        let steps = recycled.map_err(undrawn)?.steps;
        let has_jumped = |weights: &[i64]| jump.has_come_again(weights);
        let weights = self.weigh(&Vec::from_iter(steps.iter().map(Action::Step)), lengths, &has_jumped)?;
        Ok(if has_jumped(&weights) { Finding::CameOnce } else { Finding::Leak })
    }

    /// A written case cannot go on, so it is repeated with new objects. That excuses what is made once for each load, as
    /// a class is for a Java lambda. It proves nothing if a global changes: a set of the arguments would get nothing new.
    fn repeated(&self) -> Result<Finding, Ungraded> {
        let Rerun { run, session, case, calls } = *self;
        if !steps::culprits(run, &mut session.sibling(run.context.runner.cancel), case)?.is_empty() {
            return Ok(Finding::Unproven);
        }
        let repeated = [&steps::once(run, case)?[..]; FEWEST_LENGTHS].join(&Action::Again);
        let weights = self.weigh(&repeated, FEWEST_LENGTHS, &|_| false)?;
        let is_steady =
            weights.len() == FEWEST_LENGTHS * WEIGHINGS && growth::judge(&weights[WEIGHINGS..], calls).is_none();
        Ok(if is_steady { Finding::CameOnce } else { Finding::Unproven })
    }

    /// Weighs what `actions` take, which are so many `lengths` of a case, until the weights so far are `enough`.
    ///
    /// The answers are not judged: they were right the first time, and the reference has given none for further steps.
    /// But the run ends once far more steps raise than at first, as code that has broken down takes no more memory.
    fn weigh(&self, actions: &[Action], lengths: usize, enough: &dyn Fn(&[i64]) -> bool) -> Result<Vec<i64>, Ungraded> {
        let Rerun { run, case, calls, .. } = *self;
        // Each length is weighed alike, as some of a runtime's tables are sized by how long ago it last collected.
        let length = |at: usize| &actions[at * actions.len() / lengths..(at + 1) * actions.len() / lengths];
        let actions: Vec<Action> =
            once(Action::Weigh).chain((0..lengths).map(length).flat_map(growth::with_weighings)).collect();
        let Limits { time, memory_mb, output_kb } = run.limits;
        // A leak may slow down as it grows, and must not hold a core for long.
        let time = time * lengths.min(USUAL_LENGTHS) as u32;
        let limits = Limits { time, memory_mb, output_kb: output_kb * lengths as u64 };
        let given = Given::read(run.context.problem, run.rule, case)?;
        let mut session = self.session.sibling(run.context.runner.cancel);
        // The first reply says that the code has loaded.
        let mut awaited = once(None).chain(actions.iter().map(Some));
        let (mut at_start, mut weights) = (None, Vec::new());
        let mut errors = vec![0; lengths + 1];
        session.run(&given.request(Task::Steps(&actions), limits), &mut |reply, _| {
            if let Reply::Raised(_) = reply {
                let at = weights.len() / WEIGHINGS;
                errors[at] += 1;
                if errors[at] > 2 * errors[0] + calls / 10 {
                    return ControlFlow::Break(());
                }
            }
            let (Some(Some(Action::Weigh)), Reply::Value(Value::Int(bytes))) = (awaited.next(), reply) else {
                return ControlFlow::Continue(());
            };
            match at_start {
                None => at_start = Some(bytes),
                Some(at_start) => weights.push(bytes.saturating_sub(at_start)),
            }
            if enough(&weights) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        session.rule_out_the_machine()?;
        Ok(weights)
    }
}

fn undrawn(error: SyntaxError) -> Ungraded {
    Ungraded::Cases(error.message)
}
