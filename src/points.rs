//! Scores, as exact decimals: 0.1 and 0.2 make 0.3.

use std::fmt;

use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const MOST: f64 = 1e9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(Decimal);

impl Points {
    pub const ZERO: Points = Points(Decimal::ZERO);
    pub const ONE: Points = Points(Decimal::ONE);

    /// `None` for a number that no rule could be worth.
    pub fn of(number: Decimal) -> Option<Points> {
        Some(Points(number.abs().normalize())).filter(|points| number >= Decimal::ZERO && points.as_float() <= MOST)
    }

    /// What `part` of `whole` earns, to two decimals. Rounding never makes it all of these points.
    pub fn share(self, part: usize, whole: usize) -> Points {
        let exact = (self.0 * Decimal::from(part)).checked_div(Decimal::from(whole)).unwrap_or_default();
        let nearest = exact.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
        Points(if part < whole && nearest >= self.0 { exact.trunc_with_scale(2) } else { nearest })
    }

    /// What is left after `percent` is taken off, to two decimals. With none off, it is as it was.
    #[cfg(feature = "server")]
    pub fn less(self, percent: Decimal) -> Points {
        let left = self.0 * (Decimal::ONE_HUNDRED - percent.min(Decimal::ONE_HUNDRED)) / Decimal::ONE_HUNDRED;
        let rounded = left.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
        if percent.is_zero() { self } else { Points(rounded.min(self.0)) }
    }

    /// 0 of a `whole` that is nothing.
    #[cfg(feature = "server")]
    pub fn fraction_of(self, whole: Points) -> Decimal {
        self.0.checked_div(whole.0).unwrap_or_default()
    }

    /// The nearest float, which prints as the same digits.
    pub fn as_float(self) -> f64 {
        self.to_string().parse().unwrap_or_default()
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Points>>(all: I) -> Points {
        Points(all.map(|points| points.0).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.normalize().fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0.is_integer() { out.serialize_u64(self.as_float() as u64) } else { out.serialize_f64(self.as_float()) }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Points, D::Error> {
        struct Number;
        impl de::Visitor<'_> for Number {
            type Value = Points;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a number of points from 0 to {MOST}, such as 2 or 0.5")
            }

            fn visit_f64<E: de::Error>(self, x: f64) -> Result<Points, E> {
                let exact = x.abs().to_string().parse().ok().filter(|_| (0.0..=MOST).contains(&x));
                exact.map(Points).ok_or_else(|| E::invalid_value(de::Unexpected::Float(x), &self))
            }

            fn visit_u64<E: de::Error>(self, n: u64) -> Result<Points, E> {
                self.visit_f64(n as f64)
            }
        }
        input.deserialize_f64(Number)
    }
}
