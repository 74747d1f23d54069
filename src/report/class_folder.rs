//! Writes a class's outputs: each whole or not at all, and never over a file that is not ours.
//!
//! All are first written to a hidden folder and only then moved into place, so a full disk or a kill
//! leaves the last run's as they were.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{Style, csv, html, text as report};
use crate::outcome::{Class, Record, Row};
use crate::text;

/// Lists the files that we wrote, a line each: a hash of its contents, a space, and its name.
const MANIFEST: &str = ".grade-files";
const STAGING: &str = ".grade-partial";
const ALWAYS: [&str; 3] = ["results.json", "grades.csv", "report.html"];
pub const GRADEBOOK: &str = "gradebook.csv";

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error(
        "{0} was not written by grade, or has been edited since, so it will not be replaced\nhelp: move it, or choose another --out folder"
    )]
    NotOurs(PathBuf),
    #[error("the results cannot be written to {0}: {1}")]
    Io(PathBuf, io::Error),
}

/// A file's name, and its line of the manifest.
type Manifest = BTreeMap<String, String>;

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
    refuse_foreign(
        folder,
        &before,
        feedback.iter().map(String::as_str).chain(gradebook.map(|_| GRADEBOOK)).chain(ALWAYS),
    )?;
    let staging = folder.join(STAGING);
    let _ = fs::remove_dir_all(&staging);
    let result = stage(&staging, class, &feedback, gradebook).and_then(|now| publish(folder, &staging, &before, &now));
    let _ = fs::remove_dir_all(&staging);
    result.map_err(failed)
}

fn manifest_line(name: &str, content: &[u8]) -> String {
    // Nobody edits this one, and its timings would make the manifest differ from run to run.
    let content = if name == "results.json" { &[] } else { content };
    format!("{:.16} {name}\n", blake3::hash(content).to_hex())
}

/// The files that we wrote and that nobody has changed.
fn ours(folder: &Path) -> Manifest {
    let unchanged = |line: &str| {
        let name = line.trim_end().split_once(' ')?.1;
        let is_output = !name.strip_prefix("feedback/").unwrap_or(name).contains('/');
        (is_output && manifest_line(name, &fs::read(folder.join(name)).ok()?) == line)
            .then(|| (name.to_owned(), line.to_owned()))
    };
    fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default().split_inclusive('\n').filter_map(unchanged).collect()
}

fn refuse_foreign<'a>(folder: &Path, ours: &Manifest, names: impl Iterator<Item = &'a str>) -> Result<(), FolderError> {
    let foreign = names
        .filter(|name| !ours.contains_key(*name))
        .map(|name| folder.join(name))
        .find(|path| path.symlink_metadata().is_ok());
    foreign.map_or(Ok(()), |path| Err(FolderError::NotOurs(path)))
}

fn stage(staging: &Path, class: &Class, feedback_names: &[String], gradebook: Option<&[u8]>) -> io::Result<Manifest> {
    fs::create_dir_all(staging.join("feedback"))?;
    let mut manifest = Manifest::new();
    let mut create = |name: &str, content: &[u8]| {
        manifest.insert(name.to_owned(), manifest_line(name, content));
        fs::write(staging.join(name), content)
    };
    create("results.json", &serde_json::to_vec(class)?)?;
    create("grades.csv", &csv::grades(class)?)?;
    create("report.html", html::report(class)?.as_bytes())?;
    gradebook.map_or(Ok(()), |csv| create(GRADEBOOK, csv))?;
    class.rows().zip(feedback_names).try_for_each(|(row, name)| create(name, feedback(&row).as_bytes()))?;
    Ok(manifest)
}

fn publish(folder: &Path, staging: &Path, before: &Manifest, now: &Manifest) -> io::Result<()> {
    // Should we be killed halfway, both the old files and the new are still ours.
    fs::write(staging.join("during"), before.values().chain(now.values()).cloned().collect::<String>())?;
    fs::write(staging.join("after"), now.values().cloned().collect::<String>())?;
    fs::rename(staging.join("during"), folder.join(MANIFEST))?;
    // This works when there is no feedback yet, and saves moving each file.
    let at_once = fs::rename(staging.join("feedback"), folder.join("feedback")).is_ok();
    for name in now.keys().filter(|name| !(at_once && name.starts_with("feedback/"))) {
        fs::rename(staging.join(name), folder.join(name))?;
    }
    for stale in before.keys().filter(|name| !now.contains_key(*name)) {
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
    let report = |outcome: &Record| {
        report::whole(&Record { time_ms: 0, ..outcome.clone() }.redacted(crate::outcome::Reader::Student), Style::PLAIN)
    };
    format!(
        "Feedback for {}\n\n{}",
        text::inert(&row.student.name),
        row.results.iter().map(report).collect::<Vec<_>>().join("\n")
    )
}
