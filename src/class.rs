//! Grades every student of a class. Whatever one of them handed in, it costs only their own row.

mod journal;
pub mod marks;

use std::collections::BTreeMap;
use std::io;
use std::num::NonZero;
use std::sync::{Arc, OnceLock};

pub use journal::Journal;

use crate::engine::{Engine, Request};
use crate::judge::Options;
use crate::outcome::{Class, ProblemSummary, Record, Shard, Source, Status, Student, Verdict};
use crate::report::{self, Detail};
use crate::spec::{Course, Problem};
use crate::submission::{Assignment, File, HandIn, Roster, Submission, SubmissionError, assign};
use crate::{digest, parallel, text};
use journal::JournalError;

/// How much of one submission's source is kept for the report.
const MAX_SOURCE_CHARACTERS: usize = 30_000;

pub struct Marker<'a> {
    engine: &'a Engine,
    course: &'a Course,
    /// The problems that were asked for, or none for any.
    wanted: Vec<&'a str>,
    options: Options,
    /// The problems that could be answered.
    ids: Vec<&'a str>,
}

/// What a class is to be graded on. It comes from the whole roster, so that every shard decides alike.
pub struct Scope<'a> {
    pub problems: Vec<ProblemSummary>,
    /// The problem that most students answered, if there is just one such.
    usual: Option<&'a str>,
}

/// Every `of`th student, from the `number`th.
#[derive(Clone, Copy)]
pub struct Part {
    pub number: usize,
    pub of: usize,
}

impl Part {
    pub const WHOLE: Part = Part { number: 1, of: 1 };

    pub fn of_roster(self, roster: &Roster) -> Vec<&HandIn> {
        roster.hand_ins.iter().skip(self.number - 1).step_by(self.of).collect()
    }
}

impl<'a> Marker<'a> {
    pub fn new(engine: &'a Engine, course: &'a Course, wanted: Vec<&'a str>, options: Options) -> Marker<'a> {
        let ids = if wanted.is_empty() { course.ids().collect() } else { wanted.clone() };
        Marker { engine, course, wanted, options, ids }
    }

    /// The problems that were asked for, or else those that anyone attempted.
    pub fn scope(&self, roster: &Roster, jobs: Option<NonZero<usize>>) -> Scope<'a> {
        let mut ids = self.ids.clone();
        let mut usual = None;
        if ids.len() > 1 {
            let answered = parallel::map(&roster.hand_ins, jobs, |hand_in| {
                let assignment = hand_in.files().and_then(|found| self.assign(found.files, None));
                assignment.unwrap_or_default().groups.into_keys().collect::<Vec<_>>()
            });
            let mut counts = BTreeMap::<&str, usize>::new();
            for id in answered.iter().flatten() {
                *counts.entry(id).or_default() += 1;
            }
            let students = answered.iter().filter(|ids| !ids.is_empty()).count();
            if let [only] = counts.keys().filter(|id| counts[*id] * 2 > students).collect::<Vec<_>>()[..] {
                usual = Some(*only);
            }
            if self.wanted.is_empty() && !counts.is_empty() {
                ids = counts.into_keys().collect();
            }
        }
        let mut problems: Vec<ProblemSummary> = ids.into_iter().map(|id| self.summary(id)).collect();
        problems.retain(|summary| !summary.rules.is_empty() || self.problem(&summary.id).is_none());
        Scope { problems, usual }
    }

    /// Takes from `journal` what an interrupted run had done, and adds to it. `tick` is called after each student.
    pub fn grade(
        &self,
        hand_ins: &[&HandIn],
        scope: Scope<'a>,
        journal: &Journal,
        jobs: Option<NonZero<usize>>,
        tick: &(dyn Fn() + Sync),
    ) -> Result<Class, JournalError> {
        let failure = OnceLock::new();
        let attempts = parallel::map(hand_ins, jobs, |hand_in| {
            // The results could not be written either, so grading on would be wasted.
            if failure.get().is_some() {
                return None;
            }
            let attempt = self.mark(hand_in, &scope, journal);
            tick();
            attempt.map_err(|error| failure.set(error)).ok()
        });
        match failure.into_inner() {
            Some(error) => Err(error),
            None => Ok(Class::new(scope.problems, attempts.into_iter().flatten().collect(), None)),
        }
    }

    /// What `grade merge` needs to know of one part.
    pub fn label(&self, roster: &Roster, Part { number, of }: Part) -> io::Result<Shard> {
        let mut parts = vec![format!("{} {:?} {:?}", self.options.seed, self.options.rules, self.wanted)];
        for problem in self.ids.iter().filter_map(|id| self.course.outline(id).ok()) {
            parts.push(problem.digest()?.to_owned());
        }
        let names = roster.hand_ins.iter().map(|hand_in| &hand_in.student.name);
        Ok(Shard {
            number,
            of,
            problems: digest::of(parts),
            roster: digest::of(names),
            chosen: !self.wanted.is_empty(),
        })
    }

