//! A whole class's results, as `results.json` holds them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, ForStaff, Record, RuleRecord, Status, Verdict};
use crate::points::Points;
use crate::text;

#[derive(Default, Deserialize, Serialize)]
pub struct Class {
    pub version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The problems that were set: those asked for, or else those that anyone attempted.
    pub problems: Vec<ProblemSummary>,
    pub students: Vec<Student>,
    /// For each student in turn, one for each problem.
    #[serde(serialize_with = "for_staff")]
    pub results: Vec<Record>,
}

fn for_staff<S: serde::Serializer>(records: &[Record], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(records.iter().map(ForStaff))
}

/// Which part of a class this is, and what all the parts must have in common.
#[derive(Clone, Deserialize, Serialize)]
pub struct Shard {
    /// From 1.
    pub number: usize,
    pub of: usize,
    /// A hash of the problems and the options.
    pub problems: String,
    /// A hash of the whole class's names.
    pub roster: String,
    /// Whether `--problem` chose the problems.
    #[serde(default)]
    pub chosen: bool,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct ProblemSummary {
    pub id: String,
    pub title: String,
    pub rules: Vec<RuleSummary>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct RuleSummary {
    pub name: String,
    pub points: Points,
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub manual: bool,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Student {
    /// No two students of a class have the same.
    pub name: String,
    /// The system whose download they came in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lms: Option<Lms>,
    /// As that system knows them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// What their login could be, if their name is GitHub Classroom's `SLUG-login`, or only a guess at Blackboard's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub logins: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// Whether staff have dropped them from a course that is served.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dropped: bool,
    /// Why what they handed in could not be read, or could not be matched to a problem.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trouble: Option<String>,
    /// What they handed in, if none of it was source for these problems.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_files: Vec<String>,
    /// Canvas takes feedback only in answer to one of these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uploads: Vec<Upload>,
}

/// A file as Canvas knows it.
#[derive(Clone, Deserialize, Serialize)]
pub struct Upload {
    pub id: u64,
    pub name: String,
}

/// One system's ids mean nothing in another's gradebook.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lms {
    Canvas,
    /// Its ids are made up for the assignment.
    CanvasAnonymous,
    /// For a team, the name and the id are its group's.
    Moodle,
    /// Its ids are the school's own.
    Gradescope,
    /// The name is a username.
    Blackboard,
    Brightspace,
    /// An account on our own server. The id is Canvas's, and the logins are all else that staff know it by.
    Grade,
}

/// One student's results on all the problems.
pub struct Row<'a> {
    pub student: &'a Student,
    pub results: &'a [Record],
}

#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    #[error(
        "one of these is the result of a whole run, not of `grade class --shard K/N`\nhelp: to add marks or a gradebook to a whole run, give them to `grade class`"
    )]
    NotAShard,
    #[error("these shards were graded against different problems, or with different options")]
    DifferentProblems,
    #[error("these shards come from different classes, or were cut into different numbers of parts")]
    DifferentClasses,
    #[error("shard {0} is given twice")]
    Repeated(usize),
    #[error("of {1} shards, these are missing: {0}")]
    Missing(String, usize),
}

impl Student {
    /// Without the id that tells namesakes apart.
    pub fn own_name(&self) -> &str {
        let without_id = |id: &String| self.name.strip_suffix(&format!("({id})"));
        self.id.as_ref().and_then(without_id).unwrap_or(&self.name).trim_end()
    }
}

impl Shard {
    /// `labels` are in order of number.
    fn check_all_there(labels: &[&Shard]) -> Result<(), MergeError> {
        for pair in labels.windows(2) {
            if pair[0].problems != pair[1].problems {
                return Err(MergeError::DifferentProblems);
            } else if (&pair[0].roster, pair[0].of) != (&pair[1].roster, pair[1].of) {
                return Err(MergeError::DifferentClasses);
            } else if pair[0].number == pair[1].number {
                return Err(MergeError::Repeated(pair[0].number));
            }
        }
        let of = labels.first().map_or(0, |shard| shard.of);
        if labels.len() != of {
            let absent =
                (1..=of.min(labels.len() + 1000)).filter(|number| labels.iter().all(|shard| shard.number != *number));
            return Err(MergeError::Missing(text::listed(absent.map(|number| number.to_string())), of));
        }
        Ok(())
    }
}

impl Class {
    /// Takes each student with the problems that they attempted, and marks the rest as missing.
    pub fn new(problems: Vec<ProblemSummary>, attempts: Vec<(Student, Vec<Record>)>, shard: Option<Shard>) -> Class {
        let mut class = Class { version: FORMAT_VERSION, shard, problems, ..Class::default() };
        for (student, mut outcomes) in attempts {
            for problem in &class.problems {
                let outcome = match outcomes.iter().position(|outcome| outcome.problem == problem.id) {
                    Some(at) => outcomes.swap_remove(at),
                    None => problem.missing(&student),
                };
                class.results.push(Record { student: student.name.clone(), ..outcome });
            }
            class.students.push(student);
        }
        class
    }

