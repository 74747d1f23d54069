//! The problems that files can be sorted among.

use crate::spec::{Course, Problem};

pub trait Problems {
    fn ids(&self) -> Vec<&str>;

    /// The one that a folder or file is named after, give or take case and punctuation.
    fn named_like(&self, name: &str) -> Option<&str>;

    /// `None` if its file is broken, or is not at hand.
    fn outline(&self, id: &str) -> Option<&Problem>;

    /// Whether nothing but their ids is known, so that what a source holds tells nothing.
    fn has_only_ids(&self) -> bool;
}

impl Problems for Course {
    fn ids(&self) -> Vec<&str> {
        Course::ids(self).collect()
    }

    fn named_like(&self, name: &str) -> Option<&str> {
        Course::named_like(self, name)
    }

    fn outline(&self, id: &str) -> Option<&Problem> {
        Course::outline(self, id).ok()
    }

    fn has_only_ids(&self) -> bool {
        false
    }
}
