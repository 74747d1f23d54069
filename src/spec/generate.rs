//! Seeded cases. Each is made from a record of its draws, so an edited record gives another case
//! that the generators could have made. That is all that shrinking needs.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use super::case::Case;
use super::content::Content;
use super::dice::{Dice, Draw};
use super::expand::{Expander, MAX_TOTAL_SIZE, StepError};
use super::names::Names;
use super::step::{Expect, Step};
use crate::call::{Calls, LoweredStep, Lowering};
use crate::interface::Interface;
use crate::syntax::{Line, SyntaxError};

/// With fewer keys than one for so many steps, nearly all have come before a case's memory is judged.
const STEPS_PER_SCARCE_KEY: usize = 25;
const MAX_KEY_PARTS: usize = 3;
/// Of a case that goes on, the draws are kept for only so many times its repeats.
const RECORDED_LENGTHS: usize = 2;

/// The draws of a case's set-up, and then those of each repeat.
pub type Rounds = Vec<Vec<Draw>>;

pub struct Generator {
    pub(super) setup: Vec<Line>,
    pub(super) steps: Vec<Line>,
    pub(super) names: Names,
    pub cases: usize,
    pub repeat: usize,
}

/// A case, and the draws that made it.
#[derive(Clone)]
pub struct Drawn {
    pub case: Case,
    pub rounds: Rounds,
}

/// A case that goes on. Only what a harness reads is kept of its steps, which take many times that room when whole.
pub struct DrawnOut {
    pub steps: Vec<LoweredStep>,
    pub rounds: Rounds,
}

impl Generator {
    /// All the cases for one seed. `label` sets a rule's cases apart from other rules'.
    pub fn draw_all(
        &self,
        interface: &Interface,
        label: &str,
        seed: u64,
    ) -> impl Iterator<Item = Result<Drawn, SyntaxError>> {
        let room = Cell::new(MAX_TOTAL_SIZE);
        (1..=self.cases).map(move |number| {
            let plans = std::iter::repeat_n(Vec::new(), self.repeat + 1);
            self.make(interface, &room, format!("generated case {number}"), dice(label, seed, number), plans)
        })
    }

    /// The case at `position` among them, going on for so many `times` its repeats.
    pub fn draw_out(
        &self,
        interface: &Interface,
        calls: Calls,
        label: &str,
        seed: u64,
        position: usize,
        times: usize,
    ) -> Result<DrawnOut, SyntaxError> {
        let plans = std::iter::repeat_n(Vec::new(), times * self.repeat + 1);
        self.make_longer(interface, calls, times, dice(label, seed, position + 1), plans)
    }

    /// Whether a case that is `drawn_out` uses up its keys as it goes: many of them come again within twice its length.
    /// That is not so with millions to choose from, nor with so few that a case has met them all at its start.
    pub fn runs_out(&self, drawn_out: &Rounds) -> bool {
        let mut times_drawn = HashMap::<Vec<u128>, usize>::new();
        for key in drawn_out.iter().skip(1).flat_map(|round| possible_keys(round)) {
            *times_drawn.entry(key).or_default() += 1;
        }
        times_drawn.values().filter(|times| **times > 1).count() > self.repeat * self.steps.len() / STEPS_PER_SCARCE_KEY
    }

    /// A case of so many `times` its repeats, made of one set-up's draws and those of a `few` repeats. It goes round
    /// these, first in their own order and then in a new one each time.
    pub fn recycle(
        &self,
        interface: &Interface,
        calls: Calls,
        setup: &[Draw],
        few: &[Vec<Draw>],
        times: usize,
    ) -> Result<DrawnOut, SyntaxError> {
        let (mut plans, mut order) = (vec![setup], dice("recycled", 0, 0));
        let mut few: Vec<&[Draw]> = few.iter().map(Vec::as_slice).collect();
        for _ in 0..times {
            plans.extend(few.iter().cycle().take(self.repeat));
            few.sort_by_cached_key(|_| order.roll(u32::MAX.into()));
        }
        self.make_longer(interface, calls, times, Dice::new(None), plans.into_iter().map(<[_]>::to_vec))
    }

