//! The points and comments that staff give in a spreadsheet, for manual rules and in place of the judge's.

mod error;
mod lookup;
mod sheet;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::outcome::{Class, Mark, ProblemSummary, Record, Student, Verdict};
use crate::text;
use error::{MarksError, Mistake, RowMistake};
use lookup::{Lookup, Place};
use sheet::{Line, Sheet};

/// Every row has been found to name a student and a rule, and to fit that rule.
#[derive(Default)]
pub struct Marks(HashMap<Place, Entry>);

struct Entry {
    /// Empty for a row that is yet to be filled in.
    mark: Mark,
    file: PathBuf,
    row: usize,
}

/// What a sheet may name.
pub struct Known<'a> {
    /// The whole class, even if only a part of it is to be graded.
    pub students: &'a [&'a Student],
    /// With all their rules, even those that are not to be graded.
    pub problems: &'a [ProblemSummary],
    /// The ids of those that are, which a row need not name.
    pub graded: &'a [&'a str],
}

impl Marks {
    pub fn read(files: &[PathBuf], known: &Known) -> Result<Marks, MarksError> {
        let mut marks = Marks::default();
        if files.is_empty() {
            return Ok(marks);
        }
        let lookup = Lookup::new(known.students, known.problems, known.graded);
        for file in files {
            let mut mistakes = Vec::new();
            for line in Sheet::read(file)?.lines() {
                if let Err(mistake) = marks.add(file, &line, &lookup) {
                    mistakes.push(RowMistake { row: line.row, mistake });
                }
            }
            if !mistakes.is_empty() {
                return Err(MarksError::Rows(file.clone(), mistakes));
            }
        }
        Ok(marks)
    }

    fn add(&mut self, file: &Path, line: &Line, lookup: &Lookup) -> Result<(), Mistake> {
        let (place, rule) = match lookup.place(line) {
            Ok(Some(found)) => found,
            // A student may have left since the sheet was written.
            Err(_) if line.is_blank() => return Ok(()),
            other => return other.map(drop),
        };
        if line.comment.lines().skip(1).any(|text| lookup.is_like_a_row(text)) {
            return Err(Mistake::OpenQuote);
        }
        let mark = Mark { points: line.points(rule.points)?, comment: line.comment.replace('\t', " ") };
        let earlier = self.0.get(&place).filter(|earlier| earlier.mark != Mark::default());
        let mark = match earlier {
            Some(_) if line.is_blank() => return Ok(()),
            Some(earlier) if over(&earlier.mark, &mark) != over(&mark, &earlier.mark) => {
                let elsewhere = Some(earlier.file.clone()).filter(|earlier| earlier != file);
                return Err(Mistake::Twice { row: earlier.row, elsewhere });
            }
            Some(earlier) => over(&mark, &earlier.mark),
            None => mark,
        };
        self.0.insert(place, Entry { mark, file: file.to_owned(), row: line.row });
        Ok(())
    }

    /// Gives how many marks were for problems or rules that `class` was not graded on.
    pub fn apply(&self, class: &mut Class) -> usize {
        let mut by_student: HashMap<&str, Vec<(&Place, &Mark)>> = HashMap::new();
        for (place, entry) in self.0.iter().filter(|(_, entry)| entry.mark != Mark::default()) {
            by_student.entry(&place.student).or_default().push((place, &entry.mark));
        }
        let mut unused = 0;
        for records in class.results.chunks_mut(class.problems.len().max(1)) {
            for (place, mark) in by_student.remove(records[0].student.as_str()).unwrap_or_default() {
                let mut pairs = records.iter_mut().zip(&class.problems);
                let found = pairs.find(|(record, _)| record.problem == place.problem);
                if !found.is_some_and(|(record, problem)| set(record, problem, &place.rule, mark)) {
                    unused += 1;
                }
            }
        }
        unused
    }

    /// Fails if the results `now` would lose a mark of those `before`, of which no sheet says anything.
    pub fn check_none_is_forgotten(&self, before: &Class, now: &Class) -> Result<(), MarksError> {
        let mut marked = HashSet::new();
        for record in &before.results {
            let rules = record.rules.iter().filter(|rule| rule.mark.is_some());
            marked.extend(rules.map(|rule| (&record.student, &record.problem, &rule.name)));
        }
        let mut forgotten = Vec::new();
        for record in &now.results {
            for rule in record.rules.iter().filter(|rule| rule.mark.is_none()) {
                let was_marked = marked.contains(&(&record.student, &record.problem, &rule.name));
                if was_marked && self.sheet_with(record, &rule.name).is_none() {
                    forgotten.push(format!("{} ({})", record.student, rule.name));
                }
            }
        }
        if forgotten.is_empty() { Ok(()) } else { Err(MarksError::Forgotten(text::listed(forgotten))) }
    }

    /// The sheet that has a row for this rule of this record's.
    pub fn sheet_with(&self, record: &Record, rule: &str) -> Option<&Path> {
        let place = Place { student: record.student.clone(), problem: record.problem.clone(), rule: rule.to_owned() };
        Some(&self.0.get(&place)?.file)
    }
}

/// `mark`, with whatever it leaves empty taken from the one `beneath` it.
fn over(mark: &Mark, beneath: &Mark) -> Mark {
    let comment = if mark.comment.is_empty() { &beneath.comment } else { &mark.comment };
    Mark { points: mark.points.or(beneath.points), comment: comment.clone() }
}

/// False if the record has no rule of that `name`.
fn set(record: &mut Record, problem: &ProblemSummary, name: &str, mark: &Mark) -> bool {
    let Some(rule) = record.rules.iter_mut().find(|rule| rule.name == name) else { return false };
    // In work that is missing, it was not run.
    if mark.points.is_some() && problem.rules.iter().any(|rule| rule.manual && rule.name == name) {
        rule.verdict = Verdict::Unmarked;
    }
    // A shard may have been marked already.
    rule.set_mark(over(mark, &rule.mark.clone().unwrap_or_default()));
    *record = std::mem::take(record).totalled();
    true
}
