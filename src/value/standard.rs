//! Python's standard values, from the arguments that a step writes them with.

use num_bigint::{BigInt, Sign};
use num_traits::{Signed, Zero};

use super::data::{Kind, Standard, Value};

/// The arguments do not make such a value.
pub struct Malformed;

type Keywords = [(String, Value)];

impl Standard {
    /// How to write one.
    pub fn usage(self) -> &'static str {
        match self {
            Standard::Fraction => "Fraction(1, 3)",
            Standard::Decimal => "Decimal(\"1.10\")",
            Standard::Date => "date(YEAR, MONTH, DAY), with a day that exists",
            Standard::DateTime => "datetime(YEAR, MONTH, DAY, HOUR, MINUTE, SECOND), with a time that exists",
            Standard::TimeDelta => "timedelta(days=1, hours=2)",
            Standard::Complex => "complex(1, 2) or 1+2j",
            Standard::Deque => "deque([A, B])",
            Standard::Array => "array([A, B]), with rows of one length",
            Standard::Series => "Series([A, B]), Series([A, B], index=[I, J]) or Series({I: A, J: B})",
            Standard::DataFrame => {
                "DataFrame({NAME: [A, B], ...}), with columns of one length, and index=[I, J] if it matters"
            }
        }
    }

    pub fn make(self, plain: Vec<Value>, keywords: &Keywords) -> Result<Value, Malformed> {
        let names: &[&str] = match self {
            Standard::Fraction => &["numerator", "denominator"],
            Standard::Decimal => &["value"],
            Standard::Date => &["year", "month", "day"],
            Standard::DateTime => &["year", "month", "day", "hour", "minute", "second", "microsecond", "utc_offset"],
            Standard::TimeDelta => &["days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks"],
            Standard::Complex => &["real", "imag"],
            Standard::Deque | Standard::Array => &["items"],
            Standard::Series | Standard::DataFrame => &["data", "index"],
        };
        let given = in_order(names, plain, keywords)?;
        let parts = match self {
            Standard::Fraction => fraction(&given[0], &given[1]),
            Standard::Decimal => decimal(&given[0]),
            Standard::Date | Standard::DateTime => moment(given),
            Standard::TimeDelta => duration(&given),
            Standard::Complex => given.iter().map(|part| number_or_zero(part).map(Value::Float)).collect(),
            Standard::Deque => list_or_empty(&given[0]).map(|items| vec![items]),
            Standard::Array => rectangular(&given[0]).map(|rows| vec![rows]),
            Standard::Series => series(&given[0], &given[1]),
            Standard::DataFrame => table(&given[0], &given[1]),
        };
        Ok(Value::Standard(self, parts.ok_or(Malformed)?.into()))
    }
}

/// A value for each of `names`: `None` where none was given.
fn in_order(names: &[&str], mut values: Vec<Value>, keywords: &Keywords) -> Result<Vec<Value>, Malformed> {
    let by_position = values.len();
    if by_position > names.len() {
        return Err(Malformed);
    }
    values.resize(names.len(), Value::None);
    for (keyword, value) in keywords {
        let at = names.iter().position(|name| name == keyword).filter(|at| *at >= by_position).ok_or(Malformed)?;
        values[at] = value.clone();
    }
    Ok(values)
}

fn number_or_zero(value: &Value) -> Option<f64> {
    if let Value::None = value { Some(0.0) } else { value.as_float() }
}

fn fraction(numerator: &Value, denominator: &Value) -> Option<Vec<Value>> {
    let (numerator, denominator) = match (numerator, denominator) {
        (Value::Str(text), Value::None) => {
            let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
            (numerator.trim().parse().ok()?, denominator.trim().parse().ok()?)
        }
        (whole, Value::None) => (whole.as_integer()?, BigInt::from(1)),
        _ => (numerator.as_integer()?, denominator.as_integer()?),
    };
    if denominator.is_zero() {
        return None;
    }
    let (mut divisor, mut rest) = (numerator.abs(), denominator.abs());
    while !rest.is_zero() {
        (divisor, rest) = (rest.clone(), divisor % rest);
    }
    let divisor = if denominator.sign() == Sign::Minus { -divisor } else { divisor };
    Some(vec![(numerator / &divisor).into(), (denominator / divisor).into()])
}

fn decimal(value: &Value) -> Option<Vec<Value>> {
    let text = match value {
        Value::Str(text) => text.trim().to_owned(),
        _ => value.as_integer()?.to_string(),
    };
    text.parse::<f64>().ok().map(|_| vec![text.as_str().into()])
}

