//! Comparing output as the default validator of the ICPC problem package format does.

use super::space::is_space;

/// That validator's flags.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContestFlags {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

#[derive(Debug, thiserror::Error)]
pub enum FlagError {
    #[error("`{0}` is not a flag of the default validator")]
    Unknown(String),
    #[error("`{0}` must be followed by a number, 0 or more")]
    NoTolerance(String),
}

/// The first run of white space that is not the answer's.
#[derive(Debug, PartialEq)]
pub struct Spacing<'a> {
    /// The index of the line on which it starts.
    pub line: usize,
    pub expected: &'a [u8],
    pub actual: &'a [u8],
}

impl ContestFlags {
    pub const NAMES: [&str; 5] = [
        "case_sensitive",
        "space_change_sensitive",
        "float_tolerance",
        "float_absolute_tolerance",
        "float_relative_tolerance",
    ];

    /// Of two flags that set the same tolerance, the later holds.
    pub fn parse(words: &[String]) -> Result<ContestFlags, FlagError> {
        let (mut flags, mut words) = (ContestFlags::default(), words.iter());
        while let Some(word) = words.next() {
            let mut tolerance = || {
                let given = words.next().and_then(|next| number(next.as_bytes()));
                given.filter(|tolerance| *tolerance >= 0.0).ok_or_else(|| FlagError::NoTolerance(word.clone()))
            };
            match word.as_str() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_absolute_tolerance" => flags.absolute_tolerance = Some(tolerance()?),
                "float_relative_tolerance" => flags.relative_tolerance = Some(tolerance()?),
                "float_tolerance" => {
                    flags.absolute_tolerance = Some(tolerance()?);
                    flags.relative_tolerance = flags.absolute_tolerance;
                }
                _ => return Err(FlagError::Unknown(word.clone())),
            }
        }
        Ok(flags)
    }

    pub fn same_token(self, wanted: &[u8], given: &[u8]) -> bool {
        if wanted == given {
            return true;
        }
        let has_tolerance = self.absolute_tolerance.is_some() || self.relative_tolerance.is_some();
        if has_tolerance && let Some(wanted) = number(wanted) {
            let Some(distance) = number(given).map(|given| (given - wanted).abs()) else { return false };
            return self.absolute_tolerance.is_some_and(|most| distance <= most)
                || self.relative_tolerance.is_some_and(|most| distance <= most * wanted.abs());
        }
        !self.case_sensitive && wanted.eq_ignore_ascii_case(given)
    }

    /// For two outputs whose tokens agree.
    pub fn wrong_spacing<'a>(self, mut expected: &'a [u8], mut actual: &'a [u8]) -> Option<Spacing<'a>> {
        let mut line = 0;
        while self.space_change_sensitive && !(expected.is_empty() && actual.is_empty()) {
            let (wanted, given) = (take(&mut expected, is_space), take(&mut actual, is_space));
            if wanted != given {
                return Some(Spacing { line, expected: wanted, actual: given });
            }
            line += wanted.iter().filter(|byte| **byte == b'\n').count();
            take(&mut expected, |byte| !is_space(byte));
            take(&mut actual, |byte| !is_space(byte));
        }
        None
    }
}

fn take<'a>(text: &mut &'a [u8], belongs: fn(&u8) -> bool) -> &'a [u8] {
    let (taken, rest) = text.split_at(text.iter().take_while(|byte| belongs(byte)).count());
    *text = rest;
    taken
}

/// Rust's grammar for a float is the format's, but for `inf` and `nan`.
fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
