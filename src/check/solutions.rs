//! The solutions that lie in a problem's folder, and what each should do.

use super::catches;
use crate::outcome::{Outcome, RuleOutcome};
use crate::sandbox::SourceFile;
use crate::spec::Problem;
use crate::submission::{Submission, SubmissionError};
use crate::text;

pub enum Role {
    Reference,
    Accepted,
    /// One that is not `written` is made from the interface.
    Starter {
        written: bool,
    },
    /// The rules that it must fail.
    Wrong(Vec<String>),
    /// A mistake that is there for students' tests to catch, so the problem's own cases need not.
    Planted,
}

pub struct Candidate {
    pub name: String,
    pub role: Role,
    pub submission: Submission,
}

impl Role {
    pub fn is_right(&self) -> bool {
        matches!(self, Role::Reference | Role::Accepted)
    }
}

/// A candidate, and what came of it.
pub struct Graded<'a> {
    pub candidate: &'a Candidate,
    pub outcome: Outcome,
    /// With other luck, the rules that ended within their time.
    pub again: Vec<RuleOutcome>,
}

/// Adds to `errors` whatever is missing, unreadable or misnamed.
pub fn gather(problem: &Problem, errors: &mut Vec<String>) -> Vec<Candidate> {
    let mut gathering = Gathering { problem, candidates: Vec::new(), errors };
    gathering.add_each_language("reference", &problem.reference, || Role::Reference);
    let is_one_enough = problem.is_alike_in_every_language();
    for language in &problem.languages {
        if is_one_enough && !gathering.candidates.is_empty() {
            break;
        }
        if gathering.candidates.iter().all(|candidate| candidate.submission.code.language != *language) {
            gathering.errors.push(format!("there is no reference/{}", language.file_name(&problem.module)));
            if is_one_enough {
                break;
            }
        }
    }
    for name in problem.solutions_in("accepted") {
        gathering.add_at(format!("accepted/{name}"), Role::Accepted);
    }
    gathering.add_starters();
    gathering.add_mistakes();
    if problem.grades_only_tests() {
        // The reference's tests are tried on the others.
        gathering.candidates.retain(|each| matches!(each.role, Role::Reference) || !each.submission.tests.is_empty());
    }
    gathering.candidates
}

struct Gathering<'a> {
    problem: &'a Problem,
    candidates: Vec<Candidate>,
    errors: &'a mut Vec<String>,
}

impl Gathering<'_> {
    fn add(&mut self, name: String, role: Role, submission: Result<Submission, SubmissionError>) {
        match submission {
            Ok(submission) => self.candidates.push(Candidate { name, role, submission }),
            Err(error) => self.errors.push(format!("{name}: {error}")),
        }
    }

    fn add_at(&mut self, path: String, role: Role) {
        let submission = Submission::at(self.problem, &self.problem.beside(&path).unwrap_or_default());
        self.add(path, role, submission);
    }

    fn add_each_language(&mut self, folder: &str, files: &[SourceFile], role: fn() -> Role) {
        for submission in Submission::each_language(self.problem, files) {
            let name = format!("{folder}/{}", submission.as_ref().map_or("", |submission| &submission.file));
            self.add(name, role(), submission);
        }
    }

    fn add_starters(&mut self) {
        let (problem, before) = (self.problem, self.candidates.len());
        self.add_each_language("starter", &problem.starter, || Role::Starter { written: true });
        let needs_one = self.candidates.len() == before && !problem.interface.items.is_empty();
        if let Some(language) = problem.languages.first().filter(|_| needs_one) {
            let made = Submission::from_source(
                problem,
                &language.file_name(&problem.module),
                &language.starter(problem.job()),
            );
            self.add("the starter".to_owned(), Role::Starter { written: false }, made);
        }
    }

    fn add_mistakes(&mut self) {
        let files = self.problem.solutions_in("wrong");
        let promises = self.problem.file.wrong.as_ref().map_or(&[][..], |wrong| &wrong.0);
        let names: Vec<&str> = self.problem.rules.iter().map(|rule| rule.name.as_str()).collect();
        for (file, rules) in promises {
            if !files.contains(file) {
                let help = text::suggest(file, files.iter().map(String::as_str));
                self.errors.push(format!("`wrong` names {file}, which is not in wrong/; {help}"));
            }
            for rule in self.problem.rules.iter().filter(|rule| rule.is_manual() && rules.0.contains(&rule.name)) {
                self.errors
                    .push(format!("`wrong` names the rule `{}`, which is manual, so nothing fails it", rule.name));
            }
            for rule in rules.0.iter().filter(|rule| !names.contains(&rule.as_str())) {
                let help = text::suggest(rule, names.iter().copied());
                self.errors.push(format!("`wrong` names the rule `{rule}`, which does not exist; {help}"));
            }
        }
        for name in files {
            let promised = promises.iter().find(|(file, _)| *file == name).map(|(_, rules)| rules.0.clone());
            let path = format!("wrong/{name}");
            let is_planted = promised.is_none() && catches::is_to_be_caught(self.problem, &path);
            self.add_at(path, if is_planted { Role::Planted } else { Role::Wrong(promised.unwrap_or_default()) });
        }
    }
}
