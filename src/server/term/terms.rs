//! On what terms one student hands in one problem.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rust_decimal::Decimal;

use crate::server::store::{Extension, Ledger};
use crate::spec::Syllabus;
use crate::spec::syllabus::{Assignment, Counts, Deadline};
use crate::text;

#[derive(Clone)]
pub struct Terms {
    /// There are both of these or neither.
    pub due: Option<Deadline>,
    pub closes: Option<Deadline>,
    /// Whether they are later than the class's.
    pub is_extended: bool,
    /// In per cent of the score, for each day begun.
    pub late_penalty: Decimal,
    pub attempts: Option<u32>,
    pub counts: Counts,
    zone: TimeZone,
}

impl Terms {
    /// Those of the student whose `ledger` it is.
    pub fn on(problem: &str, syllabus: &Syllabus, ledger: &Ledger) -> Terms {
        let Some(assignment) = syllabus.assignment_with(problem) else {
            let (late_penalty, counts, zone) = (Decimal::ZERO, Counts::Best, syllabus.zone());
            return Terms { due: None, closes: None, is_extended: false, late_penalty, attempts: None, counts, zone };
        };
        Terms::of(assignment, ledger.extensions.get(&assignment.id).copied().unwrap_or_default(), syllabus.zone())
    }

    pub fn of(assignment: &Assignment, extension: Extension, zone: TimeZone) -> Terms {
        let mut terms = Terms {
            due: assignment.due,
            closes: assignment.closes,
            is_extended: false,
            late_penalty: assignment.late_penalty,
            attempts: assignment.attempts.map(|attempts| attempts.saturating_add(extension.extra_attempts)),
            counts: assignment.counts,
            zone,
        };
        // The class's deadline may have moved past it since, and an extension never takes time away.
        if let (Some(usual), Some(own)) = (assignment.due, extension.due)
            && own > usual
        {
            terms.closes = assignment.closes.map(|closes| closes.moved(usual, own, &terms.zone));
            (terms.due, terms.is_extended) = (Some(own), true);
        }
        terms.closes = terms.closes.map(|closes| closes.max(extension.closes.unwrap_or(closes)));
        terms
    }

    pub fn is_closed_at(&self, time: Timestamp) -> bool {
        self.closes.is_some_and(|closes| closes.has_passed_at(time))
    }

    pub fn days_late_at(&self, time: Timestamp) -> u32 {
        self.due.map_or(0, |due| due.days_late_at(time, &self.zone))
    }

    /// In per cent.
    pub fn penalty_at(&self, time: Timestamp) -> Decimal {
        (self.late_penalty * Decimal::from(self.days_late_at(time))).min(Decimal::ONE_HUNDRED).normalize()
    }

    pub fn attempts_left(&self, spent: u32) -> Option<u32> {
        self.attempts.map(|attempts| attempts.saturating_sub(spent))
    }

    /// Why a submission at `time` is not taken, after so many attempts have been `spent`.
    pub fn refusal_at(&self, time: Timestamp, spent: u32) -> Option<String> {
        match (self.closes.filter(|_| self.is_closed_at(time)), self.attempts.filter(|attempts| spent >= *attempts)) {
            (Some(closes), _) => Some(format!("This problem closed on {}.", closes.in_words(&self.zone))),
            (None, Some(1)) => Some("You have used your one attempt at this problem.".to_owned()),
            (None, Some(attempts)) => Some(format!("You have used all {attempts} of your attempts at this problem.")),
            (None, None) => None,
        }
    }

    /// What to tell someone before such a submission, if it would be taken.
    pub fn warning_at(&self, time: Timestamp, spent: u32) -> Option<String> {
        let mut sentences = Vec::new();
        if let Some(due) = self.due.filter(|due| due.has_passed_at(time)) {
            let days = text::count(self.days_late_at(time) as usize, "day");
            sentences.push(format!("This was due on {}, so it is {days} late.", due.in_words(&self.zone)));
            if !self.late_penalty.is_zero() {
                sentences.push(format!("That takes {}% off its score.", self.penalty_at(time)));
            }
        }
        if self.attempts_left(spent) == Some(1) {
            sentences.push("This is your last attempt.".to_owned());
        }
        if sentences.is_empty() || self.refusal_at(time, spent).is_some() {
            return None;
        }
        if spent > 0 {
            sentences.push(match self.counts {
                Counts::Best => "Your best score counts, so it cannot lower your grade.".to_owned(),
                Counts::Last => "Its score will replace your present grade, even if it is less.".to_owned(),
            });
        }
        Some(sentences.join(" "))
    }
}
