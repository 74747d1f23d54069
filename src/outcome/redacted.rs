//! The one place where hidden rules are kept from students.

use std::ops::Deref;

use serde::{Serialize, Serializer};

use super::record::{Record, RuleRecord};

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Student,
    /// Sees hidden rules in full.
    Staff,
}

/// Results that are fit for their reader. Reports for students accept nothing else.
///
/// ```
/// fn send(record: &grade::Record) -> serde_json::Result<String> {
///     serde_json::to_string(&record.redacted(grade::Reader::Student))
/// }
/// ```
///
/// No record, rule or outcome can be sent as it is:
///
/// ```compile_fail,E0277
/// fn send(record: &grade::Record) -> serde_json::Result<String> {
///     serde_json::to_string(&record.rules)
/// }
/// ```
///
/// ```compile_fail,E0277
/// fn send(record: &grade::Record) -> serde_json::Result<String> {
///     serde_json::to_string(record)
/// }
/// ```
///
/// ```compile_fail,E0277
/// fn send(outcome: &grade::Outcome) -> serde_json::Result<String> {
///     serde_json::to_string(outcome)
/// }
/// ```
pub struct Redacted<T>(T);

impl<T> Deref for Redacted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl Serialize for Redacted<Record> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Record::serialize(&self.0, out)
    }
}

impl Serialize for Redacted<RuleRecord> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        RuleRecord::serialize(&self.0, out)
    }
}

impl RuleRecord {
    /// For a student, a hidden rule keeps only its name, verdict, points, hint and mark, and how many cases passed.
    pub fn redacted(&self, reader: Reader) -> Redacted<RuleRecord> {
        if reader == Reader::Staff || !self.hidden {
            return Redacted(self.clone());
        }
        let &RuleRecord { verdict, score, max_score, cases, hidden, .. } = self;
        let (name, hint, mark) = (self.name.clone(), self.hint.clone(), self.mark.clone());
        Redacted(RuleRecord { name, verdict, score, max_score, cases, hidden, hint, mark, ..RuleRecord::default() })
    }
}

impl Record {
    pub fn redacted(&self, reader: Reader) -> Redacted<Record> {
        let rules = self.rules.iter().map(|rule| rule.redacted(reader).0).collect();
        Redacted(Record { rules, sources: Vec::new(), ..self.clone() })
    }
}

impl Redacted<Record> {
    pub fn each_rule(&self) -> impl Iterator<Item = Redacted<RuleRecord>> {
        self.rules.iter().cloned().map(Redacted)
    }
}
