//! One student's grade on one problem, as a record of a class. Its score is always the `Grade`'s.

use crate::outcome::{LatePenalty, ProblemSummary, Record, RuleRecord, RuleSummary, Status, Student, Verdict};
use crate::points::Points;
use crate::server::store::StoredMark;
use crate::server::term::{Grade, with_marks};

pub fn waiting(problem: &ProblemSummary) -> Record {
    problem.unjudged(Verdict::Ungraded, "This is still waiting to be judged.")
}

/// Staff may have given points for work that came some other way.
pub fn without_work(problem: &ProblemSummary, grade: &Grade, marks: &[StoredMark]) -> Record {
    let mut record = problem.missing(&Student::default());
    for (rule, summary) in record.rules.iter_mut().zip(&problem.rules) {
        let latest = marks.iter().rfind(|stored| stored.problem == problem.id && stored.rule == rule.name);
        if summary.manual && latest.is_some_and(|stored| stored.mark.points.is_some()) {
            *rule = blank(summary);
        }
    }
    if grade.submissions > 0 {
        record.notes.push("Work that came after the assignment closed does not count.".to_owned());
    }
    Record { status: Status::Missing, score: grade.score, ..with_marks(record, None, marks) }
}

/// `stored` is the judge's result for the submission `id`.
pub fn of_work(problem: &ProblemSummary, grade: &Grade, marks: &[StoredMark], id: i64, stored: Record) -> Record {
    let mut record = with_marks(with_todays_rules(stored, problem), Some(id), marks);
    let is_short = |rule: &RuleRecord| rule.has_failed() || (rule.verdict == Verdict::NotRun && !rule.is_overridden());
    record.status = match grade.score {
        None => Status::Ungraded,
        Some(_) if record.rules.iter().any(is_short) => Status::Failed,
        Some(_) => Status::Passed,
    };
    (record.score, record.max_score) = (grade.score, grade.out_of);
    let Some(counted) = &grade.counted else { return record };
    if let Some(percent) = Points::of(counted.penalty).filter(|percent| *percent > Points::ZERO) {
        let score_before = counted.before_penalty(grade.by_hand);
        record.late_penalty = Some(LatePenalty { days: counted.days_late, percent, score_before });
    }
    if grade.unsettled > 0 {
        let note = "This grade may yet change: a submission is waiting, is ungraded or is to be rejudged.";
        record.notes.insert(0, note.to_owned());
    }
    record
}

/// A class's records all have the same rules in the same order, though some were judged before the problem changed.
fn with_todays_rules(mut record: Record, problem: &ProblemSummary) -> Record {
    let mut earlier = std::mem::take(&mut record.rules);
    let mut has_changed = false;
    for rule in &problem.rules {
        let found = earlier.iter().position(|it| it.name == rule.name && it.is_manual() == rule.manual);
        let found = found.map(|at| earlier.remove(at));
        has_changed |= found.as_ref().is_none_or(|it| it.max_score != rule.points);
        record.rules.push(match found {
            // Feedback must not show what has been hidden since.
            Some(found) if !rule.manual => RuleRecord { hidden: found.hidden || rule.hidden, ..found },
            _ => blank(rule),
        });
    }
    if has_changed || !earlier.is_empty() {
        record
            .notes
            .insert(0, "The rules have changed since this was judged. Its score is by the earlier ones.".to_owned());
    }
    record
}

fn blank(rule: &RuleSummary) -> RuleRecord {
    let record =
        RuleRecord { name: rule.name.clone(), max_score: rule.points, hidden: rule.hidden, ..RuleRecord::default() };
    record.judged(if rule.manual { Verdict::Unmarked } else { Verdict::NotRun })
}
