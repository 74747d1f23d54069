//! What a student is told of their terms and their grade.

use askama::Template;
use jiff::Timestamp;

use crate::outcome::Mark;
use crate::server::store::Ledger;
use crate::server::term::{Grade, Terms};
use crate::spec::Problem;
use crate::spec::syllabus::Counts;
use crate::text;

/// When work is due, in a line.
#[derive(Template)]
#[template(path = "deadline.html")]
pub struct DeadlineView {
    terms: Terms,
    is_late: bool,
    is_closed: bool,
}

/// Their attempts, and how their grade is reached.
#[derive(Template)]
#[template(path = "standing.html")]
pub struct StandingView {
    deadline: DeadlineView,
    grade: Grade,
    /// For work that did not come this way, which has no result to show them in. By rule.
    loose_marks: Vec<(String, Mark)>,
}

impl DeadlineView {
    pub fn of(terms: &Terms) -> DeadlineView {
        let now = Timestamp::now();
        DeadlineView { is_late: terms.days_late_at(now) > 0, is_closed: terms.is_closed_at(now), terms: terms.clone() }
    }
}

impl StandingView {
    pub fn of(grade: Grade, problem: &Problem, ledger: &Ledger) -> StandingView {
        let is_loose = |submission: Option<i64>| submission.is_none() && grade.counted.is_none();
        let marks = ledger.marks.iter().filter(|it| it.problem == problem.id && is_loose(it.submission));
        let marks = marks.filter(|it| problem.rules.iter().any(|rule| rule.name == it.rule));
        let loose_marks =
            marks.filter(|it| it.mark != Mark::default()).map(|it| (it.rule.clone(), it.mark.clone())).collect();
        StandingView { deadline: DeadlineView::of(&grade.terms), grade, loose_marks }
    }

    fn is_empty(&self) -> bool {
        let Terms { due, attempts, counts, .. } = self.grade.terms;
        let has_terms = due.is_some() || attempts.is_some() || counts == Counts::Last;
        !has_terms && self.grade.submissions == 0 && self.loose_marks.is_empty()
    }
}

fn count(number: &u32, noun: &str) -> String {
    text::count(*number as usize, noun)
}
