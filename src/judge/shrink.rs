//! Cuts a failing generated case down to the few calls that show the mistake.
//!
//! It edits the case's draws and generates it again, so every case tried is one that the generators
//! could have made, but for having fewer repeats. The effort is counted in work and not in time, so
//! that the result is the same on every machine.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::answer_key::AnswerKey;
use super::grading::RuleRun;
use super::reference::Reference;
use super::steps::{self, Attempt};
use crate::language::Session;
use crate::outcome::Verdict;
use crate::spec::{Case, Content, Draw, Drawn, Generator, Rounds};

/// In steps run, or their equivalent.
const EFFORT: usize = 9000;
const COST_OF_A_TRY: usize = 30;
const COST_OF_A_PROCESS: usize = 300;
/// A backstop for code that is very slow, or that hangs on a case other than the one that it failed.
const PATIENCE: Duration = Duration::from_secs(2);
/// The set-up and two repeats: short enough to stop looking for another case to start from.
const SHORT_ENOUGH: usize = 3;
/// Of the cases after the first to fail, only this many rounds are tried.
const GLANCE: usize = 10;

/// A smaller case that fails in the same way as `failed`, the attempt at the case at `position`, did.
pub fn shrink(
    mut run: RuleRun,
    session: &mut Session,
    generator: &Generator,
    position: usize,
    failed: &Attempt,
) -> Option<(Arc<Drawn>, Attempt)> {
    let verdict = failed.verdict();
    if !matches!(verdict, Verdict::WrongAnswer | Verdict::Error) {
        return None;
    }
    let (key, reference) = run.context.answers().ok()?;
    let cases = key.all(&reference, run.index).ok()?;
    run.limits.time = run.limits.time.min((failed.time * 4).max(PATIENCE / 8));
    let mut shrinker = Shrinker {
        run,
        session,
        key,
        reference,
        reference_session: None,
        generator,
        verdict,
        effort: (30 * failed.step).clamp(EFFORT, 6 * EFFORT),
        deadline: Instant::now() + PATIENCE,
    };
    let first = cases[position].rounds[..generator.rounds_through(failed.step)].to_vec();
    let mut best: Option<Rounds> = None;
    for start in shrinker.starts(first, &cases[position + 1..]).into_iter().take(3) {
        if best.as_ref().is_some_and(|best| best.len() <= SHORT_ENOUGH) {
            break;
        }
        let reduced = shrinker.reduce(start);
        if best.as_ref().is_none_or(|best| size(&reduced) < size(best)) {
            best = Some(reduced);
        }
    }
    let smallest = shrinker.replay(best?)?;
    let attempt = steps::attempt(run, shrinker.session, &smallest.case).ok()?;
    (attempt.verdict() == verdict).then_some((smallest, attempt))
}

fn size(rounds: &[Vec<Draw>]) -> (usize, usize, u128) {
    (
        rounds.len(),
        rounds.iter().flatten().count(),
        rounds.iter().flatten().fold(0, |sum: u128, draw| sum.saturating_add(draw.value)),
    )
}

struct Shrinker<'s, 'c> {
    run: RuleRun<'s>,
    session: &'s mut Session<'c>,
    key: &'s AnswerKey,
    reference: Reference<'s>,
    reference_session: Option<Box<Session<'s>>>,
    generator: &'s Generator,
    verdict: Verdict,
    effort: usize,
    deadline: Instant,
}

impl Shrinker<'_, '_> {
    /// `first`, and the openings of those `later` cases that fail as soon, the smallest first.
    fn starts(&mut self, first: Rounds, later: &[Arc<Drawn>]) -> Vec<Rounds> {
        let (mut starts, reserve) = (vec![first], self.effort * 2 / 3);
        for drawn in later {
            if self.effort <= reserve || starts.iter().any(|start| start.len() <= SHORT_ENOUGH) {
                break;
            }
            let steps = drawn.case.steps();
            let length = (0..steps.len()).take_while(|&step| self.generator.rounds_through(step) <= GLANCE).count();
            let opening = Case::of_steps(String::new(), Content::EMPTY, steps[..length].to_vec());
            if let Some(length) = self.failing_rounds(&opening) {
                starts.push(drawn.rounds[..length].to_vec());
            }
        }
        starts.sort_by_key(|rounds| size(rounds));
        starts
    }

    fn replay(&mut self, rounds: Rounds) -> Option<Arc<Drawn>> {
        self.key.replay(&self.reference, &mut self.reference_session, (self.run.index, self.generator), rounds).ok()
    }

