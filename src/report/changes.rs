//! Whose score a regrade has changed, and by which rules.

use std::collections::{HashMap, HashSet};
use std::io;

use super::csv::{as_text, for_spreadsheets};
use super::{Page, Tone};
use crate::outcome::{Class, Record, RuleRecord, Verdict};
use crate::points::Points;
use crate::text;

pub const FILE: &str = "changes.csv";
const MOST_STUDENTS: usize = 10;

pub struct Changes<'a> {
    changed: Vec<Change<'a>>,
    /// Students who are only in the later results, and only in the earlier.
    came: Vec<&'a str>,
    went: Vec<&'a str>,
}

struct Change<'a> {
    before: &'a Record,
    now: &'a Record,
    rules: Vec<RuleChange<'a>>,
}

/// A rule that has been added or removed is on one side only.
struct RuleChange<'a> {
    name: &'a str,
    before: Option<&'a RuleRecord>,
    now: Option<&'a RuleRecord>,
}

impl<'a> Changes<'a> {
    /// `None` if the two have no student's problem in common, so that the later is no regrade.
    pub fn between(before: &'a Class, now: &'a Class) -> Option<Changes<'a>> {
        let earlier: HashMap<(&str, &str), &Record> =
            before.results.iter().map(|record| ((record.student.as_str(), record.problem.as_str()), record)).collect();
        let pair = |now: &'a Record| Some((*earlier.get(&(now.student.as_str(), now.problem.as_str()))?, now));
        let mut pairs = now.results.iter().filter_map(pair).peekable();
        pairs.peek()?;
        let changed = pairs.filter_map(|(before, now)| Change::of(before, now)).collect();
        Some(Changes { changed, came: only_in(now, before), went: only_in(before, now) })
    }

    pub fn are_any(&self) -> bool {
        !self.changed.is_empty()
    }

    pub fn write(&self, page: &mut Page, names_problems: bool) {
        let students: HashSet<&str> = self.changed.iter().map(|change| change.now.student.as_str()).collect();
        page.blank();
        match students.len() {
            0 => page.prose(0, Tone::Strong, "No score has changed since the last run"),
            count => {
                page.prose(0, Tone::Strong, &format!("Changed since the last run: {}", text::count(count, "student")))
            }
        }
        for Change { before, now, rules } in self.changed.iter().take(MOST_STUDENTS) {
            let problem = if names_problems { format!("{} ", now.problem) } else { String::new() };
            let rules =
                text::listed(rules.iter().map(|it| format!("{} {} → {}", it.name, shown(it.before), shown(it.now))));
            let words = format!("{problem}{} → {} ({rules})", total(before), total(now));
            page.labelled(2, (Tone::Accent, &format!("{}: ", text::clip(&now.student, 30))), Tone::Plain, &words);
        }
        if self.changed.len() > MOST_STUDENTS {
            page.prose(2, Tone::Quiet, &format!("… and {} more, in {FILE}", self.changed.len() - MOST_STUDENTS));
        }
        for (label, names) in [("New: ", &self.came), ("No longer here: ", &self.went)] {
            if !names.is_empty() {
                page.labelled(2, (Tone::Warning, label), Tone::Plain, &text::listed(names));
            }
        }
    }

    /// A row for each rule.
    pub fn csv(&self) -> io::Result<Vec<u8>> {
        let mut csv = for_spreadsheets();
        csv.write_record(["student", "problem", "score before", "score now", "rule", "points before", "points now"])?;
        for Change { before, now, rules } in &self.changed {
            for rule in rules {
                let [student, problem, name] = [&now.student, &now.problem, rule.name].map(as_text);
                csv.write_record([
                    student,
                    problem,
                    total(before),
                    total(now),
                    name,
                    shown(rule.before),
                    shown(rule.now),
                ])?;
            }
        }
        csv.into_inner().map_err(|error| error.into_error())
    }
}

impl<'a> Change<'a> {
    fn of(before: &'a Record, now: &'a Record) -> Option<Change<'a>> {
        let in_before: HashMap<&str, &RuleRecord> =
            before.rules.iter().map(|rule| (rule.name.as_str(), rule)).collect();
        let in_now: HashSet<&str> = now.rules.iter().map(|rule| rule.name.as_str()).collect();
        let mut rules = Vec::new();
        for rule in &now.rules {
            rules.push(RuleChange {
                name: &rule.name,
                before: in_before.get(rule.name.as_str()).copied(),
                now: Some(rule),
            });
        }
        for rule in before.rules.iter().filter(|rule| !in_now.contains(rule.name.as_str())) {
            rules.push(RuleChange { name: &rule.name, before: Some(rule), now: None });
        }
        // To rename a rule changes no score.
        let is_total_same = before.score == now.score;
        rules.retain(|rule| match (rule.before, rule.now) {
            (Some(before), Some(now)) => before.score != now.score,
            (Some(only), None) | (None, Some(only)) => !is_total_same && only.score != Some(Points::ZERO),
            (None, None) => false,
        });
        (!rules.is_empty()).then_some(Change { before, now, rules })
    }
}

fn only_in<'a>(class: &'a Class, other: &Class) -> Vec<&'a str> {
    let others: HashSet<&str> = other.students.iter().map(|student| student.name.as_str()).collect();
    class.students.iter().map(|student| student.name.as_str()).filter(|name| !others.contains(name)).collect()
}

fn total(record: &Record) -> String {
    record.score.map_or(Verdict::Ungraded.words().to_owned(), |score| score.to_string())
}

fn shown(rule: Option<&RuleRecord>) -> String {
    let Some(rule) = rule else { return "no such rule".to_owned() };
    rule.score.map_or(rule.verdict.words().to_owned(), |score| score.to_string())
}
