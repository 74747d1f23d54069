//! Times as staff write them, and deadlines.

use jiff::civil::{DateTime, Time};
use jiff::fmt::temporal::{Pieces, PiecesOffset};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp};

const MINUTE: SignedDuration = SignedDuration::from_mins(1);
const DAY_SECONDS: i64 = 24 * 60 * 60;
/// Far from the ends of what a [`Timestamp`] holds, so that no sum of these can pass them.
const YEARS: std::ops::RangeInclusive<i16> = 1970..=2999;

/// The last minute in which work is in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deadline(Timestamp);

#[derive(Debug, thiserror::Error)]
pub enum TimeError {
    #[error("this is not a date and time")]
    Unreadable,
    #[error("this time has no offset, and the course has no time zone")]
    NoZone,
    #[error("this time comes twice, as the clocks go back")]
    Twice(Offset, Offset),
    #[error("this time never comes, as the clocks go forward")]
    Skipped,
    #[error("this could be two times, or a time in another zone")]
    Span,
}

impl TimeError {
    pub fn help(&self) -> String {
        let written = |offset: &Offset| {
            Timestamp::UNIX_EPOCH.to_zoned_datetime(offset.to_time_zone()).strftime("%:z").to_string()
        };
        match self {
            TimeError::Unreadable => "write it as 2027-02-08 23:59, with a 24-hour clock".to_owned(),
            TimeError::NoZone => {
                "add `time_zone: Europe/Berlin` to course.yaml, or an offset, as in 23:59+01:00".to_owned()
            }
            TimeError::Twice(first, second) => {
                format!("end it with {} for the first, or {} for the second", written(first), written(second))
            }
            TimeError::Span => "give one time, with seconds if an offset follows it".to_owned(),
            TimeError::Skipped => "choose an earlier or a later one".to_owned(),
        }
    }
}

/// A date alone means its first moment.
pub fn opening(text: &str, zone: Option<&TimeZone>) -> Result<Timestamp, TimeError> {
    parse(text, zone, Time::midnight())
}

fn parse(text: &str, course_zone: Option<&TimeZone>, usual_time: Time) -> Result<Timestamp, TimeError> {
    let text = tidied(text);
    let pieces = Pieces::parse(&text).ok().filter(|pieces| YEARS.contains(&pieces.date().year()));
    let pieces = pieces.ok_or(TimeError::Unreadable)?;
    // `09:00-11:00` is more likely two hours than an offset.
    let is_like_a_span = text.split_once(' ').is_some_and(|(_, time)| time.len() == 11 && time.find('-') == Some(5));
    let written = pieces.date().to_datetime(pieces.time().unwrap_or(usual_time));
    let own_zone = pieces.to_time_zone().map_err(|_| TimeError::Unreadable)?;
    let offset =
        match (pieces.offset().as_ref().map(PiecesOffset::to_numeric_offset), own_zone.as_ref().or(course_zone)) {
            (Some(offset), Some(zone)) if is_like_a_span && !has_offset(zone, written, offset) => {
                return Err(TimeError::Span);
            }
            (Some(offset), _) => offset,
            (None, None) => return Err(TimeError::NoZone),
            (None, Some(zone)) => match zone.to_ambiguous_timestamp(written).offset() {
                AmbiguousOffset::Unambiguous { offset } => offset,
                AmbiguousOffset::Fold { before, after } => return Err(TimeError::Twice(before, after)),
                AmbiguousOffset::Gap { .. } => return Err(TimeError::Skipped),
            },
        };
    offset.to_timestamp(written).map_err(|_| TimeError::Unreadable)
}

fn has_offset(zone: &TimeZone, time: DateTime, offset: Offset) -> bool {
    offset.to_timestamp(time).is_ok_and(|moment| zone.to_offset(moment) == offset)
}

/// As ISO 8601 has it: with one space at most, an hour of two digits, and `Z` for `UTC`.
fn tidied(text: &str) -> String {
    let mut words = text.split_whitespace();
    let (date, rest) = (words.next().unwrap_or_default(), words.collect::<String>().replace("UTC", "Z"));
    match rest.find(':') {
        _ if date.contains('T') || rest.is_empty() => format!("{date}{rest}"),
        Some(1) => format!("{date} 0{rest}"),
        _ => format!("{date} {rest}"),
    }
}

impl Deadline {
    /// A date alone means its last minute. `zone` is for a time with no offset.
    pub fn parse(text: &str, zone: Option<&TimeZone>) -> Result<Deadline, TimeError> {
        parse(text, zone, Time::constant(23, 59, 0, 0)).map(Deadline::at)
    }