    /// How many rounds `case` takes to fail in the same way, if it does.
    fn failing_rounds(&mut self, case: &Case) -> Option<usize> {
        let attempt = steps::attempt(self.run, self.session, case).ok();
        let Some(attempt) = attempt.filter(|attempt| attempt.verdict() != Verdict::TimeLimit) else {
            self.effort = 0;
            return None;
        };
        let cost = case.steps().len() + if attempt.reused_process { COST_OF_A_TRY } else { COST_OF_A_PROCESS };
        self.effort = if Instant::now() > self.deadline { 0 } else { self.effort.saturating_sub(cost) };
        (attempt.verdict() == self.verdict).then(|| self.generator.rounds_through(attempt.step))
    }

    /// Makes `candidate` the `best` if it is smaller and still fails.
    fn improves(&mut self, best: &mut Rounds, candidate: Rounds) -> bool {
        if self.effort == 0 || candidate == *best {
            return false;
        }
        let Some(drawn) = self.replay(candidate) else {
            self.effort = 0;
            return false;
        };
        let Some(length) = self.failing_rounds(&drawn.case) else { return false };
        let rounds = &drawn.rounds[..length.min(drawn.rounds.len())];
        let is_smaller = size(rounds) < size(best);
        if is_smaller {
            *best = rounds.to_vec();
        }
        is_smaller
    }

    fn reduce(&mut self, mut best: Rounds) -> Rounds {
        loop {
            let before = size(&best);
            self.drop_rounds(&mut best);
            // The same choice in every round, such as one user throughout, cannot be changed a round at a time.
            for at in 0..best.last().map_or(0, Vec::len).min(8) {
                let mut candidate = best.clone();
                candidate.iter_mut().skip(1).filter_map(|round| round.get_mut(at)).for_each(|draw| draw.value = 0);
                self.improves(&mut best, candidate);
            }
            self.drop_rounds(&mut best);
            self.drop_items(&mut best);
            self.lower_draws(&mut best);
            if size(&best) == before || self.effort == 0 {
                return best;
            }
        }
    }

    /// Drops runs of rounds, halving their length. The last round is the one that fails, so it stays.
    fn drop_rounds(&mut self, best: &mut Rounds) {
        let mut length = best.len().saturating_sub(2);
        while length > 0 && self.effort > 0 {
            let mut start = 1;
            while start + length < best.len() && self.effort > 0 {
                let mut candidate = best.clone();
                let elapsed = candidate
                    .drain(start..start + length)
                    .flatten()
                    .filter_map(|draw| draw.advance)
                    .fold(0, u128::saturating_add);
                // The time that passed goes to the next call, as far as its generator allows.
                if let Some(next) =
                    candidate[start..].iter_mut().flatten().find(|draw| draw.advance.is_some()).filter(|_| start > 1)
                {
                    next.value = next.value.saturating_add(elapsed);
                }
                if !self.improves(best, candidate) {
                    start += length;
                }
            }
            length /= 2;
        }
    }

    /// Drops items from the drawn lists and texts.
    fn drop_items(&mut self, best: &mut Rounds) {
        for round in (0..best.len()).rev() {
            let mut items: Vec<(usize, usize)> =
                best.get(round).into_iter().flatten().filter_map(|draw| draw.item_of).collect();
            items.dedup();
            // Of a long list, halving its length is the better start, and that is a draw like any other.
            for item @ (length, _) in items.into_iter().rev().take(32) {
                let mut candidate = best.clone();
                if let Some(draws) =
                    candidate.get_mut(round).filter(|draws| draws.get(length).is_some_and(|draw| draw.value > 0))
                {
                    draws[length].value -= 1;
                    draws.retain(|draw| draw.item_of != Some(item));
                    self.improves(best, candidate);
                }
            }
        }
    }

    fn lower_draws(&mut self, best: &mut Rounds) {
        let places: Vec<(usize, usize)> =
            best.iter().enumerate().flat_map(|(round, draws)| (0..draws.len()).map(move |at| (round, at))).collect();
        for (round, at) in places {
            while let Some(&Draw { value: value @ 1.., .. }) =
                best.get(round).and_then(|draws| draws.get(at)).filter(|_| self.effort > 0)
            {
                let mut lower = vec![0, value / 2, value - 1];
                lower.dedup();
                let lowered = lower.into_iter().take(if value < 16 { 3 } else { 2 }).any(|lower| {
                    let mut candidate = best.clone();
                    candidate[round][at].value = lower;
                    self.improves(best, candidate)
                });
                if !lowered {
                    break;
                }
            }
        }
    }
}
