//! Fills a copy of the instructor's own Canvas export or Moodle worksheet, with only what is sure.

pub mod cells;
mod error;
mod matching;
mod sheet;
pub mod table;
mod titles;

use std::collections::{BTreeMap, HashMap, HashSet};

use rust_decimal::{Decimal, RoundingStrategy};

pub use error::GradebookError;

use super::feedback;
use crate::outcome::{Class, Lms, ProblemSummary, Row, Student};
use crate::points::Points;
use crate::text;
use cells::Entered;
use sheet::{Person, Sheet};

pub struct Gradebook(Sheet);

/// What the instructor has decided.
#[derive(Clone, Copy)]
pub struct Choices {
    /// Whether to replace the marks and the feedback that are there, but for excuses.
    pub overwrite: bool,
    pub scaling: Scaling,
    /// Whether they named the problems, which are then added up.
    pub named_problems: bool,
}

/// What to do when the column's maximum is not ours.
#[derive(Clone, Copy, PartialEq)]
pub enum Scaling {
    Undecided,
    Scale,
    AsTheyAre,
}

/// A gradebook that only waits for the grades. Nothing can be refused any more.
pub struct Plan {
    sheet: Sheet,
    overwrite: bool,
    /// Our maximum and the column's, if grades are to go from one to the other.
    scale: Option<(Decimal, Decimal)>,
    /// Positions in the sheet's people, by student's name.
    rows: HashMap<String, Vec<usize>>,
}

pub struct Filled {
    pub csv: Vec<u8>,
    pub count: usize,
    /// Whom it left as they were, and anything else to know before uploading.
    pub remarks: Vec<String>,
}

/// What there is to say of some students, in the order in which it is said.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Unmatched,
    Marked,
    Replaced,
    Commented,
    CommentUpdated,
    Excused,
    Locked,
    Ungraded,
    Unmarked,
    Absent,
    CanvasGroup,
}

impl Gradebook {
    pub fn read(bytes: Vec<u8>, column: &str) -> Result<Gradebook, GradebookError> {
        Sheet::read(bytes, column).map(Gradebook)
    }

    /// Each user's name by their id, if it is Canvas's.
    pub fn canvas_users(&self) -> HashMap<String, String> {
        let people = self.0.people.iter().filter(|_| self.0.lms == Lms::Canvas);
        people.map(|person| (person.id.clone(), person.name.clone().unwrap_or_default())).collect()
    }

    /// `students` are the whole class, even if only a part of it is to be graded.
    pub fn plan(
        self,
        students: &[&Student],
        problems: &[ProblemSummary],
        choices: Choices,
    ) -> Result<Plan, GradebookError> {
        if problems.len() > 1 && !choices.named_problems {
            return Err(GradebookError::SeveralProblems(text::listed(problems.iter().map(|problem| &problem.id))));
        }
        // A problem that cannot be read has no rules, and leaves everyone ungraded.
        let scale = if problems.iter().any(|problem| problem.rules.is_empty()) {
            None
        } else {
            self.scale(decimal(problems.iter().map(ProblemSummary::max_score).sum()), choices.scaling)?
        };
        let names = students.iter().map(|student| student.name.clone());
        let rows = names.zip(matching::rows_of(&self.0, students)).collect();
        Ok(Plan { sheet: self.0, overwrite: choices.overwrite, scale, rows })
    }

    fn scale(&self, our_most: Decimal, scaling: Scaling) -> Result<Option<(Decimal, Decimal)>, GradebookError> {
        let Some(their_most) = self.0.maximum else {
            return if scaling == Scaling::Scale { Err(GradebookError::NoMaximum) } else { Ok(None) };
        };
        let (ours, theirs) = (our_most.normalize().to_string(), their_most.normalize().to_string());
        match scaling {
            _ if our_most == their_most => Ok(None),
            Scaling::Scale if our_most.is_zero() || their_most.is_zero() => {
                Err(GradebookError::NothingToScale { theirs, ours })
            }
            Scaling::Scale => Ok(Some((our_most, their_most))),
            _ if self.0.lms == Lms::Moodle && our_most > their_most => {
                Err(GradebookError::AboveMaximum { theirs, ours })
            }
            Scaling::AsTheyAre => Ok(None),
            Scaling::Undecided => Err(GradebookError::OtherMaximum { theirs, ours }),
        }
    }
}

