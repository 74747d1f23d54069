//! How far someone has come with a problem, in a word or two.

use crate::points::Points;
use crate::server::term::Grade;
use crate::spec::Problem;

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    New,
    /// With the grade, if any has been given.
    Tried(Option<Points>),
    /// With the grade, if it is not full marks for all that.
    Solved(Option<Points>),
}

impl Progress {
    pub fn of(grade: &Grade, problem: &Problem) -> Progress {
        if grade.is_solved(problem) {
            Progress::Solved(grade.score.filter(|score| *score < grade.out_of))
        } else if grade.submissions == 0 && grade.score == Some(Points::ZERO) {
            Progress::New
        } else {
            // The problem's points may have changed since.
            Progress::Tried(grade.score.filter(|_| grade.out_of == problem.max_score()))
        }
    }

    /// As an address gives it.
    pub fn name(self) -> &'static str {
        match self {
            Progress::New => "new",
            Progress::Tried(_) => "tried",
            Progress::Solved(_) => "solved",
        }
    }
}
