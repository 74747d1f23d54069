//! Seeded cases. Each is made from a record of its draws, so an edited record gives another case
//! that the generators could have made. That is all that shrinking needs.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::expand::{self, Expander, Flaw, MAX_TOTAL_SIZE};
use super::{Expect, Script, Step};
use crate::call::Expr;
use crate::syntax::interface::Interface;
use crate::syntax::{Line, Node, SyntaxError};
use crate::text;
use crate::value::{Kind, MAX_SIZE, Value, arithmetic};

const FORMS: [(&str, &str); 7] = [
    ("of", "any.of(A, B, ...)"),
    ("step", "any.step(CALL, CALL, ...)"),
    ("int", "any.int(LOW, HIGH), with integers and LOW <= HIGH"),
    ("float", "any.float(LOW, HIGH), with LOW <= HIGH"),
    ("rising", "any.rising(LOW, HIGH), with 0 <= LOW <= HIGH"),
    ("list", "any.list(ITEM, MIN, MAX), with 0 <= MIN <= MAX"),
    ("text", "any.text(\"ALPHABET\", MIN, MAX), with 0 <= MIN <= MAX"),
];
/// The steps between a float generator's two bounds.
const FLOAT_STEPS: u128 = 1 << 53;

pub struct Generator {
    pub(super) setup: Vec<Line>,
    pub(super) steps: Vec<Line>,
    pub cases: usize,
    pub repeat: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Draw {
    /// The distance from the lowest choice. Too large a one counts as the highest.
    pub value: u128,
    /// For a draw that moved the clock, by how much.
    pub advance: Option<u128>,
    /// For an item of a list or a text: the position of the draw of its length, and the item's index.
    pub item_of: Option<(usize, usize)>,
}

/// A case, and the draws that made it: those of the set-up, and then those of each repeat.
#[derive(Clone)]
pub struct Drawn {
    pub script: Script,
    pub rounds: Vec<Vec<Draw>>,
}

#[derive(Clone)]
pub(super) struct Dice {
    /// Without one, draws come from `planned`, and are the lowest once that runs out.
    random: Option<ChaCha8Rng>,
    planned: Vec<Draw>,
    made: Vec<Draw>,
    item_of: Option<(usize, usize)>,
    clock: Value,
    /// When checking a rule: the choices that were passed over, so that they can be checked too.
    pub passed_over: Option<Vec<Expr>>,
}

impl Dice {
    pub fn new(random: Option<ChaCha8Rng>) -> Dice {
        Dice { random, planned: Vec::new(), made: Vec::new(), item_of: None, clock: Value::Int(0), passed_over: None }
    }

    /// From 0 to `most`. Worked out here, so that no library's next version can change a case.
    fn roll(&mut self, most: u128) -> u128 {
        let value = match &mut self.random {
            Some(random) if most < 1 << 32 => (u128::from(random.next_u64()) * (most + 1)) >> 64,
            Some(random) => {
                (u128::from(random.next_u64()) << 64 | u128::from(random.next_u64())) % most.saturating_add(1)
            }
            None => self.planned.get(self.made.len()).map_or(0, |draw| draw.value.min(most)),
        };
        self.made.push(Draw { value, advance: None, item_of: self.item_of });
        value
    }
}

impl Generator {
    /// All the cases for one seed. `label` sets a rule's cases apart from other rules'.
    pub fn draw_all(&self, interface: &Interface, label: &str, seed: u64) -> Result<Vec<Drawn>, SyntaxError> {
        let room = Cell::new(MAX_TOTAL_SIZE);
        let draw = |number: usize| {
            let random = ChaCha8Rng::from_seed(*blake3::hash(format!("{seed} {number} {label}").as_bytes()).as_bytes());
            self.make(
                interface,
                &room,
                format!("generated case {number}"),
                Some(random),
                (0..=self.repeat).map(|_| Vec::new()),
            )
        };
        (1..=self.cases).map(draw).collect()
    }

    pub fn replay(&self, interface: &Interface, name: &str, rounds: &[Vec<Draw>]) -> Result<Drawn, SyntaxError> {
        self.make(interface, &Cell::new(MAX_TOTAL_SIZE), name.to_owned(), None, rounds.iter().cloned())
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
        random: Option<ChaCha8Rng>,
        plans: impl Iterator<Item = Vec<Draw>>,
    ) -> Result<Drawn, SyntaxError> {
        let mut expander = Expander { interface, room, names: HashMap::new(), dice: Some(Dice::new(random)) };
        let (mut steps, mut rounds) = (Vec::new(), Vec::new());
        for (round, plan) in plans.enumerate() {
            expander.dice.iter_mut().for_each(|dice| dice.planned.clone_from(&plan));
            for line in if round == 0 { &self.setup } else { &self.steps } {
                let step = expander.step(line)?;
                let compared = (round > 0 && step.binds.is_none()).then_some(Expect::Reference);
                steps.push(Arc::new(Step { expect: step.expect.or(compared), ..step }));
            }
            rounds.extend(expander.dice.as_mut().map(|dice| std::mem::take(&mut dice.made)));
        }
        Ok(Drawn { script: Script { name, stdin: String::new(), steps }, rounds })
    }
}

impl Expander<'_> {
    /// `any.NAME(arguments)`.
    pub(super) fn draw(&mut self, name: &str, arguments: &[Node]) -> Result<Expr, Flaw> {
        let misused = || match FORMS.iter().find(|form| form.0 == name) {
            Some((_, form)) => Flaw::new(format!("`any.{name}` cannot take these arguments"), format!("write {form}")),
            None => Flaw::new(format!("there is no `any.{name}`"), text::suggest(name, FORMS.map(|form| form.0))),
        };
        self.dice()?;
        let value = match (name, arguments) {
            ("of" | "step", [_, ..]) => return self.choose(arguments),
            ("int", [low, high]) => {
                let (low, high) = (self.constant(low)?, self.constant(high)?);
                self.integer(&low, &high)?.ok_or_else(misused)?
            }
            ("float", [low, high]) => {
                let (low, high) = (self.constant(low)?, self.constant(high)?);
                self.float(&low, &high)?.ok_or_else(misused)?
            }
            ("rising", [low, high]) => self.rising(low, high)?.ok_or_else(misused)?,
            ("list", [item, least, most]) => {
                let values = self.several(least, most, |this| this.constant(item))?.ok_or_else(misused)?;
                // Its items have been charged for.
                return expand::items(Kind::List, values).map(Expr::Value);
            }
            ("text", [alphabet, least, most]) => {
                let Value::Str(alphabet) = self.constant(alphabet)? else { return Err(misused()) };
                let letters: Vec<char> = alphabet.chars().collect();
                let last = letters.len().checked_sub(1).ok_or_else(misused)? as u128;
                let text = self
                    .several(least, most, |this| Ok(letters[this.dice()?.roll(last) as usize]))?
                    .ok_or_else(misused)?;
                Value::Str(text.into_iter().collect())
            }
            _ => return Err(misused()),
        };
        self.charged(value).map(Expr::Value)
    }

