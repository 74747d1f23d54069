//! Cuts a failing generated case down to the few calls that show the mistake.
//!
//! It edits the case's draws and generates it again, so every case tried is one that the generators
//! could have made, but for having fewer repeats. The effort is counted in work and not in time, so
//! that the result is the same on every machine.

use std::time::{Duration, Instant};

use super::Trial;
use super::script::{self, Found};
use crate::language::Session;
use crate::outcome::Verdict;
use crate::spec::{Case, Draw, Generator, Script};

type Rounds = Vec<Vec<Draw>>;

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

/// Returns `found` itself unless a smaller case fails in the same way.
pub fn shrink(trial: &mut Trial, session: &mut Session, generator: &Generator, position: usize, found: Found) -> Found {
    if !matches!(found.verdict, Verdict::WrongAnswer | Verdict::Error) {
        return found;
    }
    let (judge, index, limits, slowest) = (trial.judge, trial.index, trial.limits, trial.slowest);
    let (Ok(draws), cases) = (judge.reference.finish(index), judge.reference.cases(index)) else { return found };
    trial.limits.time = limits.time.min((slowest * 4).max(PATIENCE / 8));
    let effort = (30 * found.step).clamp(EFFORT, 6 * EFFORT);
    let mut shrinker = Shrinker {
        trial,
        session,
        reference: None,
        generator,
        verdict: found.verdict,
        effort,
        deadline: Instant::now() + PATIENCE,
    };
    let mut starts = vec![draws[position][..generator.rounds_through(found.step)].to_vec()];
    for (rounds, case) in draws.iter().zip(cases).skip(position + 1) {
        if let (Case::Script(script), true) =
            (case, shrinker.effort > effort * 2 / 3 && starts.iter().all(|start| start.len() > SHORT_ENOUGH))
        {
            let length = (0..script.steps.len()).take_while(|&step| generator.rounds_through(step) <= GLANCE).count();
            let opening = Script { steps: script.steps[..length].to_vec(), name: String::new(), stdin: String::new() };
            starts.extend(shrinker.failing_rounds(&opening).map(|length| rounds[..length].to_vec()));
        }
    }
    starts.sort_by_key(|rounds| size(rounds));
    let mut best: Option<Rounds> = None;
    for start in starts.into_iter().take(3) {
        if best.as_ref().is_none_or(|best| best.len() > SHORT_ENOUGH) {
            best = best.into_iter().chain([shrinker.reduce(start)]).min_by_key(|rounds| size(rounds));
        }
    }
    let smallest =
        best.and_then(|rounds| judge.reference.replay(&mut shrinker.reference, index, generator, rounds).ok());
    let confirmed = smallest.and_then(|drawn| script::judge(trial, session, &drawn.script).ok().flatten());
    (trial.limits, trial.slowest) = (limits, slowest);
    confirmed.filter(|smaller| smaller.verdict == found.verdict).unwrap_or(found)
}

fn size(rounds: &[Vec<Draw>]) -> (usize, usize, u128) {
    (
        rounds.len(),
        rounds.iter().flatten().count(),
        rounds.iter().flatten().fold(0, |sum: u128, draw| sum.saturating_add(draw.value)),
    )
}

struct Shrinker<'s, 't, 'a, 'c> {
    trial: &'s mut Trial<'t, 'a>,
    session: &'s mut Session<'c>,
    reference: Option<Box<Session<'t>>>,
    generator: &'s Generator,
    verdict: Verdict,
    effort: usize,
    deadline: Instant,
}

impl Shrinker<'_, '_, '_, '_> {
    /// How many rounds `script` takes to fail in the same way, if it does.
    fn failing_rounds(&mut self, script: &Script) -> Option<usize> {
        let attempt = script::attempt(self.trial, self.session, script).ok()?;
        let cost = script.steps.len() + if attempt.reused_process { COST_OF_A_TRY } else { COST_OF_A_PROCESS };
        let hung = attempt.found.as_ref().is_some_and(|found| found.verdict == Verdict::TimeLimit);
        self.effort = if hung || Instant::now() > self.deadline { 0 } else { self.effort.saturating_sub(cost) };
        attempt
            .found
            .filter(|found| found.verdict == self.verdict)
            .map(|found| self.generator.rounds_through(found.step))
    }

    /// Makes `candidate` the `best` if it is smaller and still fails.
    fn improves(&mut self, best: &mut Rounds, candidate: Rounds) -> bool {
        if self.effort == 0 || candidate == *best {
            return false;
        }
        let judge = self.trial.judge;
        let Ok(mut drawn) = judge.reference.replay(&mut self.reference, self.trial.index, self.generator, candidate)
        else {
            self.effort = 0;
            return false;
        };
        let Some(length) = self.failing_rounds(&drawn.script) else { return false };
        drawn.rounds.truncate(length);
        let smaller = size(&drawn.rounds) < size(best);
        if smaller {
            *best = drawn.rounds;
        }
        smaller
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
                start += if self.improves(best, candidate) { 0 } else { length };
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
