//! Grades every student of a class. Whatever one of them handed in, it costs only their own row.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::num::NonZero;
use std::sync::OnceLock;

use crate::judge::{self, Judge, Options};
use crate::language::cache;
use crate::outcome::{Class, Outcome, ProblemSummary, Shard, Source, Student, Verdict};
use crate::sandbox::Sandbox;
use crate::spec::{self, Course};
use crate::submission::{File, HandIn, Roster, Submission, assign};
use crate::{parallel, text};

/// How much of one submission's source is kept for the report.
const MAX_SOURCE_CHARACTERS: usize = 30_000;

pub struct Marker<'a> {
    sandbox: &'a Sandbox,
    course: &'a Course,
    /// The problems that were asked for, or none for any.
    wanted: Vec<&'a str>,
    options: Options,
    seed: u64,
    /// `None` inside for a problem whose file is broken.
    judges: BTreeMap<&'a str, OnceLock<Option<Judge<'a>>>>,
}

/// A student and their results, and whether they have files that answer no problem in particular.
type Marked = ((Student, Vec<Outcome>), bool);

impl<'a> Marker<'a> {
    pub fn new(
        sandbox: &'a Sandbox,
        course: &'a Course,
        wanted: Vec<&'a str>,
        options: Options,
        seed: u64,
    ) -> Marker<'a> {
        let ids: Vec<&str> = if wanted.is_empty() { course.ids().collect() } else { wanted.clone() };
        Marker {
            sandbox,
            course,
            wanted,
            options,
            seed,
            judges: ids.into_iter().map(|id| (id, OnceLock::new())).collect(),
        }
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
        let mut marked = parallel::map(&hand_ins, jobs, |hand_in| {
            let marked = self.mark(hand_in, &self.wanted);
            tick(hand_ins.len());
            marked
        });
        let attempted: BTreeSet<&str> = marked
            .iter()
            .flat_map(|((_, outcomes), _)| outcomes)
            .filter_map(|outcome| self.judges.get_key_value(outcome.problem.as_str()))
            .map(|(id, _)| *id)
            .collect();
        // A misspelt name leaves a file unclear, unless everyone else answered one and the same problem.
        if let (&[only], true) = (&Vec::from_iter(attempted.iter().copied())[..], self.wanted.is_empty()) {
            let unclear: Vec<usize> = (0..marked.len()).filter(|at| marked[*at].1).collect();
            for (at, again) in unclear.iter().zip(parallel::map(&unclear, jobs, |at| self.mark(hand_ins[*at], &[only])))
            {
                marked[*at] = again;
            }
        }
        // A shard in which nobody attempted anything must not widen what the others agree on.
        let all = !self.wanted.is_empty() || (attempted.is_empty() && (of == 1 || self.judges.len() == 1));
        let set = self.judges.keys().filter(|id| all || attempted.contains(*id));
        let problems = set
            .map(|id| self.summary(id))
            .filter(|summary| !summary.rules.is_empty() || self.judge(&summary.id).is_none())
            .collect();
        let shard = shard.map(|_| self.label(roster, number, of)).transpose()?;
        Ok(Class::new(problems, marked.into_iter().map(|(attempt, _)| attempt).collect(), shard))
    }

    fn judge(&self, id: &str) -> Option<&Judge<'a>> {
        self.judges
            .get(id)?
            .get_or_init(|| self.course.problem(id).ok().map(|problem| Judge::new(self.sandbox, problem, self.seed)))
            .as_ref()
    }

    fn summary(&self, id: &str) -> ProblemSummary {
        self.judge(id).map_or_else(|| ProblemSummary::unknown(id), |judge| judge::summary(judge.problem, &self.options))
    }

    fn mark(&self, hand_in: &HandIn, wanted: &[&'a str]) -> Marked {
        let mut student = hand_in.student.clone();
        let found = match hand_in.files() {
            Ok(found) => found,
            Err(error) => return ((Student { trouble: Some(error.to_string()), ..student }, Vec::new()), false),
        };
        let mut assignment = assign(self.course, wanted, found.files);
        let mut is_unclear = assignment.groups.is_empty() && !assignment.unplaced.is_empty();
        // Their files may be for a problem that cannot be read, and that is not their fault.
        if let Some(broken) = assignment.candidates.iter().find(|id| is_unclear && self.judge(id).is_none()) {
            assignment.groups.insert(broken, Vec::new());
            is_unclear = false;
        }
        student.trouble = is_unclear.then(|| assignment.unclear().to_string());
        let outcomes = assignment.groups.iter().map(|(id, files)| self.outcome(id, files, &found.notes)).collect();
        ((student, outcomes), is_unclear)
    }

    fn outcome(&self, id: &str, files: &[File], notes: &[String]) -> Outcome {
        let Some(judge) = self.judge(id) else { return self.summary(id).unreadable() };
        match Submission::new(judge.problem, files, None) {
            Ok(mut submission) => {
                submission.notes.extend_from_slice(notes);
                Outcome { sources: sources(&submission), ..judge.grade(&submission, &self.options, &mut |_| {}) }
            }
            Err(error) => self.summary(id).unjudged(Verdict::NotLoaded, &error.to_string()),
        }
    }

    fn label(&self, roster: &Roster, number: usize, of: usize) -> io::Result<Shard> {
        let mut parts = vec![format!("{} {:?} {:?}", self.seed, self.options.rules, self.wanted)];
        for problem in self.judges.keys().filter_map(|id| self.course.problem(id).ok()) {
            parts.extend([problem.id.clone(), cache::key([std::fs::read(&problem.path)?])]);
            for folder in problem.folder.iter() {
                for (path, _) in spec::files_under(folder)? {
                    parts.extend([cache::key([std::fs::read(folder.join(&path))?]), path]);
                }
            }
        }
        Ok(Shard {
            number,
            of,
            problems: cache::key(parts),
            roster: cache::key(roster.hand_ins.iter().map(|hand_in| &hand_in.student.name)),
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
