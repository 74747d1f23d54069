//! Writes a class's outputs: each whole or not at all, and never over a file that is not ours.
//!
//! All are first written to a hidden folder and only then moved into place, so a full disk or a kill
//! leaves the last run's as they were.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Style, csv, html, text as report};
use crate::outcome::{Class, Outcome, Row};
use crate::text;

/// Lists the files that we wrote, one a line.
const MANIFEST: &str = ".grade-files";
const STAGING: &str = ".grade-partial";
const ALWAYS: [&str; 3] = ["results.json", "grades.csv", "report.html"];
pub const GRADEBOOK: &str = "gradebook.csv";

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("{0} was not written by grade, so it will not be replaced\nhelp: move it, or choose another --out folder")]
    NotOurs(PathBuf),
    #[error("the results cannot be written to {0}: {1}")]
    Io(PathBuf, io::Error),
}

/// Fails now if [`write`] would refuse later, so that no grading is wasted.
pub fn check(folder: &Path, with_gradebook: bool) -> Result<(), FolderError> {
    fs::create_dir_all(folder).map_err(|error| FolderError::Io(folder.to_owned(), error))?;
    refuse_foreign(folder, &ours(folder), ALWAYS.into_iter().chain(with_gradebook.then_some(GRADEBOOK)))
}

pub fn write(folder: &Path, class: &Class, gradebook: Option<&[u8]>) -> Result<(), FolderError> {
    let failed = |error| FolderError::Io(folder.to_owned(), error);
    let lock = File::open(folder).map_err(failed)?;
    // Where the file system has no locks, two runs at once are the user's to avoid.
    let _ = lock.lock();
    let (before, feedback) = (ours(folder), feedback_names(class));
    let names: Vec<&str> =
        feedback.iter().map(String::as_str).chain(gradebook.map(|_| GRADEBOOK)).chain(ALWAYS).collect();
    refuse_foreign(folder, &before, names.iter().copied())?;
    let staging = folder.join(STAGING);
    let _ = fs::remove_dir_all(&staging);
    let result = stage(&staging, class, &feedback, gradebook).and_then(|()| publish(folder, &staging, &before, &names));
    let _ = fs::remove_dir_all(&staging);
    result.map_err(failed)
}

fn ours(folder: &Path) -> BTreeSet<String> {
    let is_output = |name: &&str| !name.strip_prefix("feedback/").unwrap_or(name).contains('/');
    fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default().lines().filter(is_output).map(str::to_owned).collect()
}

fn refuse_foreign<'a>(
    folder: &Path,
    ours: &BTreeSet<String>,
    names: impl Iterator<Item = &'a str>,
) -> Result<(), FolderError> {
    let foreign = names
        .filter(|name| !ours.contains(*name))
        .map(|name| folder.join(name))
        .find(|path| path.symlink_metadata().is_ok());
    foreign.map_or(Ok(()), |path| Err(FolderError::NotOurs(path)))
}

fn stage(staging: &Path, class: &Class, feedback_names: &[String], gradebook: Option<&[u8]>) -> io::Result<()> {
    fs::create_dir_all(staging.join("feedback"))?;
    let create = |name: &str, content: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        let mut file = BufWriter::with_capacity(1 << 16, File::create(staging.join(name))?);
        content(&mut file).and_then(|()| file.flush())
    };
    create("results.json", &|out| Ok(serde_json::to_writer(out, class)?))?;
    create("grades.csv", &|out| csv::write(class, out))?;
    create("report.html", &|out| html::write(class, out))?;
    gradebook.map_or(Ok(()), |csv| fs::write(staging.join(GRADEBOOK), csv))?;
    class.rows().zip(feedback_names).try_for_each(|(row, name)| fs::write(staging.join(name), feedback(&row)))
}

fn publish(folder: &Path, staging: &Path, before: &BTreeSet<String>, names: &[&str]) -> io::Result<()> {
    let now: BTreeSet<String> = names.iter().map(|name| (*name).to_owned()).collect();
    let listed = |names: &mut dyn Iterator<Item = &String>| names.map(|name| format!("{name}\n")).collect::<String>();
    fs::write(staging.join("during"), listed(&mut before.union(&now)))?;
    fs::write(staging.join("after"), listed(&mut now.iter()))?;
    fs::rename(staging.join("during"), folder.join(MANIFEST))?;
    // This works when there is no feedback yet, and saves moving each file.
    let at_once = fs::rename(staging.join("feedback"), folder.join("feedback")).is_ok();
    for name in names.iter().filter(|name| !(at_once && name.starts_with("feedback/"))) {
        fs::rename(staging.join(name), folder.join(name))?;
    }
    for stale in before.difference(&now) {
        let _ = fs::remove_file(folder.join(stale));
    }
    fs::rename(staging.join("after"), folder.join(MANIFEST))
}

/// Safe on any system, and distinct even where case is ignored.
fn feedback_names(class: &Class) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |student: &crate::outcome::Student| {
        let id = student.id.as_deref().filter(|id| !student.name.contains(id)).unwrap_or_default();
        let words: Vec<&str> = text::words(&student.name).chain(text::words(id)).collect();
        let stem: String =
            if words.is_empty() { "student".to_owned() } else { words.join("-").chars().take(60).collect() };
        let candidates = [stem.clone()].into_iter().chain((2..).map(|number: usize| format!("{stem}-{number}")));
        format!(
            "feedback/{}.txt",
            candidates.into_iter().find(|candidate| taken.insert(candidate.to_lowercase())).unwrap_or_default()
        )
    };
    class.students.iter().map(name).collect()
}

fn feedback(row: &Row) -> String {
    // With no timing, so that the same work always gets the same file.
    let report =
        |outcome: &Outcome| report::whole(&Outcome { time_ms: 0, ..outcome.clone() }.shown(false), Style::PLAIN);
    format!(
        "Feedback for {}\n\n{}",
        text::inert(&row.student.name),
        row.results.iter().map(report).collect::<Vec<_>>().join("\n")
    )
}
