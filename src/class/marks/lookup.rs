//! Which student, problem and rule a row of marks means.

use std::collections::HashMap;

use super::error::Mistake;
use super::sheet::Line;
use crate::outcome::{ProblemSummary, RuleSummary, Student};
use crate::report::csv::as_text;
use crate::report::gradebook::cells;
use crate::text;

/// By their names in the results.
#[derive(PartialEq, Eq, Hash)]
pub struct Place {
    pub student: String,
    pub problem: String,
    pub rule: String,
}

pub struct Lookup<'a> {
    students: Index<'a>,
    problems: &'a [ProblemSummary],
    problem_ids: Index<'a>,
    /// By problem.
    rules: Vec<Index<'a>>,
    /// Positions in `problems`.
    graded: Vec<usize>,
}

impl<'a> Lookup<'a> {
    pub fn new(students: &[&'a Student], problems: &'a [ProblemSummary], graded: &[&str]) -> Lookup<'a> {
        let mut by_name = Index::of("student", students.iter().map(|student| &student.name));
        for (at, student) in students.iter().enumerate() {
            for other in student.id.iter().chain(&student.email).chain(&student.logins) {
                by_name.add_other_name(other, at);
            }
        }
        let rules_of = |problem: &'a ProblemSummary| Index::of("rule", problem.rules.iter().map(|rule| &rule.name));
        Lookup {
            students: by_name,
            problems,
            problem_ids: Index::of("problem", problems.iter().map(|problem| &problem.id)),
            rules: problems.iter().map(rules_of).collect(),
            graded: (0..problems.len()).filter(|at| graded.contains(&problems[*at].id.as_str())).collect(),
        }
    }

    /// `None` for a problem whose file is broken, since its rules are not known.
    pub fn place(&self, line: &Line) -> Result<Option<(Place, &'a RuleSummary)>, Mistake> {
        let student = self.students.names[self.students.find(&line.student)?].to_owned();
        let at = self.problem_of(line)?;
        let problem = &self.problems[at];
        if problem.rules.is_empty() {
            return Ok(None);
        }
        let rule = &problem.rules[self.rules[at].find(&line.rule)?];
        Ok(Some((Place { student, problem: problem.id.clone(), rule: rule.name.clone() }, rule)))
    }

    /// Whether `text` names a student and a rule, as cells.
    pub fn is_like_a_row(&self, text: &str) -> bool {
        let cells: Vec<&str> = text.split([',', ';', '\t']).map(|cell| cell.trim_matches([' ', '"'])).collect();
        let names = |index: &Index| cells.iter().any(|cell| !index.fitting(cell).is_empty());
        cells.len() > 2 && names(&self.students) && self.rules.iter().any(names)
    }

    fn problem_of(&self, line: &Line) -> Result<usize, Mistake> {
        if !line.problem.is_empty() {
            return self.problem_ids.find(&line.problem);
        }
        let mut with_the_rule = self.graded.iter().filter(|at| !self.rules[**at].fitting(&line.rule).is_empty());
        match (&self.graded[..], with_the_rule.next(), with_the_rule.next()) {
            ([only], ..) | (_, Some(only), None) => Ok(*only),
            _ => Err(Mistake::Unnamed("problem")),
        }
    }
}

/// Finds one of a list by its exact name or else, if only one fits, by a name that was typed or saved otherwise.
struct Index<'a> {
    kind: &'static str,
    names: Vec<&'a str>,
    exact: HashMap<String, usize>,
    loose: HashMap<String, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn of(kind: &'static str, names: impl Iterator<Item = &'a String>) -> Index<'a> {
        let names: Vec<&str> = names.map(String::as_str).collect();
        let mut index = Index { kind, names: names.clone(), exact: HashMap::new(), loose: HashMap::new() };
        // As our own sheet writes it, unless that is another's very name.
        index.exact.extend(names.iter().enumerate().map(|(at, name)| (as_text(name), at)));
        for (at, name) in names.into_iter().enumerate() {
            index.exact.insert(name.to_owned(), at);
            index.add_other_name(name, at);
        }
        index
    }

    fn add_other_name(&mut self, name: &str, at: usize) {
        for key in loose_forms(name) {
            let fitting = self.loose.entry(key).or_default();
            if !fitting.contains(&at) {
                fitting.push(at);
            }
        }
    }

    fn fitting(&self, cell: &str) -> &[usize] {
        match self.exact.get(cell) {
            Some(at) => std::slice::from_ref(at),
            None => loose_forms(cell).iter().find_map(|key| self.loose.get(key)).map_or(&[], Vec::as_slice),
        }
    }

    fn find(&self, cell: &str) -> Result<usize, Mistake> {
        let name = text::clip(cell, 60);
        let among: Vec<&str> = match self.fitting(cell) {
            _ if cell.is_empty() => return Err(Mistake::Unnamed(self.kind)),
            [only] => return Ok(*only),
            // Namesakes have their ids after their name.
            [] => self.names.iter().copied().filter(|other| other.starts_with(&format!("{cell} ("))).collect(),
            several => several.iter().map(|at| self.names[*at]).collect(),
        };
        if among.len() > 1 {
            return Err(Mistake::Unclear { name, among: text::listed(among) });
        }
        Err(Mistake::Unknown { kind: self.kind, help: text::suggest(&name, self.names.iter().copied()), name })
    }
}

/// The likeliest first: a number as a spreadsheet rewrites it, a name without case or punctuation, and its words in any order.
fn loose_forms(name: &str) -> Vec<String> {
    if let Some(number) = cells::whole_number(name) {
        return vec![number];
    }
    let mut words: Vec<String> = name.split([' ', ',']).map(cells::folded).filter(|word| !word.is_empty()).collect();
    let in_order = words.concat();
    words.sort();
    [in_order, words.join(" ")].into_iter().filter(|form| !form.is_empty()).collect()
}
