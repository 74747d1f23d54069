//! Which of staff's marks hold for a submission.
//!
//! A manual rule's latest mark holds for all of a student's submissions, so that to hand in again loses none. An
//! override is of one verdict, and holds only where it was given.

use crate::outcome::{Mark, Record, RuleRecord, Verdict};
use crate::server::store::StoredMark;
use crate::spec::Problem;
use crate::spec::Rule;

/// `record` is the result of `submission`, or stands for none having come. `marks` are its author's, the earliest first.
pub fn with_marks(mut record: Record, submission: Option<i64>, marks: &[StoredMark]) -> Record {
    let mut has_changed = false;
    for rule in &mut record.rules {
        let is_manual = rule.verdict == Verdict::Unmarked;
        let holds = |stored: &&StoredMark| {
            stored.problem == record.problem
                && stored.rule == rule.name
                && (is_manual || stored.submission == submission)
        };
        if let Some(stored) = marks.iter().rfind(holds).filter(|stored| stored.mark != Mark::default()) {
            rule.set_mark(stored.mark.clone());
            has_changed = true;
        }
    }
    if has_changed { record.totalled() } else { record }
}

/// The mark that holds for a manual `rule`.
pub fn latest<'a>(marks: &'a [StoredMark], problem: &str, rule: &str) -> Option<&'a Mark> {
    Some(&marks.iter().rfind(|stored| stored.problem == problem && stored.rule == rule)?.mark)
}

/// The mark that holds for `rule` in `submission`. It is empty if there is none.
pub fn holding(marks: &[StoredMark], problem: &str, rule: &Rule, submission: Option<i64>) -> Mark {
    let mut given = marks.iter().filter(|stored| stored.problem == problem && stored.rule == rule.name);
    let stored = given.rfind(|stored| rule.is_manual() || stored.submission == submission);
    stored.map(|stored| stored.mark.clone()).unwrap_or_default()
}

/// Manual rules need no rejudge, so those that `record` was judged with give way to the `problem`'s own.
pub fn with_todays_manual_rules(mut record: Record, problem: &Problem) -> Record {
    record.rules.retain(|rule| !rule.is_manual());
    for (at, rule) in problem.rules.iter().enumerate().filter(|(_, rule)| rule.is_manual()) {
        let (name, max_score, hidden) = (rule.name.clone(), rule.points, rule.hidden);
        let unmarked = RuleRecord { name, max_score, hidden, ..RuleRecord::default() }.judged(Verdict::Unmarked);
        record.rules.insert(at.min(record.rules.len()), unmarked);
    }
    record.totalled()
}
