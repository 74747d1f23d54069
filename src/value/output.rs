//! Comparing what a program printed with what it should have.

use super::contest::ContestFlags;
use super::space::is_space;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Ignore all layout, not only line ends and trailing white space.
    pub tokens: bool,
    /// The absolute or relative distance within which a number is accepted.
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    /// What makes two tokens the same, in place of `tolerance` and `ignore_case`.
    pub contest: Option<ContestFlags>,
}

/// Where two outputs part: the index of the line on each side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mismatch {
    pub expected: usize,
    pub actual: usize,
}

impl Comparison {
    pub fn mismatch(self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        if expected == actual {
            return None;
        }
        if self.ignore_case {
            return Comparison { ignore_case: false, ..self }.mismatch(&lower_case(expected), &lower_case(actual));
        }
        let (wanted, given) = (lines(expected).enumerate(), lines(actual).enumerate());
        let parting = if self.tokens {
            let split = |(at, line)| tokens(line).map(move |token| (at, token));
            part(wanted.flat_map(split), given.flat_map(split), |w, g| self.same_token(w, g))
        } else {
            part(wanted, given, |w, g| self.same_line(w, g))
        }?;
        let line_or_end = |line: Option<usize>, text| line.unwrap_or_else(|| lines(text).count());
        Some(Mismatch { expected: line_or_end(parting.wanted, expected), actual: line_or_end(parting.given, actual) })
    }

    pub fn same_line(self, wanted: &[u8], given: &[u8]) -> bool {
        if self.ignore_case {
            return Comparison { ignore_case: false, ..self }.same_line(&lower_case(wanted), &lower_case(given));
        }
        let by_token = self.tokens || self.tolerance.is_some();
        wanted == given
            || (by_token
                && part(tokens(wanted).enumerate(), tokens(given).enumerate(), |w, g| self.same_token(w, g)).is_none())
    }

    /// Under a tolerance, the text around the numbers must be the same, and the numbers close.
    fn same_token(self, mut wanted: &[u8], mut given: &[u8]) -> bool {
        if let Some(flags) = self.contest {
            return flags.same_token(wanted, given);
        }
        let Some(tolerance) = self.tolerance.filter(|_| wanted != given) else { return wanted == given };
        // `2.` is a number too, as numpy prints it. But where both end so, it is the end of a sentence.
        let is_sentence_end = wanted.ends_with(b".") && given.ends_with(b".");
        if let (Some(w), Some(g), false) = (lone_number(wanted), lone_number(given), is_sentence_end) {
            return is_close(w, g, tolerance);
        }
        loop {
            let (before_wanted, before_given) = (take_text(&mut wanted), take_text(&mut given));
            match (take_number(&mut wanted), take_number(&mut given)) {
                _ if before_wanted != before_given => return false,
                // The zeros of `07:05` are part of its form.
                (Some(w), Some(g)) if w != g && integer(w).and(integer(g)).is_some() => return false,
                (Some(w), Some(g)) if is_close(w, g, tolerance) => {}
                (w, g) => return w.is_none() && g.is_none(),
            }
        }
    }
}

fn lower_case(text: &[u8]) -> Vec<u8> {
    let mut lower = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        lower.extend(chunk.valid().to_lowercase().bytes().chain(chunk.invalid().iter().copied()));
    }
    lower
}

type Piece<'a> = (usize, &'a [u8]);

/// The line numbers of the first pieces that differ; `None` for a side that had ended.
struct Parting {
    wanted: Option<usize>,
    given: Option<usize>,
}

fn part<'a>(
    mut wanted: impl Iterator<Item = Piece<'a>>,
    mut given: impl Iterator<Item = Piece<'a>>,
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Parting> {
    loop {
        match (wanted.next(), given.next()) {
            (None, None) => return None,
            (Some(w), Some(g)) if same(w.1, g.1) => {}
            (w, g) => return Some(Parting { wanted: w.map(|piece| piece.0), given: g.map(|piece| piece.0) }),
        }
    }
}

/// The lines of some output, without trailing white space or blank lines at the end.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = trim_end(text);
    text.split(|&byte| byte == b'\n').map(trim_end).filter(move |_| !text.is_empty())
}

fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(is_space).filter(|token| !token.is_empty())
}

fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1)]
}

fn lone_number(token: &[u8]) -> Option<&str> {
    str::from_utf8(token).ok().filter(|token| token.parse::<f64>().is_ok_and(f64::is_finite))
}

/// Takes what comes before the first number in `text`, or all of it.
fn take_text<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let length = (0..text.len()).find(|&at| number_length(&text[at..]) > 0).unwrap_or(text.len());
    let (taken, rest) = text.split_at(length);
    *text = rest;
    taken
}

fn take_number<'a>(text: &mut &'a [u8]) -> Option<&'a str> {
    let (number, rest) = text.split_at(number_length(text));
    *text = rest;
    str::from_utf8(number).ok().filter(|number| !number.is_empty())
}

/// The length of the number that `text` starts with, or 0. `inf` and `nan` are words, and a full stop is no point.
fn number_length(text: &[u8]) -> usize {
    let digits_from = |at: usize| text.iter().skip(at).take_while(|byte| byte.is_ascii_digit()).count();
    let sign_at = |at: usize| usize::from(matches!(text.get(at), Some(b'+' | b'-')));
    let mut end = sign_at(0) + digits_from(sign_at(0));
    // With more than one point it is a date or an address, which is no float and so must be the same text.
    while text.get(end) == Some(&b'.') && digits_from(end + 1) > 0 {
        end += 1 + digits_from(end + 1);
    }
    if end == sign_at(0) {
        return 0;
    }
    let exponent = end + 1 + sign_at(end + 1);
    if matches!(text.get(end), Some(b'e' | b'E')) && digits_from(exponent) > 0 {
        end = exponent + digits_from(exponent);
    }
    end
}

fn is_close(wanted: &str, given: &str, tolerance: f64) -> bool {
    if wanted == given {
        return true;
    }
    if let (Some(w), Some(g)) = (integer(wanted), integer(given)) {
        return w == g;
    }
    let (Ok(w), Ok(g)) = (wanted.parse::<f64>(), given.parse::<f64>()) else { return false };
    let rounding = if tolerance > 0.0 { 4.0 * f64::EPSILON * w.abs() } else { 0.0 };
    w.is_finite() && (w - g).abs() <= tolerance * w.abs().max(1.0) + rounding
}

/// Whether a whole number is below zero, and its digits without padding, however many there are.
fn integer(number: &str) -> Option<(bool, &str)> {
    let digits = number.trim_start_matches(['+', '-']).trim_start_matches('0');
    let is_whole = number.bytes().skip(1).all(|byte| byte.is_ascii_digit()) && !number.starts_with('.');
    is_whole.then_some((number.starts_with('-') && !digits.is_empty(), digits))
}