    /// A misspelt name can leave files unclear. They are then taken to answer the `usual` problem.
    fn assign(&self, files: Vec<File>, usual: Option<&'a str>) -> Result<Assignment<'a>, SubmissionError> {
        let mut assignment = assign(self.course, &self.wanted, files)?;
        if assignment.groups.is_empty() && !assignment.unplaced.is_empty() {
            // Or they may be for a problem that cannot be read, which is not the student's fault.
            let broken = assignment.candidates.iter().copied().find(|id| self.problem(id).is_none());
            if let Some(id) = broken.or(usual) {
                assignment.groups.insert(id, std::mem::take(&mut assignment.unplaced));
            }
        }
        Ok(assignment)
    }

    /// `None` for one whose file is broken.
    fn problem(&self, id: &str) -> Option<&'a Arc<Problem>> {
        self.course.problem(id).ok()
    }

    fn summary(&self, id: &str) -> ProblemSummary {
        self.problem(id).map_or_else(|| ProblemSummary::unknown(id), |problem| self.options.summary(problem))
    }

    fn mark(
        &self,
        hand_in: &HandIn,
        scope: &Scope<'a>,
        journal: &Journal,
    ) -> Result<(Student, Vec<Record>), JournalError> {
        let mut student = hand_in.student.clone();
        let sorted = hand_in.files().and_then(|mut found| {
            let assignment = self.assign(std::mem::take(&mut found.files), scope.usual)?;
            Ok((assignment, found))
        });
        let (assignment, found) = match sorted {
            Ok(sorted) => sorted,
            Err(error) => {
                student.trouble = Some(error.to_string());
                return Ok((student, scope.problems.iter().map(|problem| refused(problem, &error)).collect()));
            }
        };
        if assignment.groups.is_empty() {
            student.other_files = found.others;
            if !assignment.unplaced.is_empty() {
                student.trouble = Some(assignment.unclear().to_string());
            }
        }
        let mut records = Vec::new();
        for (id, files) in &assignment.groups {
            let Some(problem) = self.problem(id) else {
                records.push(self.summary(id).unreadable());
                continue;
            };
            records.push(match Submission::new(problem, files, None) {
                Ok(mut submission) => {
                    submission.notes.extend_from_slice(&found.notes);
                    let request = Request { problem: problem.clone(), submission, options: self.options.clone() };
                    let record = self.recalled_or_graded(&request, &student, journal)?;
                    Record { sources: sources(&request.submission), ..record }
                }
                Err(error) => refused(&self.summary(id), &error),
            });
        }
        Ok((student, records))
    }

    fn recalled_or_graded(
        &self,
        request: &Request,
        student: &Student,
        journal: &Journal,
    ) -> Result<Record, JournalError> {
        // A problem whose data cannot be read has no digest, so nothing would tell if it changed.
        let Ok(digest) = request.problem.digest() else { return Ok(self.grade_one(request)) };
        let key = journal.key(digest, &student.name, &request.submission);
        if let Some(record) = journal.recall(&key) {
            return Ok(record);
        }
        let record = self.grade_one(request);
        if record.status != Status::Ungraded {
            journal.add(&key, &record)?;
        }
        Ok(record)
    }

    fn grade_one(&self, request: &Request) -> Record {
        report::record(&self.engine.grade_through(request), Detail::Usual)
    }
}

/// The result of work that no rule could be run on.
fn refused(problem: &ProblemSummary, error: &SubmissionError) -> Record {
    problem.unjudged(if error.is_our_trouble() { Verdict::Ungraded } else { Verdict::NotLoaded }, &error.to_string())
}

/// What the report shows of it.
pub fn sources(submission: &Submission) -> Vec<Source> {
    let (mut sources, mut room) = (Vec::new(), MAX_SOURCE_CHARACTERS);
    for path in &submission.own {
        let Some(text) = submission.code.text(path).filter(|_| room > 0) else { continue };
        let text = text::clip(&text, room);
        room = room.saturating_sub(text.len());
        let cells = submission.code.language.cells(path, &text);
        let source = |cell, text: &str| Source { path: path.clone(), cell, text: text.to_owned() };
        sources.extend(cells.iter().map(|cell| source(Some(cell.number), cell.text)));
        if cells.is_empty() {
            sources.push(source(None, &text));
        }
    }
    sources
}