impl Plan {
    pub fn fill(&self, class: &Class) -> Result<Filled, GradebookError> {
        let (mut cells, mut remarks) = (HashMap::new(), BTreeMap::<Remark, Vec<String>>::new());
        let mut comments = HashMap::new();
        let mut say = |remark, name: String| remarks.entry(remark).or_default().push(name);
        let claimed: HashSet<usize> = self.rows.values().flatten().copied().collect();
        let is_anyone_absent = claimed.len() < self.sheet.people.len();
        for (_, person) in self.sheet.people.iter().enumerate().filter(|(at, _)| !claimed.contains(at)) {
            say(Remark::Absent, person.shown().to_owned());
        }
        for row in class.rows() {
            let rows = self.rows.get(&row.student.name).map_or(&[][..], Vec::as_slice);
            let people: Vec<&Person> = rows.iter().map(|at| &self.sheet.people[*at]).collect();
            if people.is_empty() {
                say(Remark::Unmatched, row.student.name.clone());
                continue;
            }
            if row.has_nothing_in() {
                say(Remark::Absent, row.student.name.clone());
                continue;
            }
            let Some(grade) = row.final_total().and_then(|total| self.grade(total)) else {
                say(if row.total().is_some() { Remark::Unmarked } else { Remark::Ungraded }, row.student.name.clone());
                continue;
            };
            for person in &people {
                let remark = self.remark_on(person, grade);
                if matches!(remark, None | Some(Remark::Replaced)) {
                    cells.insert(person.row, self.written(person, grade));
                    if let Some(remark) = self.add_comment(person, &row, &mut comments) {
                        say(remark, person.shown().to_owned());
                    }
                }
                match remark {
                    Some(remark @ (Remark::Marked | Remark::Replaced)) => {
                        say(remark, format!("{} ({}, graded {grade})", person.shown(), text::clip(&person.mark, 20)));
                    }
                    Some(remark) => say(remark, person.shown().to_owned()),
                    None => {}
                }
            }
            if let [only] = people[..]
                && is_anyone_absent
                && cells.contains_key(&only.row)
                && matching::stands_for_a_canvas_group(row.student, only)
            {
                say(Remark::CanvasGroup, format!("{} ({})", row.student.name, only.shown()));
            }
        }
        let (count, mut columns) = (cells.len(), vec![(self.sheet.column, cells)]);
        if let Some(column) = self.sheet.feedback_column {
            columns.push((column, comments));
        }
        Ok(Filled { csv: self.sheet.table.written_with(&columns)?, count, remarks: self.worded(remarks) })
    }

    /// Adds `person`'s feedback to `comments`, which are by row, if the worksheet has room for it.
    fn add_comment(&self, person: &Person, results: &Row, comments: &mut HashMap<usize, String>) -> Option<Remark> {
        let theirs = self.sheet.table.cell(person.row, self.sheet.feedback_column?);
        let comment = feedback::within(&theirs, results);
        let is_free = theirs.is_empty() || theirs == comment;
        if !is_free && !self.overwrite {
            return Some(Remark::Commented);
        }
        comments.insert(person.row, comment);
        if is_free { None } else { Some(Remark::CommentUpdated) }
    }

    /// A scaled grade has two decimals, as the systems keep, and never rounds up past the maximum.
    fn grade(&self, total: Points) -> Option<Decimal> {
        let Some((ours, theirs)) = self.scale else { return Some(decimal(total)) };
        let exact = decimal(total).checked_mul(theirs)?.checked_div(ours)?;
        Some(exact.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero).min(theirs).normalize())
    }

    fn remark_on(&self, person: &Person, grade: Decimal) -> Option<Remark> {
        match Entered::read(&person.mark) {
            Entered::Excused | Entered::NotAssigned => Some(Remark::Excused),
            _ if person.is_locked => Some(Remark::Locked),
            Entered::None => None,
            Entered::Points(points) if points == grade => None,
            _ if self.overwrite => Some(Remark::Replaced),
            _ => Some(Remark::Marked),
        }
    }

    fn written(&self, person: &Person, grade: Decimal) -> String {
        if Entered::read(&person.mark) == Entered::Points(grade) {
            person.mark.clone()
        } else if self.sheet.has_decimal_commas {
            grade.to_string().replace('.', ",")
        } else {
            grade.to_string()
        }
    }

    fn worded(&self, remarks: BTreeMap<Remark, Vec<String>>) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some((ours, theirs)) = self.scale {
            lines.push(format!("Scaled from {} points to {}.", ours.normalize(), theirs.normalize()));
        }
        for (remark, mut names) in remarks {
            names.sort();
            lines.push(format!("{}: {}", remark.words(), names.join("; ")));
            if remark == Remark::Unmatched && !self.sheet.table.is_utf8() {
                lines.push(
                    "The gradebook is not in UTF-8, so its accents cannot match. Save it as CSV UTF-8.".to_owned(),
                );
            }
        }
        if let Some(column) = self.sheet.feedback_column {
            lines.push(format!("Feedback goes in `{}`.", self.sheet.titles[column]));
        }
        if self.sheet.lms == Lms::Moodle {
            let advice =
                "For a regrade, download a fresh worksheet: Moodle skips a grade that is newer than the sheet.";
            lines.push(advice.to_owned());
        }
        lines
    }
}

impl Remark {
    fn words(self) -> &'static str {
        match self {
            Remark::Unmatched => "No single row of the gradebook matches",
            Remark::Marked => "Kept the mark already there, which --overwrite would replace",
            Remark::Replaced => "Replaced the mark that was there",
            Remark::Commented => "Kept the comment already there, to which --overwrite would add the feedback",
            Remark::CommentUpdated => {
                "Put the feedback in the comment that was there, in place of any earlier feedback"
            }
            Remark::Excused => "Left as they were, being excused or not assigned",
            Remark::Locked => "Left as they were, being locked in Moodle",
            Remark::Ungraded => "Left as they were, being ungraded",
            Remark::Unmarked => "Left as they were, with a rule still to be marked",
            Remark::Absent => "Left as they were, with no submission",
            Remark::CanvasGroup => {
                "These may be groups, of which Canvas names one member. On import it gives the others the same grade"
            }
        }
    }
}

fn decimal(points: Points) -> Decimal {
    Decimal::from_str_exact(&points.to_string()).unwrap_or_default()
}