    /// The minute that `time` is in.
    pub fn at(time: Timestamp) -> Deadline {
        Deadline(Timestamp::from_second(time.as_second() - time.as_second().rem_euclid(60)).unwrap_or(time))
    }

    /// The start of its minute, which is how it is written.
    pub fn time(self) -> Timestamp {
        self.0
    }

    pub fn has_passed_at(self, time: Timestamp) -> bool {
        time.duration_since(self.0) >= MINUTE
    }

    /// How many days have been begun since. A day runs to the same time on the clocks of `zone`.
    pub fn days_late_at(self, time: Timestamp, zone: &TimeZone) -> u32 {
        if !self.has_passed_at(time) {
            return 0;
        }
        // A change of the clocks makes this a day too many at most.
        let mut days = (time.duration_since(self.0).as_secs() / DAY_SECONDS).max(1);
        while self.days_later(days, zone).is_some_and(|end| end.has_passed_at(time)) {
            days += 1;
        }
        days as u32
    }

    fn days_later(self, days: i64, zone: &TimeZone) -> Option<Deadline> {
        let later = self.0.to_zoned_datetime(zone.clone()).checked_add(Span::new().try_days(days).ok()?).ok()?;
        Some(Deadline(later.timestamp()))
    }

    /// As much later, on the clocks of `zone`, as `to` is than `from`.
    pub fn moved(self, from: Deadline, to: Deadline, zone: &TimeZone) -> Deadline {
        let clock = |deadline: Deadline| zone.to_datetime(deadline.0);
        let moved = clock(to).checked_add(clock(self).duration_since(clock(from)));
        let moved = moved.ok().and_then(|moved| zone.to_ambiguous_timestamp(moved).later().ok());
        moved.filter(|_| self != from).map_or(to, |moved| Deadline(moved).max(to))
    }

    /// With its zone.
    pub fn in_words(self, zone: &TimeZone) -> String {
        self.0.to_zoned_datetime(zone.clone()).strftime("%a %-d %b %Y, %H:%M %Z").to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn berlin() -> TimeZone {
        TimeZone::get("Europe/Berlin").unwrap()
    }

    fn due(text: &str) -> Deadline {
        Deadline::parse(text, Some(&berlin())).unwrap()
    }

    #[test]
    fn a_time_is_read_as_people_write_it() {
        for text in
            ["2027-02-08 23:59", "2027-02-08", " 2027-02-08  23:59:30 ", "2027-02-08T22:59Z", "2027-02-08 22:59 UTC"]
        {
            assert_eq!(due(text).time().to_string(), "2027-02-08T22:59:00Z", "{text}");
        }
        assert_eq!(due("2027-02-08 9:05:00 -05:00").time().to_string(), "2027-02-08T14:05:00Z");
        for text in ["", "8/2/2027", "2027-02-30 10:00", "2027-02-08 11:59 pm", "2027-02-08 24:00", "9999-01-01"] {
            assert!(matches!(Deadline::parse(text, Some(&berlin())), Err(TimeError::Unreadable)), "{text}");
        }
    }

    #[test]
    fn a_day_late_runs_to_the_same_time_on_the_clock() {
        let late = |deadline, time: &str| due(deadline).days_late_at(time.parse().unwrap(), &berlin());
        assert_eq!(late("2027-02-08 23:59", "2027-02-08T23:59:59.999+01:00"), 0);
        assert_eq!(late("2027-02-08 23:59", "2027-02-09T00:00:00+01:00"), 1);
        assert_eq!(late("2027-10-30 23:59", "2027-10-31T23:59:59+01:00"), 1);
        assert_eq!(late("2027-03-27 23:59", "2027-03-29T00:00:00+02:00"), 2);
        let closes = due("2027-03-23 23:59").moved(due("2027-03-20 23:59"), due("2027-03-27 23:59"), &berlin());
        assert_eq!(closes, due("2027-03-30 23:59"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_text_makes_it_panic(text in "[0-9TZUC:+ \\[\\]é.-]{0,30}") {
            let _ = Deadline::parse(&text, Some(&berlin()));
        }

        #[test]
        fn days_late_are_the_dates_passed(day in 0..365i64, seconds in 60..400 * DAY_SECONDS) {
            let deadline = due("2027-01-01").days_later(day, &berlin()).unwrap();
            let time = deadline.time() + SignedDuration::from_secs(seconds);
            let dates = berlin().to_datetime(time).date() - berlin().to_datetime(deadline.time()).date();
            prop_assert_eq!(deadline.days_late_at(time, &berlin()), dates.get_days() as u32);
        }
    }
}
