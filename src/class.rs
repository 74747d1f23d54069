//! Grades every student of a class. Whatever one of them handed in, it costs only their own row.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZero;
use std::sync::Arc;

use crate::engine::{Engine, Request};
use crate::judge::Options;
use crate::outcome::{Class, ProblemSummary, Record, Shard, Source, Student, Verdict};
use crate::report::{self, Detail};
use crate::spec::{Course, Problem};
use crate::submission::{Assignment, File, HandIn, Roster, Submission, assign};
use crate::{digest, parallel, text};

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

impl<'a> Marker<'a> {
    pub fn new(engine: &'a Engine, course: &'a Course, wanted: Vec<&'a str>, options: Options) -> Marker<'a> {
        let ids: Vec<&str> = if wanted.is_empty() { course.ids().collect() } else { wanted.clone() };
        Marker { engine, course, wanted, options, ids }
    }

    /// Grades part `number` `of` the roster, or all of it. `tick` is told the number of students after each one.
    pub fn grade(
        &self,
        roster: &Roster,
        shard: Option<(usize, usize)>,
        jobs: Option<NonZero<usize>>,
        tick: &(dyn Fn(usize) + Sync),
    ) -> io::Result<Class> {
        let (number, of) = shard.unwrap_or((1, 1));
        let hand_ins: Vec<&HandIn> = roster.hand_ins.iter().skip(number - 1).step_by(of).collect();
        let (set, usual) = self.scope(roster, jobs);
        let attempts = parallel::map(&hand_ins, jobs, |hand_in| {
            let attempt = self.mark(hand_in, usual);
            tick(hand_ins.len());
            attempt
        });
        let has_rules = |summary: &ProblemSummary| !summary.rules.is_empty() || self.problem(&summary.id).is_none();
        let problems = set.into_iter().map(|id| self.summary(id)).filter(has_rules).collect();
        let shard = shard.map(|_| self.label(roster, number, of)).transpose()?;
        Ok(Class::new(problems, attempts, shard))
    }

    /// The problems that were set, and the one that most students answered, if there is just one such.
    /// It looks at the whole class, so that every shard decides alike.
    fn scope(&self, roster: &Roster, jobs: Option<NonZero<usize>>) -> (Vec<&'a str>, Option<&'a str>) {
        let all: Vec<&str> = self.ids.clone();
        if all.len() == 1 {
            return (all, None);
        }
        let answered = parallel::map(&roster.hand_ins, jobs, |hand_in| {
            let files = hand_in.files().map(|found| found.files).unwrap_or_default();
            self.assign(files, None).groups.into_keys().collect::<Vec<_>>()
        });
        let mut counts = BTreeMap::<&str, usize>::new();
        answered.iter().flatten().for_each(|id| *counts.entry(id).or_default() += 1);
        let students = answered.iter().filter(|ids| !ids.is_empty()).count();
        let common: Vec<&str> = counts.iter().filter(|(_, count)| **count * 2 > students).map(|(id, _)| *id).collect();
        let set = if self.wanted.is_empty() && !counts.is_empty() { counts.into_keys().collect() } else { all };
        (set, common.first().copied().filter(|_| common.len() == 1))
    }

    /// A misspelt name can leave files unclear. They are then taken to answer the `usual` problem.
    fn assign(&self, files: Vec<File>, usual: Option<&'a str>) -> Assignment<'a> {
        let mut assignment = assign(self.course, &self.wanted, files);
        if assignment.groups.is_empty() && !assignment.unplaced.is_empty() {
            // Or they may be for a problem that cannot be read, which is not the student's fault.
            let broken = assignment.candidates.iter().copied().find(|id| self.problem(id).is_none());
            assignment.groups.extend(broken.or(usual).map(|id| (id, std::mem::take(&mut assignment.unplaced))));
        }
        assignment
    }

    /// `None` for one whose file is broken.
    fn problem(&self, id: &str) -> Option<&'a Arc<Problem>> {
        self.course.problem(id).ok()
    }

    fn summary(&self, id: &str) -> ProblemSummary {
        self.problem(id).map_or_else(|| ProblemSummary::unknown(id), |problem| self.options.summary(problem))
    }

    fn mark(&self, hand_in: &HandIn, usual: Option<&'a str>) -> (Student, Vec<Record>) {
        let student = hand_in.student.clone();
        let found = match hand_in.files() {
            Ok(found) => found,
            Err(error) => return (Student { trouble: Some(error.to_string()), ..student }, Vec::new()),
        };
        let assignment = self.assign(found.files, usual);
        let is_unclear = assignment.groups.is_empty() && !assignment.unplaced.is_empty();
        let outcomes: Vec<Record> =
            assignment.groups.iter().map(|(id, files)| self.outcome(id, files, &found.notes)).collect();
        let other_files = if outcomes.is_empty() { found.others } else { Vec::new() };
        (Student { trouble: is_unclear.then(|| assignment.unclear().to_string()), other_files, ..student }, outcomes)
    }

    fn outcome(&self, id: &str, files: &[File], notes: &[String]) -> Record {
        let Some(problem) = self.problem(id) else { return self.summary(id).unreadable() };
        match Submission::new(problem, files, None) {
            Ok(mut submission) => {
                submission.notes.extend_from_slice(notes);
                let request = Request { problem: problem.clone(), submission, options: self.options.clone() };
                let record = report::record(&self.engine.grade_through(&request), Detail::Usual);
                Record { sources: sources(&request.submission), ..record }
            }
            Err(error) => self.summary(id).unjudged(Verdict::NotLoaded, &error.to_string()),
        }
    }

    fn label(&self, roster: &Roster, number: usize, of: usize) -> io::Result<Shard> {
        let mut parts = vec![format!("{} {:?} {:?}", self.options.seed, self.options.rules, self.wanted)];
        for problem in self.ids.iter().filter_map(|id| self.course.outline(id).ok()) {
            parts.push(problem.digest()?.to_owned());
        }
        Ok(Shard {
            number,
            of,
            problems: digest::of(parts),
            roster: digest::of(roster.hand_ins.iter().map(|hand_in| &hand_in.student.name)),
        })
    }
}

fn sources(submission: &Submission) -> Vec<Source> {
    let mut room = MAX_SOURCE_CHARACTERS;
    let source = |path: &String| {
        let text = text::clip(&submission.code.text(path).filter(|_| room > 0)?, room);
        room = room.saturating_sub(text.len());
        Some(Source { path: path.clone(), text })
    };
    submission.own.iter().filter_map(source).collect()
}
