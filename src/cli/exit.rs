//! The exit statuses, from the best to the worst.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    NoGrade = 2,
}