/// One text for all the ways to write a decimal number, as `1.10` and `11e-1` are.
pub fn canonical_decimal(text: &str) -> String {
    let text = text.to_lowercase();
    let (number, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = format!("{}{fraction}", whole.trim_start_matches(['+', '-']));
    let significant = digits.trim_end_matches('0');
    let shift = (digits.len() - significant.len()) as i64 - fraction.len() as i64;
    let sign = if whole.starts_with('-') { "-" } else { "" };
    match significant.trim_start_matches('0') {
        "" => "0".to_owned(),
        "infinity" => format!("{sign}infe0"),
        significant => format!("{sign}{significant}e{}", exponent.parse::<i64>().unwrap_or(0).saturating_add(shift)),
    }
}

fn moment(mut parts: Vec<Value>) -> Option<Vec<Value>> {
    let [Value::Int(year), Value::Int(month), ..] = parts[..] else { return None };
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + i64::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    for (part, range) in parts.iter_mut().zip([1..=9999, 1..=12, 1..=days, 0..=23, 0..=59, 0..=59, 0..=999_999]) {
        if let Value::None = part {
            *part = Value::Int(0);
        }
        if !matches!(part, Value::Int(n) if range.contains(n)) {
            return None;
        }
    }
    matches!(parts.get(7), None | Some(Value::None | Value::Int(-86_399..=86_399))).then_some(parts)
}

fn duration(given: &[Value]) -> Option<Vec<Value>> {
    const SECOND: i128 = 1_000_000;
    const DAY: i128 = 86_400 * SECOND;
    let mut total = 0i128;
    for (value, unit) in given.iter().zip([DAY, SECOND, 1, 1000, 60 * SECOND, 3600 * SECOND, 7 * DAY]) {
        let microseconds = match value {
            Value::Int(n) => i128::from(*n) * unit,
            _ => (number_or_zero(value).filter(|x| x.abs() < 1e18)? * unit as f64).round_ties_even() as i128,
        };
        total += microseconds;
    }
    let (days, rest) = (total.div_euclid(DAY), total.rem_euclid(DAY));
    (days.abs() <= 999_999_999).then(|| [days, rest / SECOND, rest % SECOND].map(|n| Value::Int(n as i64)).into())
}

fn list_or_empty(value: &Value) -> Option<Value> {
    match value {
        Value::None => Some(Value::Items(Kind::List, [].into())),
        Value::Items(Kind::List | Kind::Tuple, items) => Some(Value::Items(Kind::List, items.clone())),
        _ => None,
    }
}

/// The lengths of nested lists, going by the first of each.
pub fn shape(mut rows: &Value) -> Vec<usize> {
    let mut shape = Vec::new();
    while let Value::Items(Kind::List, items) = rows {
        shape.push(items.len());
        rows = items.first().unwrap_or(&Value::None);
    }
    shape
}

fn rectangular(value: &Value) -> Option<Value> {
    let Value::Items(Kind::List | Kind::Tuple, rows) = value else { return Some(value.clone()) };
    let rows: Vec<Value> = rows.iter().map(rectangular).collect::<Option<_>>()?;
    rows.windows(2).all(|pair| shape(&pair[0]) == shape(&pair[1])).then(|| Value::Items(Kind::List, rows.into()))
}

/// A table has one mark for what is missing, as the harness sends it.
fn cells(list: &Value) -> Option<Value> {
    let marked = |cell: &Value| if let Value::None = cell { Value::Float(f64::NAN) } else { cell.clone() };
    Some(Value::Items(Kind::List, list_or_empty(list)?.children().map(marked).collect()))
}

fn index_for(index: &Value, length: usize) -> Option<Value> {
    match index {
        Value::None => Some(Value::None),
        _ => cells(index).filter(|labels| labels.children().count() == length),
    }
}

fn series(data: &Value, index: &Value) -> Option<Vec<Value>> {
    if let (Value::Dict(pairs), Value::None) = (data, index) {
        let (labels, values): (Vec<Value>, Vec<Value>) = pairs.iter().cloned().unzip();
        return series(&Value::Items(Kind::List, values.into()), &Value::Items(Kind::List, labels.into()));
    }
    let values = cells(data)?;
    let index = index_for(index, values.children().count())?;
    Some(vec![values, index])
}

fn table(data: &Value, index: &Value) -> Option<Vec<Value>> {
    let column = |(name, list): &(Value, Value)| Some((name.clone(), cells(list)?));
    let columns: Vec<(Value, Value)> = data.pairs()?.iter().map(column).collect::<Option<_>>()?;
    let mut lengths: Vec<usize> = columns.iter().map(|(_, cells)| cells.children().count()).collect();
    lengths.dedup();
    let index = match lengths[..] {
        [] => list_or_empty(index)?,
        [length] => index_for(index, length)?,
        _ => return None,
    };
    Some(vec![Value::Dict(columns.into()), index])
}
