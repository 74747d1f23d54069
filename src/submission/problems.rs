//! The problems that files can be sorted among.

use crate::language::Languages;
use crate::spec::{Course, Problem};

pub trait Problems {
    fn ids(&self) -> Vec<&str>;

    /// The one that a folder or file is named after, give or take case and punctuation.
    fn named_like(&self, name: &str) -> Option<&str>;

    /// `None` if its file is broken, or is not at hand.
    fn outline(&self, id: &str) -> Option<&Problem>;

    /// Whether nothing but their ids is known, so that what a source holds tells nothing.
    fn has_only_ids(&self) -> bool;

    /// Those that are source to any of the `wanted` problems, or to any at all if that names none.
    fn languages(&self, wanted: &[&str]) -> Languages {
        let ids = if wanted.is_empty() { self.ids() } else { wanted.to_vec() };
        let mut taken = Vec::new();
        for id in ids {
            match self.outline(id) {
                Some(problem) => taken.extend(&problem.languages),
                None if self.has_only_ids() => return Languages::ANY,
                None => {}
            }
        }
        Languages::taking(&taken)
    }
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
