//! Sorts a class's failures into groups, one for each mistake.
//!
//! A mistake shows as symptoms: rules that fail in a certain way. The commonest symptom starts a group, and takes in
//! each other symptom that most of its students have too. What only a few of them have is a second mistake. So is
//! the other of two symptoms that are each seen alone, however many students have both.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap};

use serde::Serialize;

use super::class::Class;
use super::record::{Explanation, Record};
use super::verdict::Status;

/// Students who seem to have made one mistake. Problems, rules and students are given by their positions in the class.
#[derive(Serialize)]
pub struct FailureGroup {
    pub problem: usize,
    /// `None` for a submission that did not load.
    pub rule: Option<usize>,
    /// That of its first student.
    pub headline: String,
    pub students: Vec<usize>,
    /// The other rules that most of them fail, and alike.
    pub other_rules: Vec<usize>,
}

struct Symptom {
    rule: Option<usize>,
    /// Those who have it, and are not yet in a group that accounts for it.
    students: BTreeSet<usize>,
    /// Some student has this symptom and no other.
    is_seen_alone: bool,
}

/// The largest first.
pub fn failure_groups(class: &Class) -> Vec<FailureGroup> {
    let mut groups = Vec::new();
    for problem in 0..class.problems.len() {
        let records: Vec<&Record> = class.rows().filter_map(|row| row.results.get(problem)).collect();
        groups.extend(groups_on(problem, &records));
    }
    groups.sort_by_key(|group| Reverse(group.students.len()));
    groups
}

fn groups_on(problem: usize, records: &[&Record]) -> Vec<FailureGroup> {
    let (mut symptoms, by_student) = symptoms_of(records);
    let rank = |at: usize, symptom: &Symptom| (symptom.students.len(), Reverse(symptom.rule), Reverse(at));
    let mut commonest: BinaryHeap<_> = symptoms.iter().enumerate().map(|(at, symptom)| rank(at, symptom)).collect();
    let mut groups = Vec::new();
    while let Some((size, Reverse(rule), Reverse(leading))) = commonest.pop() {
        if symptoms[leading].students.len() < size {
            commonest.push(rank(leading, &symptoms[leading]));
            continue;
        }
        let students = Vec::from_iter(std::mem::take(&mut symptoms[leading].students));
        let Some(&first) = students.first() else { continue };
        let other_rules = take_shared(&mut symptoms, leading, &by_student, &students);
        let example = failures(records[first]).into_iter().find(|(failed, _)| *failed == rule);
        let headline = example.map(|(_, failure)| failure.headline()).unwrap_or_default();
        groups.push(FailureGroup { problem, rule, headline, students, other_rules });
    }
    groups
}

/// Every symptom, and for each student the positions of theirs.
fn symptoms_of(records: &[&Record]) -> (Vec<Symptom>, Vec<Vec<usize>>) {
    let mut symptoms = Vec::new();
    let mut positions = HashMap::new();
    let mut by_student = vec![Vec::new(); records.len()];
    for (student, record) in records.iter().enumerate() {
        for (rule, failure) in failures(record) {
            let at = *positions.entry((rule, likeness(record, failure))).or_insert(symptoms.len());
            if at == symptoms.len() {
                symptoms.push(Symptom { rule, students: BTreeSet::new(), is_seen_alone: false });
            }
            symptoms[at].students.insert(student);
            by_student[student].push(at);
        }
        if let [only] = by_student[student][..] {
            symptoms[only].is_seen_alone = true;
        }
    }
    (symptoms, by_student)
}

/// Takes `students` out of each symptom that goes with their `leading` one, and gives those symptoms' rules.
fn take_shared(symptoms: &mut [Symptom], leading: usize, by_student: &[Vec<usize>], students: &[usize]) -> Vec<usize> {
    let mut sharers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for &student in students {
        for &at in by_student[student].iter().filter(|&&at| symptoms[at].students.contains(&student)) {
            sharers.entry(at).or_default().push(student);
        }
    }
    let mut rules = Vec::new();
    for (at, sharers) in sharers.into_iter().filter(|(_, sharers)| sharers.len() * 2 > students.len()) {
        if symptoms[leading].is_seen_alone && symptoms[at].is_seen_alone {
            continue;
        }
        for student in &sharers {
            symptoms[at].students.remove(student);
        }
        if let Some(rule) = symptoms[at].rule {
            rules.push(rule);
        }
    }
    rules.sort_unstable();
    rules
}

/// What kept the submission from loading, and each failed rule's first failure.
fn failures(record: &Record) -> Vec<(Option<usize>, &Explanation)> {
    let mut failures = Vec::new();
    if let Some(fault) = record.fault.as_ref().filter(|_| record.status != Status::Missing) {
        failures.push((None, fault));
    }
    for (at, rule) in record.rules.iter().enumerate().filter(|(_, rule)| rule.has_failed()) {
        if let Some(failure) = rule.failures.first() {
            failures.push((Some(at), failure));
        }
    }
    failures
}

/// The headline, less what varies for one mistake: the file's name, addresses, and figures such as bytes, times and
/// line numbers. The numbers in a wrong answer stay, as they tell one mistake from another.
fn likeness(record: &Record, failure: &Explanation) -> String {
    let mut headline = failure.headline();
    if let Some(file) = &record.file {
        headline = headline.replace(file, "");
    }
    let is_answer = failure.actual.is_some() || !failure.diff.is_empty();
    let varies = |word: &str| word.starts_with("0x") || (!is_answer && word.starts_with(|c: char| c.is_ascii_digit()));
    headline.split_inclusive(|c: char| !c.is_alphanumeric()).filter(|word| !varies(word)).collect()
}
