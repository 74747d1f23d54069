//! Comparing what a program printed with what it should have.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Ignore all layout, not only line ends and trailing white space.
    pub tokens: bool,
    /// The absolute or relative distance within which a number is accepted.
    pub tolerance: Option<f64>,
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
        let (wanted, given) = (lines(expected).enumerate(), lines(actual).enumerate());
        let (w, g) = if self.tokens {
            let split = |(at, line)| tokens(line).map(move |token| (at, token));
            part(wanted.flat_map(split), given.flat_map(split), |w, g| self.same_token(w, g))
        } else {
            part(wanted, given, |w, g| self.same_line(w, g))
        }?;
        let end = |text| lines(text).count();
        Some(Mismatch { expected: w.unwrap_or_else(|| end(expected)), actual: g.unwrap_or_else(|| end(actual)) })
    }

    pub fn same_line(self, wanted: &[u8], given: &[u8]) -> bool {
        let by_token = self.tokens || self.tolerance.is_some();
        wanted == given
            || (by_token
                && part(tokens(wanted).enumerate(), tokens(given).enumerate(), |w, g| self.same_token(w, g)).is_none())
    }

    fn same_token(self, wanted: &[u8], given: &[u8]) -> bool {
        let close = || {
            let (tolerance, w, g) = (self.tolerance?, number(wanted)?, number(given)?);
            let rounding = 4.0 * f64::EPSILON * w.abs() * f64::from(tolerance > 0.0);
            Some((w - g).abs() <= tolerance * w.abs().max(1.0) + rounding)
        };
        wanted == given || close() == Some(true)
    }
}

type Piece<'a> = (usize, &'a [u8]);

/// The line numbers of the first pieces that differ; `None` for a side that had ended.
fn part<'a>(
    mut wanted: impl Iterator<Item = Piece<'a>>,
    mut given: impl Iterator<Item = Piece<'a>>,
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<(Option<usize>, Option<usize>)> {
    loop {
        match (wanted.next(), given.next()) {
            (None, None) => return None,
            (Some(w), Some(g)) if same(w.1, g.1) => {}
            (w, g) => return Some((w.map(|piece| piece.0), g.map(|piece| piece.0))),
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

// `is_ascii_whitespace` leaves out the vertical tab, which contest judges count.
fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// `inf` and `nan` are words, not numbers.
fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|x: &f64| x.is_finite())
}
