//! What becomes one rule.

use super::data::{Group, SAMPLE, TestCase};

#[derive(Clone)]
pub struct Part {
    /// That of its group, or of its case.
    pub name: String,
    pub cases: Vec<TestCase>,
    pub points: f64,
    /// Whether each case earns its share, and not all or nothing.
    pub is_partial: bool,
}

impl Part {
    pub fn whole(group: &Group, points: f64) -> Part {
        Part { name: group.name.clone(), cases: group.all_cases(), points, is_partial: false }
    }

    pub fn is_sample(&self) -> bool {
        is_sample(&self.name)
    }

    pub fn is_all_or_nothing(&self) -> bool {
        !self.is_partial || self.cases.len() == 1
    }
}

/// Of a group's name, or a case's.
pub fn is_sample(name: &str) -> bool {
    name.split('/').next() == Some(SAMPLE)
}
