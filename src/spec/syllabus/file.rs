//! `course.yaml` as it is written. Its schema is made from these types, and their comments.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::spec::scalars::{Named, Texts};

/// How the online judge runs a course.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a course, such as `title: Systems 101`")]
pub struct SyllabusFile {
    pub title: Option<String>,
    /// Such as `Europe/Berlin`. It is needed for a time with no offset.
    pub time_zone: Option<String>,
    /// Let anyone make a student account.
    #[serde(default)]
    pub sign_up: bool,
    /// By id. With none, every problem is open. With any, students see no problem outside an opened one.
    pub assignments: Option<Named<AssignmentFile>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an assignment, such as `problems: [first, second]`")]
pub struct AssignmentFile {
    /// The default is its id.
    pub title: Option<String>,
    pub problems: Texts,
    /// Such as `2027-02-01 09:00`. The default is at once.
    #[serde(default, deserialize_with = "time")]
    pub opens: Option<String>,
    /// Work is on time to the end of that minute or, for a date alone, of that day.
    #[serde(default, deserialize_with = "time")]
    pub due: Option<String>,
    /// Late work is taken until then. The default is `due`.
    #[serde(default, deserialize_with = "time")]
    pub closes: Option<String>,
    /// Such as `10%`: of the score, for each day begun.
    pub late_penalty: Option<String>,
    /// For each problem. An ungraded one is not spent.
    #[schemars(range(min = 1))]
    pub attempts: Option<u32>,
    /// Which submission gives the grade.
    #[serde(default)]
    pub counts: Counts,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Counts {
    /// After any penalty.
    #[default]
    Best,
    Last,
}

/// A key with nothing after it is a time that is yet to be written, and must not pass for none.
fn time<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(Some(String::deserialize(input)?).filter(|text| !matches!(text.as_str(), "null" | "~")))
}
