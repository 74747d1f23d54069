//! The solutions that lie in a problem's folder, and what each should do.

use std::fs;

use crate::language;
use crate::spec::Problem;
use crate::submission::Submission;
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

/// Adds to `errors` whatever is missing, unreadable or misnamed.
pub fn gather(problem: &Problem, errors: &mut Vec<String>) -> Vec<Candidate> {
    let mut found = Vec::new();
    let by_language = |folder: &str, role: fn() -> Role| {
        let name = |submission: &Result<Submission, _>| {
            format!("{folder}/{}", submission.as_ref().map_or("", |submission| &submission.file))
        };
        Submission::each_language(problem, folder)
            .into_iter()
            .map(|submission| (name(&submission), role(), submission))
            .collect::<Vec<_>>()
    };
    found.extend(by_language("reference", || Role::Reference));
    for language in &problem.languages {
        if !found
            .iter()
            .any(|(_, _, submission)| submission.as_ref().is_ok_and(|submission| submission.code.language == *language))
        {
            errors.push(format!("there is no reference/{}", language.file_name(&problem.module)));
        }
    }
    let at = |folder: &str, name: &str, role| {
        let path = format!("{folder}/{name}");
        (path.clone(), role, Submission::at(problem, &problem.beside(&path).unwrap_or_default()))
    };
    found.extend(entries(problem, "accepted").iter().map(|name| at("accepted", name, Role::Accepted)));
    let starters = by_language("starter", || Role::Starter { written: true });
    if let (true, Some(language)) =
        (starters.is_empty() && !problem.interface.items.is_empty(), problem.languages.first())
    {
        let made =
            Submission::from_source(problem, &language.file_name(&problem.module), &language.starter(problem.job()));
        found.push(("the starter".to_owned(), Role::Starter { written: false }, made));
    }
    found.extend(starters);

    let (files, promises) = (entries(problem, "wrong"), problem.file.wrong.as_ref().map_or(&[][..], |wrong| &wrong.0));
    for (file, rules) in promises {
        if !files.contains(file) {
            errors.push(format!(
                "`wrong` names {file}, which is not in wrong/; {}",
                text::suggest(file, files.iter().map(String::as_str))
            ));
        }
        let names = problem.rules.iter().map(|rule| rule.name.as_str());
        let unknown = rules.0.iter().filter(|rule| !names.clone().any(|name| name == *rule));
        errors.extend(unknown.map(|rule| {
            format!("`wrong` names the rule `{rule}`, which does not exist; {}", text::suggest(rule, names.clone()))
        }));
    }
    let promised = |name: &String| {
        promises.iter().find(|(file, _)| file == name).map(|(_, rules)| rules.0.clone()).unwrap_or_default()
    };
    found.extend(files.iter().map(|name| at("wrong", name, Role::Wrong(promised(name)))));

    let usable = |(name, role, submission): (String, Role, Result<Submission, _>)| match submission {
        Ok(submission) => Some(Candidate { name, role, submission }),
        Err(error) => {
            errors.push(format!("{name}: {error}"));
            None
        }
    };
    found.into_iter().filter_map(usable).collect()
}

/// Each source file in `folder` is one solution, and so is each folder.
fn entries(problem: &Problem, folder: &str) -> Vec<String> {
    let listing = problem.beside(folder).and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let solutions = listing.filter_map(|entry| {
        entry.file_name().into_string().ok().filter(|name| entry.path().is_dir() || language::of_file(name).is_some())
    });
    let mut names: Vec<String> = solutions.filter(|name| !name.starts_with('.') && !name.starts_with("__")).collect();
    names.sort();
    names
}

/// For a problem with no interface to say so.
pub fn class_in_reference(candidates: &[Candidate]) -> Option<String> {
    let code = &candidates.iter().find(|candidate| matches!(candidate.role, Role::Reference))?.submission.code;
    code.text(&code.entry)?.lines().find_map(|line| text::words(line.strip_prefix("class ")?).next().map(str::to_owned))
}
