//! How far someone has come with a problem, in a word or two.

use crate::points::Points;
use crate::server::store::Standing;

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    New,
    /// With the best score, if any has been given.
    Tried(Option<Points>),
    Solved,
}

impl Progress {
    pub fn of(standing: Option<&Standing>, max_score: Points) -> Progress {
        match standing {
            None => Progress::New,
            // The problem's points have changed since.
            Some(Standing { out_of, .. }) if *out_of != Some(max_score) => Progress::Tried(None),
            Some(Standing { best: Some(best), .. }) if *best >= max_score => Progress::Solved,
            Some(standing) => Progress::Tried(standing.best),
        }
    }

    /// As an address gives it.
    pub fn name(self) -> &'static str {
        match self {
            Progress::New => "new",
            Progress::Tried(_) => "tried",
            Progress::Solved => "solved",
        }
    }
}