    pub fn merge(mut shards: Vec<Class>) -> Result<Class, MergeError> {
        shards.sort_by_key(|class| class.shard.as_ref().map(|shard| shard.number));
        let labels: Option<Vec<&Shard>> = shards.iter().map(|class| class.shard.as_ref()).collect();
        Shard::check_all_there(&labels.ok_or(MergeError::NotAShard)?)?;
        let (mut problems, mut attempts) = (BTreeMap::new(), Vec::new());
        for shard in shards {
            let mut results = shard.results.into_iter();
            for (turn, student) in shard.students.into_iter().enumerate() {
                attempts.push((turn, (student, results.by_ref().take(shard.problems.len()).collect())));
            }
            problems.extend(shard.problems.into_iter().map(|problem| (problem.id.clone(), problem)));
        }
        // Students were dealt to the shards in turn, so this puts them back in order.
        attempts.sort_by_key(|(turn, _)| *turn);
        Ok(Class::new(
            problems.into_values().collect(),
            attempts.into_iter().map(|(_, attempt)| attempt).collect(),
            None,
        ))
    }

    /// Drops every problem but those in `ids`.
    pub fn keep_problems(&mut self, ids: &[String]) {
        self.problems.retain(|problem| ids.contains(&problem.id));
        self.results.retain(|outcome| ids.contains(&outcome.problem));
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let results = self.results.chunks(self.problems.len().max(1)).chain(std::iter::repeat(&[][..]));
        self.students.iter().zip(results).map(|(student, results)| Row { student, results })
    }

    pub fn max_score(&self) -> Points {
        self.problems.iter().map(ProblemSummary::max_score).sum()
    }
}

impl ProblemSummary {
    /// For a problem whose file cannot be read.
    pub fn unknown(id: &str) -> ProblemSummary {
        ProblemSummary { id: id.to_owned(), title: id.to_owned(), rules: Vec::new() }
    }

    pub fn max_score(&self) -> Points {
        self.rules.iter().map(|rule| rule.points).sum()
    }

    /// The result of a student whom no rule could be run for.
    pub fn unjudged(&self, verdict: Verdict, reason: &str) -> Record {
        let rule = |rule: &RuleSummary| {
            // Code that does not run can still be read.
            let verdict = if rule.manual && verdict != Verdict::NotRun { Verdict::Unmarked } else { verdict };
            RuleRecord { name: rule.name.clone(), max_score: rule.points, hidden: rule.hidden, ..RuleRecord::default() }
                .judged(verdict)
        };
        let (rules, fault) = (self.rules.iter().map(rule).collect(), Some(super::Explanation::saying(reason)));
        Record { problem: self.id.clone(), rules, fault, ..Record::default() }.totalled()
    }

    /// The mistake itself is not quoted, as its line could be from a hidden case.
    pub fn unreadable(&self) -> Record {
        self.unjudged(
            Verdict::Ungraded,
            "This problem's own file has a mistake. Its author can see it with `grade check`.",
        )
    }

    pub fn missing(&self, student: &Student) -> Record {
        let reason = match (&student.trouble, &student.other_files[..]) {
            (Some(trouble), _) => return self.unjudged(Verdict::NotLoaded, trouble),
            (None, []) => "Nothing was handed in for this problem.".to_owned(),
            (None, others) => format!("No source file was handed in, only: {}", text::listed(others)),
        };
        Record { status: Status::Missing, score: Some(Points::ZERO), ..self.unjudged(Verdict::NotRun, &reason) }
    }
}

impl Row<'_> {
    /// `None` if any problem is ungraded.
    pub fn total(&self) -> Option<Points> {
        self.results.iter().map(|outcome| outcome.score).sum()
    }

    /// `None` too while any rule is unmarked.
    pub fn final_total(&self) -> Option<Points> {
        self.results.iter().map(Record::final_score).sum()
    }

    pub fn is_unmarked(&self) -> bool {
        self.results.iter().any(|record| record.unmarked().next().is_some())
    }

    /// Not even a file that cannot be graded, and staff have given no points.
    pub fn has_nothing_in(&self) -> bool {
        self.status() == Status::Missing && self.student.other_files.is_empty() && self.total() == Some(Points::ZERO)
    }

    /// Work on only some of the problems counts as failed.
    pub fn status(&self) -> Status {
        let all = |status| self.results.iter().all(|outcome| outcome.status == status);
        match self.total() {
            None => Status::Ungraded,
            Some(_) if all(Status::Missing) => Status::Missing,
            Some(_) if all(Status::Passed) => Status::Passed,
            Some(_) => Status::Failed,
        }
    }
}
