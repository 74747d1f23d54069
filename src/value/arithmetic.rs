//! Python's arithmetic, for the literals in a problem file.

use num_bigint::{BigInt, Sign};
use num_traits::{ToPrimitive, Zero};

use super::{Kind, MAX_SIZE, Standard, Value};

const MAX_BITS: u64 = 1_000_000;

#[derive(Debug, thiserror::Error)]
pub enum ArithmeticError {
    #[error("`{0}` does not work on {1} and {2}")]
    Types(&'static str, String, String),
    #[error("this divides by zero")]
    DivisionByZero,
    #[error("this value is too large: the limit is {MAX_SIZE} items, 16 MB of text or {MAX_BITS} bits")]
    TooLarge,
}

pub fn apply(operator: &'static str, left: &Value, right: &Value) -> Result<Value, ArithmeticError> {
    let mismatch = || ArithmeticError::Types(operator, left.type_name().to_owned(), right.type_name().to_owned());
    if let (Some(a), Some(b)) = (left.as_float(), right.as_float()) {
        if matches!(operator, "/" | "//" | "%") && b == 0.0 {
            return Err(ArithmeticError::DivisionByZero);
        }
        return match (left.as_integer(), right.as_integer()) {
            (Some(a), Some(n)) if operator != "/" && !(operator == "**" && b < 0.0) => integers(operator, a, n),
            _ => floats(operator, a, b).map(Value::Float).ok_or_else(mismatch),
        };
    }
    if let (Some(a), Some(b), "+" | "-") = (as_complex(left), as_complex(right), operator) {
        let parts = a.into_iter().zip(b).filter_map(|(a, b)| floats(operator, a, b)).map(Value::Float);
        return Ok(Value::Standard(Standard::Complex, parts.collect()));
    }
    match (operator, left, right) {
        ("+", ..) if left.size() + right.size() > MAX_SIZE => Err(ArithmeticError::TooLarge),
        ("+", Value::Str(a), Value::Str(b)) => Ok(Value::Str([&**a, b].concat().into())),
        ("+", Value::Bytes(a), Value::Bytes(b)) => Ok(Value::Bytes([&**a, b].concat().into())),
        ("+", Value::Items(k, a), Value::Items(kind, b)) if k == kind && *k != Kind::Set => {
            Ok(Value::Items(*kind, [&**a, b].concat().into()))
        }
        ("*", Value::Int(times), value) | ("*", value, Value::Int(times)) => {
            let times = usize::try_from(*times).unwrap_or(0);
            let bounded = |bytes: usize| match bytes.saturating_mul(times) {
                0 => Ok(0),
                total if total / 8 < MAX_SIZE => Ok(times),
                _ => Err(ArithmeticError::TooLarge),
            };
            match value {
                Value::Str(text) => Ok(Value::Str(text.repeat(bounded(text.len())?).into())),
                Value::Bytes(bytes) => Ok(Value::Bytes(bytes.repeat(bounded(bytes.len())?).into())),
                Value::Items(kind, items) if *kind != Kind::Set => {
                    let length = items.len() * bounded((value.size() - 1) * 8)?;
                    Ok(Value::Items(*kind, items.iter().cycle().take(length).cloned().collect()))
                }
                _ => Err(mismatch()),
            }
        }
        ("*", Value::Big(_), _) | ("*", _, Value::Big(_)) => Err(ArithmeticError::TooLarge),
        _ => Err(mismatch()),
    }
}

/// Adding and subtracting are all that it takes to write one.
fn as_complex(value: &Value) -> Option<[f64; 2]> {
    match value {
        Value::Standard(Standard::Complex, parts) => Some([parts.first()?.as_float()?, parts.get(1)?.as_float()?]),
        _ => Some([value.as_float()?, 0.0]),
    }
}

fn integers(operator: &str, a: BigInt, b: BigInt) -> Result<Value, ArithmeticError> {
    let result = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "**" | "<<" | ">>" => {
            let n = b.to_u32().ok_or(ArithmeticError::TooLarge)?;
            let least_bits = if operator == "**" { a.bits().saturating_sub(1) * u64::from(n) } else { n.into() };
            match operator {
                _ if least_bits > MAX_BITS => return Err(ArithmeticError::TooLarge),
                "**" => a.pow(n),
                "<<" => a << n,
                _ => a >> n,
            }
        }
        _ => {
            // Python rounds the quotient down; Rust rounds it toward zero.
            let mut remainder = &a % &b;
            if !remainder.is_zero() && (remainder.sign() == Sign::Minus) != (b.sign() == Sign::Minus) {
                remainder += &b;
            }
            if operator == "%" { remainder } else { (a - remainder) / b }
        }
    };
    if result.bits() > MAX_BITS { Err(ArithmeticError::TooLarge) } else { Ok(result.into()) }
}

fn floats(operator: &str, a: f64, b: f64) -> Option<f64> {
    let remainder = || if a % b != 0.0 && (a % b < 0.0) != (b < 0.0) { a % b + b } else { a % b };
    Some(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "//" => ((a - remainder()) / b).round(),
        "%" => remainder(),
        "**" => a.powf(b),
        _ => return None,
    })
}