    pub fn replay(&self, interface: &Interface, rounds: &[Vec<Draw>]) -> Result<Drawn, SyntaxError> {
        let name = "a generated case".to_owned();
        self.make(interface, &Cell::new(MAX_TOTAL_SIZE), name, Dice::new(None), rounds.iter().cloned())
    }

    /// Whether every answer comes from the reference.
    pub fn has_no_expectations(&self) -> bool {
        self.steps.iter().all(|line| line.expected.is_none())
    }

    /// How many of a case's rounds it takes to reach the step at `index`.
    pub fn rounds_through(&self, index: usize) -> usize {
        1 + (index + 1).saturating_sub(self.setup.len()).div_ceil(self.steps.len().max(1))
    }

    fn make(
        &self,
        interface: &Interface,
        room: &Cell<usize>,
        name: String,
        dice: Dice,
        plans: impl Iterator<Item = Vec<Draw>>,
    ) -> Result<Drawn, SyntaxError> {
        let mut steps = Vec::new();
        let rounds = self.expand(interface, room, dice, plans, |step| {
            steps.push(Arc::new(step));
            Ok(())
        })?;
        Ok(Drawn { case: Case::of_steps(name, Content::EMPTY, steps), rounds })
    }

    fn make_longer(
        &self,
        interface: &Interface,
        calls: Calls,
        times: usize,
        dice: Dice,
        plans: impl Iterator<Item = Vec<Draw>>,
    ) -> Result<DrawnOut, SyntaxError> {
        let (mut steps, mut lowering) = (Vec::new(), Lowering::new(interface, calls));
        let rounds = self.expand(interface, &Cell::new(times * MAX_TOTAL_SIZE), dice, plans, |step| {
            let operations = lowering.step(&step.expr, step.fate());
            steps.push(operations.map_err(|error| StepError::new(error.to_string(), ""))?.encode());
            Ok(())
        })?;
        Ok(DrawnOut { steps, rounds })
    }

    /// Makes a round for each of the `plans`, and gives each of its steps to `take`.
    fn expand(
        &self,
        interface: &Interface,
        room: &Cell<usize>,
        dice: Dice,
        plans: impl Iterator<Item = Vec<Draw>>,
        mut take: impl FnMut(Step) -> Result<(), StepError>,
    ) -> Result<Rounds, SyntaxError> {
        let mut expander = Expander::new(interface, &self.names, room, Some(dice));
        let mut rounds = Vec::new();
        for (round, plan) in plans.enumerate() {
            if let Some(dice) = &mut expander.dice {
                dice.planned = plan;
            }
            for line in if round == 0 { &self.setup } else { &self.steps } {
                let mut step = expander.step(line).map_err(|error| error.in_line(line))?;
                if round > 0 && step.binds.is_none() && line.expected.is_none() && step.expr.has_value() {
                    step.expect = Some(Expect::Reference);
                }
                take(step).map_err(|error| error.in_line(line))?;
            }
            let made = expander.dice.as_mut().map(|dice| std::mem::take(&mut dice.made));
            rounds.extend(made.filter(|_| round <= RECORDED_LENGTHS * self.repeat));
        }
        Ok(rounds)
    }
}

/// The draws of a `round` that a submission may take for a key: an item of a list, a whole text, a number, or a few
/// that stand side by side, as a row and a column do. The clock is left out, as it never comes round again.
fn possible_keys(round: &[Draw]) -> Vec<Vec<u128>> {
    let draws: Vec<&Draw> = round.iter().filter(|draw| draw.advance.is_none()).collect();
    let wholes = draws.chunk_by(|_, next| next.item_of.is_some());
    let wholes: Vec<Vec<u128>> = wholes.map(|whole| whole.iter().map(|draw| draw.value).collect()).collect();
    let items = draws.iter().filter(|draw| draw.item_of.is_some()).map(|draw| vec![draw.value]);
    items.chain((1..=MAX_KEY_PARTS).flat_map(|parts| wholes.windows(parts).map(<[_]>::concat))).collect()
}

fn dice(label: &str, seed: u64, number: usize) -> Dice {
    Dice::new(Some(ChaCha8Rng::from_seed(*blake3::hash(format!("{seed} {number} {label}").as_bytes()).as_bytes())))
}
