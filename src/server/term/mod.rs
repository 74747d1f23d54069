//! Grades, worked out afresh from the syllabus and from what is stored. So a changed deadline needs nothing run again.

mod grade;
mod marking;
mod terms;

pub use grade::Grade;
pub use marking::{holding, with_marks, with_todays_manual_rules};
pub use terms::Terms;
