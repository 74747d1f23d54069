//! One student's grade on one problem, and how it is reached.

use jiff::Timestamp;
use rust_decimal::Decimal;

use super::marking::{self, with_marks};
use super::terms::Terms;
use crate::points::Points;
use crate::server::store::{Attempt, Ledger, StoredMark};
use crate::spec::syllabus::Counts;
use crate::spec::{Problem, Syllabus};

#[derive(Clone)]
pub struct Grade {
    pub terms: Terms,
    /// After marks and penalties. `None` if they have handed in, and none of that has a grade.
    pub score: Option<Points>,
    /// It is not the problem's maximum if its points have changed since the work was judged.
    pub out_of: Points,
    pub counted: Option<Counted>,
    /// The part of the score, before any penalty, that is for manual rules.
    pub by_hand: Points,
    /// What the manual rules that are yet to be marked are worth, if there are any.
    pub unmarked: Option<Points>,
    pub submissions: usize,
    pub attempts_spent: u32,
    /// How many submissions are waiting, are ungraded, or are yet to be rejudged. Any of them may change the score.
    pub unsettled: usize,
}

/// The submission that gives a grade.
#[derive(Clone)]
pub struct Counted {
    pub id: i64,
    pub received_at: Timestamp,
    /// With any overrides, and without manual rules.
    pub judged: Points,
    pub is_overridden: bool,
    pub days_late: u32,
    /// In per cent.
    pub penalty: Decimal,
    max_score: Option<Points>,
}

impl Grade {
    /// For the student whose `ledger` it is.
    pub fn on(problem: &Problem, syllabus: &Syllabus, ledger: &Ledger) -> Grade {
        let terms = Terms::on(&problem.id, syllabus, ledger);
        let all = ledger.attempts.get(&problem.id).map_or(&[][..], Vec::as_slice);
        // It may have closed earlier since they were taken.
        let in_time: Vec<&Attempt> = all.iter().filter(|attempt| !terms.is_closed_at(attempt.received_at)).collect();
        let ManualMarks { by_hand, unmarked, are_any } = ManualMarks::on(problem, ledger);
        let max_score = problem.max_score();
        // Until a rejudge, some may have been judged when the problem had other points.
        let merit = |it: &Counted| it.score(by_hand).fraction_of(it.max_score.unwrap_or(max_score));
        let is_settled = |it: &Attempt| it.score.is_some() && !it.is_outdated && it.max_score == Some(max_score);
        let graded = in_time.iter().filter_map(|attempt| Counted::of(attempt, &terms, ledger));
        let counted = match terms.counts {
            Counts::Best => graded.max_by_key(|it| (merit(it), std::cmp::Reverse(it.days_late), it.id)),
            Counts::Last => graded.max_by_key(|it| (it.received_at, it.id)),
        };
        let score = match &counted {
            Some(counted) => Some(counted.score(by_hand)),
            None if in_time.is_empty() => Some([by_hand, overrides_without_work(problem, ledger)].into_iter().sum()),
            None => None,
        };
        // A rule that has been renamed has lost its mark, which must not pass for a zero.
        let is_for_no_rule = |stored: &StoredMark| problem.rules.iter().all(|rule| rule.name != stored.rule);
        let mut marks = ledger.marks.iter().filter(|stored| stored.problem == problem.id);
        let needs_marking = !in_time.is_empty() || marks.any(is_for_no_rule);
        Grade {
            score,
            out_of: counted.as_ref().and_then(|it| it.max_score).filter(|_| !are_any).unwrap_or(max_score),
            by_hand,
            unmarked: unmarked.filter(|_| needs_marking),
            submissions: all.len(),
            attempts_spent: all.iter().filter(|attempt| !attempt.is_judged || attempt.score.is_some()).count() as u32,
            unsettled: in_time.iter().filter(|attempt| !is_settled(attempt)).count(),
            counted,
            terms,
        }
    }

    /// Whether every point that the judge gives has been earned, be it late or not.
    pub fn is_solved(&self, problem: &Problem) -> bool {
        let for_the_judge = problem.rules.iter().filter(|rule| !rule.is_manual()).map(|rule| rule.points).sum();
        let is_current = self.out_of == problem.max_score();
        is_current && self.counted.as_ref().is_some_and(|counted| counted.judged >= for_the_judge)
    }
}

impl Counted {
    /// `None` if it has no grade.
    fn of(attempt: &Attempt, terms: &Terms, ledger: &Ledger) -> Option<Counted> {
        let (mut judged, mut is_overridden) = (attempt.score, false);
        if let Some(record) = ledger.marked_records.get(&attempt.id) {
            let record = with_marks(record.clone(), Some(attempt.id), &ledger.marks);
            let of_the_judge = record.rules.iter().filter(|rule| !rule.is_manual());
            judged = record.score.and(of_the_judge.map(|rule| rule.score).sum());
            is_overridden = record.rules.iter().any(|rule| rule.is_overridden());
        }
        Some(Counted {
            id: attempt.id,
            received_at: attempt.received_at,
            judged: judged?,
            is_overridden,
            days_late: terms.days_late_at(attempt.received_at),
            penalty: terms.penalty_at(attempt.received_at),
            max_score: attempt.max_score,
        })
    }

    pub fn before_penalty(&self, by_hand: Points) -> Points {
        [self.judged, by_hand].into_iter().sum()
    }

    fn score(&self, by_hand: Points) -> Points {
        self.before_penalty(by_hand).less(self.penalty)
    }
}

#[derive(Default)]
struct ManualMarks {
    by_hand: Points,
    unmarked: Option<Points>,
    are_any: bool,
}

impl ManualMarks {
    fn on(problem: &Problem, ledger: &Ledger) -> ManualMarks {
        let (mut given, mut unmarked) = (Vec::new(), Vec::new());
        for rule in problem.rules.iter().filter(|rule| rule.is_manual()) {
            match marking::latest(&ledger.marks, &problem.id, &rule.name).and_then(|mark| mark.points) {
                // The rule may be worth less by now.
                Some(points) => given.push(points.min(rule.points)),
                None => unmarked.push(rule.points),
            }
        }
        let unmarked = (!unmarked.is_empty()).then(|| unmarked.into_iter().sum());
        ManualMarks { are_any: !given.is_empty(), by_hand: given.into_iter().sum(), unmarked }
    }
}

/// What staff have given for work that came some other way.
fn overrides_without_work(problem: &Problem, ledger: &Ledger) -> Points {
    let given = ledger.marks.iter().filter(|stored| stored.problem == problem.id && stored.submission.is_none());
    let points = given.filter_map(|stored| {
        let rule = problem.rules.iter().find(|rule| rule.name == stored.rule && !rule.is_manual())?;
        Some(stored.mark.points?.min(rule.points))
    });
    points.sum()
}
