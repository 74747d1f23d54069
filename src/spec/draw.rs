//! The generators: `any.int(...)` and its kin.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::dice::Dice;
use super::expand::{self, Expander, StepError};
use crate::call::Expr;
use crate::syntax::Node;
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

impl Expander<'_> {
    /// `any.NAME(arguments)`.
    pub(super) fn draw(&mut self, name: &str, arguments: &[Node]) -> Result<Expr, StepError> {
        let misused = || match FORMS.iter().find(|form| form.0 == name) {
            Some((_, form)) => {
                StepError::new(format!("`any.{name}` cannot take these arguments"), format!("write {form}"))
            }
            None => StepError::new(format!("there is no `any.{name}`"), text::suggest(name, FORMS.map(|form| form.0))),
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

    pub(super) fn dice(&mut self) -> Result<&mut Dice, StepError> {
        self.dice.as_mut().ok_or_else(|| {
            StepError::new("`any` works only in a `generate` rule", "put this in that rule's `setup` or `steps`")
        })
    }

    fn choose(&mut self, choices: &[Node]) -> Result<Expr, StepError> {
        if self.dice()?.passed_over.is_some() {
            for choice in &choices[1..] {
                let expr = self.expr(choice)?;
                self.dice()?.passed_over.get_or_insert_default().push(expr);
            }
        }
        let at = self.dice()?.roll(choices.len() as u128 - 1);
        self.expr(&choices[at as usize])
    }

    fn integer(&mut self, low: &Value, high: &Value) -> Result<Option<Value>, StepError> {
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

    fn float(&mut self, low: &Value, high: &Value) -> Result<Option<Value>, StepError> {
        let Some((low, high)) =
            low.as_float().zip(high.as_float()).filter(|(low, high)| low <= high && (high - low).is_finite())
        else {
            return Ok(None);
        };
        let fraction = self.dice()?.roll(FLOAT_STEPS) as f64 / FLOAT_STEPS as f64;
        Ok(Some(Value::Float((low + (high - low) * fraction).min(high))))
    }

    fn rising(&mut self, low: &Node, high: &Node) -> Result<Option<Value>, StepError> {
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
            (now, _) => arithmetic::apply("+", now, &advance).map_err(|error| StepError::new(error.to_string(), ""))?,
        };
        Ok(Some(dice.clock.clone()))
    }

    fn several<T>(
        &mut self,
        least: &Node,
        most: &Node,
        mut item: impl FnMut(&mut Self) -> Result<T, StepError>,
    ) -> Result<Option<Vec<T>>, StepError> {
        let (Value::Int(least), Value::Int(most)) = (self.constant(least)?, self.constant(most)?) else {
            return Ok(None);
        };
        if least < 0 || most < least {
            return Ok(None);
        }
        if most.unsigned_abs() >= MAX_SIZE as u64 {
            return Err(StepError::new(arithmetic::ArithmeticError::TooLarge.to_string(), ""));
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
