//! Reads single cells: numbers, ids, marks and titles.

use rust_decimal::Decimal;
use unicode_normalization::UnicodeNormalization;

use crate::text::{self, is_digits};

/// What is in a grade's cell before we come to it.
#[derive(PartialEq)]
pub enum Entered {
    None,
    Excused,
    /// Canvas's sign that the work was not set for this student.
    NotAssigned,
    Points(Decimal),
    /// A letter grade, a percentage or a remark.
    Other,
}

impl Entered {
    pub fn read(cell: &str) -> Entered {
        match cell.to_lowercase().as_str() {
            "" | "-" | "–" | "—" => Entered::None,
            "ex" | "excused" => Entered::Excused,
            "n/a" => Entered::NotAssigned,
            _ => number(cell).map_or(Entered::Other, Entered::Points),
        }
    }
}

/// As Canvas reads one, the last `.` or `,` is the decimal point.
pub fn number(cell: &str) -> Option<Decimal> {
    let cell = plain(cell);
    if cell.contains(['e', 'E']) {
        return Decimal::from_scientific(&cell.replace(',', ".")).ok();
    }
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((&cell, "0"));
    let whole: String = whole.chars().filter(|c| !is_digit_separator(*c)).collect();
    Decimal::from_str_exact(&format!("{whole}.{fraction}")).ok().filter(|_| cell.contains(|c: char| c.is_ascii_digit()))
}

/// With ordinary digits, brackets and spaces in place of wide ones.
pub fn plain(cell: &str) -> String {
    cell.nfkc().collect()
}

fn is_digit_separator(c: char) -> bool {
    matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace()
}

/// Whether it is like `1,000`, which a spreadsheet writes for a thousand and Canvas reads as one.
pub fn may_be_thousands(cell: &str) -> bool {
    cell.split_once(['.', ',']).is_some_and(|(whole, rest)| {
        is_digits(whole) && whole.len() <= 3 && !whole.starts_with('0') && is_digits(rest) && rest.len() == 3
    })
}

pub fn has_decimal_comma(cell: &str) -> bool {
    cell.rsplit_once(',').is_some_and(|(_, fraction)| is_digits(fraction))
        && !may_be_thousands(cell)
        && number(cell).is_some()
}

/// `4411` from `4411` and from what a spreadsheet makes of it, such as `4411.0`, `04411` or `4,411`.
pub fn whole_number(cell: &str) -> Option<String> {
    let cell = plain(cell);
    let cell = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(&cell);
    let groups: Vec<&str> = cell.trim_start_matches('\'').split(is_digit_separator).collect();
    let is_whole = groups.iter().all(|group| is_digits(group)) && groups[1..].iter().all(|group| group.len() == 3);
    let digits = groups.concat();
    is_whole.then(|| format!("{:0>1}", digits.trim_start_matches('0')))
}

/// The word and the number of Moodle's `Participant 4411`, in any language.
pub fn participant(cell: &str) -> Option<(&str, String)> {
    let (word, number) = cell.split_at(cell.find(char::is_numeric)?);
    word.contains(char::is_alphabetic).then_some((word.trim(), whole_number(number)?))
}

/// A date with its year and its time of day, or the dash that stands for never.
pub fn is_moodles_time(cell: &str) -> bool {
    let numbers: Vec<&str> = cell.split(|c: char| !c.is_numeric()).filter(|number| !number.is_empty()).collect();
    cell == "-" || (matches!(numbers.len(), 4..=6) && numbers.iter().any(|number| number.chars().count() == 4))
}

pub fn folded(text: &str) -> String {
    text::folded_chars(text).collect()
}

/// Give or take case, spaces and punctuation.
pub fn is_one_of(cell: &str, words: &[&str]) -> bool {
    let cell = folded(cell);
    words.iter().any(|word| text::folded_chars(word).eq(cell.chars()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_as_any_spreadsheet_writes_it() {
        for cell in ["1020.5", "1.020,50", "1,020.50", "1.0205E+03", "１０２０．５"] {
            assert_eq!(number(cell), Some(Decimal::new(10205, 1)), "{cell}");
        }
        for cell in ["", "-", ".", "E", "Yes", "85%", "1e999"] {
            assert_eq!(number(cell), None, "{cell}");
        }
    }

    #[test]
    fn an_id_is_read_whole_or_not_at_all() {
        for cell in ["4411", "4411.0", "4,411", "4.411,00", "04411", "4\u{a0}411"] {
            assert_eq!(whole_number(cell).as_deref(), Some("4411"), "{cell}");
        }
        for cell in ["4.41E+03", "44.11", "", "x4411"] {
            assert_eq!(whole_number(cell), None, "{cell}");
        }
    }
}