    fn dice(&mut self) -> Result<&mut Dice, Flaw> {
        self.dice.as_mut().ok_or_else(|| {
            Flaw::new("`any` works only in a `generate` rule", "put this in that rule's `setup` or `steps`")
        })
    }

    fn choose(&mut self, choices: &[Node]) -> Result<Expr, Flaw> {
        if self.dice()?.passed_over.is_some() {
            for choice in &choices[1..] {
                let expr = self.expr(choice)?;
                self.dice()?.passed_over.iter_mut().for_each(|all| all.push(expr.clone()));
            }
        }
        let at = self.dice()?.roll(choices.len() as u128 - 1);
        self.expr(&choices[at as usize])
    }

    fn integer(&mut self, low: &Value, high: &Value) -> Result<Option<Value>, Flaw> {
        if let (&Value::Int(low), &Value::Int(high)) = (low, high) {
            let dice = self.dice()?;
            return Ok((low <= high).then(|| Value::Int(low.wrapping_add(dice.roll(high.abs_diff(low).into()) as i64))));
        }
        let Some((low, span)) = low
            .as_integer()
            .zip(high.as_integer())
            .and_then(|(low, high)| Some(low.clone()).zip((high - low).to_u128()))
        else {
            return Ok(None);
        };
        Ok(Some((low + BigInt::from(self.dice()?.roll(span))).into()))
    }

    fn float(&mut self, low: &Value, high: &Value) -> Result<Option<Value>, Flaw> {
        let Some((low, high)) =
            low.as_float().zip(high.as_float()).filter(|(low, high)| low <= high && (high - low).is_finite())
        else {
            return Ok(None);
        };
        let fraction = self.dice()?.roll(FLOAT_STEPS) as f64 / FLOAT_STEPS as f64;
        Ok(Some(Value::Float((low + (high - low) * fraction).min(high))))
    }

    fn rising(&mut self, low: &Node, high: &Node) -> Result<Option<Value>, Flaw> {
        let (low, high) = (self.constant(low)?, self.constant(high)?);
        let whole = !matches!((&low, &high), (Value::Float(_), _) | (_, Value::Float(_)));
        let advance = if whole { self.integer(&low, &high)? } else { self.float(&low, &high)? };
        let Some(advance) = advance.filter(|_| low.as_float() >= Some(0.0)) else { return Ok(None) };
        let dice = self.dice()?;
        if let Some(draw) = dice.made.last_mut() {
            draw.advance = Some(if let Value::Int(n) = advance { n.unsigned_abs().into() } else { draw.value });
        }
        dice.clock = match (&dice.clock, &advance) {
            (Value::Int(now), Value::Int(n)) if now.checked_add(*n).is_some() => Value::Int(now + n),
            (now, _) => arithmetic::apply("+", now, &advance).map_err(|error| Flaw::new(error.to_string(), ""))?,
        };
        Ok(Some(dice.clock.clone()))
    }

    fn several<T>(
        &mut self,
        least: &Node,
        most: &Node,
        mut item: impl FnMut(&mut Self) -> Result<T, Flaw>,
    ) -> Result<Option<Vec<T>>, Flaw> {
        let (Value::Int(least), Value::Int(most)) = (self.constant(least)?, self.constant(most)?) else {
            return Ok(None);
        };
        if least < 0 || most < least {
            return Ok(None);
        }
        if most.unsigned_abs() >= MAX_SIZE as u64 {
            return Err(Flaw::new(arithmetic::ArithmeticError::TooLarge.to_string(), ""));
        }
        let dice = self.dice()?;
        let (position, outer) = (dice.made.len(), dice.item_of);
        let length = least as usize + dice.roll(most.abs_diff(least).into()) as usize;
        // A check draws the least of everything, but must still see an item.
        let length = if dice.passed_over.is_some() { length.min(1).max(usize::from(most > 0)) } else { length };
        let mut items = Vec::new();
        for index in 0..length {
            self.dice()?.item_of = outer.or(Some((position, index)));
            items.push(item(self)?);
        }
        self.dice()?.item_of = outer;
        Ok(Some(items))
    }
}
