//! One grade, with what staff should know of it at a glance.

use askama::Template;
use jiff::Timestamp;

use crate::points::Points;
use crate::server::problems::Offer;
use crate::server::store::Ledger;
use crate::server::term::Grade;
use crate::spec::Problem;

/// It renders as its tags.
#[derive(Template)]
#[template(path = "book/tags.html")]
pub struct Cell {
    pub problem: String,
    pub grade: Grade,
    has_work: bool,
    is_missing: bool,
    is_late: bool,
    is_overridden: bool,
}

impl Cell {
    pub fn of(problem: &Problem, offer: &Offer, ledger: &Ledger) -> Cell {
        let (grade, now) = (Grade::on(problem, &offer.syllabus, ledger), Timestamp::now());
        let has_work = grade.counted.is_some() || grade.score.is_none();
        let is_expected = offer.is_open(&problem.id, now) && grade.terms.due.is_none_or(|due| due.has_passed_at(now));
        let is_overridden = match &grade.counted {
            Some(counted) => counted.is_overridden,
            None => grade.score > Some(grade.by_hand),
        };
        Cell {
            problem: problem.id.clone(),
            has_work,
            is_missing: !has_work && is_expected,
            is_late: grade.counted.as_ref().is_some_and(|counted| counted.days_late > 0),
            is_overridden,
            grade,
        }
    }

    /// `None` if there is no grade, or nothing to give one for yet.
    pub fn score(&self) -> Option<Points> {
        self.grade.score.filter(|score| self.has_work || self.is_missing || *score != Points::ZERO)
    }
}

pub fn total(cells: &[Cell]) -> Points {
    cells.iter().filter_map(Cell::score).sum()
}
