//! Writes a class's outputs: each whole or not at all, and never over a file that is not ours.
//!
//! All are first written to a hidden folder and only then moved into place, so a full disk or a kill
//! leaves the last run's as they were.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{csv, feedback, html};
use crate::outcome::{Class, Student};
use crate::text;

/// Lists the files that we wrote, a line each: a hash of its contents, a space, and its name.
const MANIFEST: &str = ".grade-files";
const STAGING: &str = ".grade-partial";
const ALWAYS: [&str; 3] = ["results.json", "grades.csv", "report.html"];
pub const GRADEBOOK: &str = "gradebook.csv";
const SHEET_STEM: &str = "unmarked";

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error(
        "{0} was not written by grade, or has been edited since, so it will not be replaced\nhelp: move it, or choose another --out folder"
    )]
    NotOurs(PathBuf),
    #[error("{0} may hold marks, but was not given\nhelp: add --marks {0}, or move it")]
    MarksLeftOut(PathBuf),
    #[error("the results cannot be written to {0}: {1}\nhelp: {help}", help = text::write_failure_help(.1))]
    Io(PathBuf, io::Error),
}

/// A file's name, and its line of the manifest.
type Manifest = BTreeMap<String, String>;

/// One of the files that only some runs write.
pub struct Extra {
    pub name: String,
    pub content: Vec<u8>,
}

/// Where the sheet of what is unmarked goes: never over one of the `given` files, which staff are filling in.
pub fn sheet_name(folder: &Path, given: &[PathBuf]) -> String {
    let numbered = (2..).map(|number| format!("{SHEET_STEM}-{number}.csv"));
    let mut names = [format!("{SHEET_STEM}.csv")].into_iter().chain(numbered);
    names.find(|name| !is_among(&folder.join(name), given)).unwrap_or_default()
}

/// Whether `file` lies in `folder` itself.
pub fn holds(folder: &Path, file: &Path) -> bool {
    file.file_name().is_some_and(|name| is_among(&folder.join(name), &[file.to_owned()]))
}

fn is_among(file: &Path, others: &[PathBuf]) -> bool {
    file.canonicalize().is_ok_and(|file| others.iter().any(|other| other.canonicalize().is_ok_and(|it| it == file)))
}

/// Fails now if [`write`] would refuse later, so that no grading is wasted.
pub fn check<'a>(
    folder: &Path,
    students: impl Iterator<Item = &'a Student>,
    extras: &[&str],
) -> Result<(), FolderError> {
    fs::create_dir_all(folder).map_err(|error| FolderError::Io(folder.to_owned(), error))?;
    refuse_foreign(folder, &ours(folder), &feedback_names(students), extras)
}

/// What an earlier run wrote and this one does not is removed, but for the `given` files.
pub fn write(folder: &Path, class: &Class, extras: &[Extra], given: &[PathBuf]) -> Result<(), FolderError> {
    let failed = |error| FolderError::Io(folder.to_owned(), error);
    let lock = fs::create_dir_all(folder).and_then(|()| File::open(folder)).map_err(failed)?;
    // Where the file system has no locks, two runs at once are the user's to avoid.
    let _ = lock.lock();
    let (mut before, feedback) = (ours(folder), feedback_names(class.students.iter()));
    before.retain(|name, _| name.contains('/') || !is_among(&folder.join(name), given));
    let extra_names: Vec<&str> = extras.iter().map(|extra| extra.name.as_str()).collect();
    refuse_foreign(folder, &before, &feedback, &extra_names)?;
    let staging = folder.join(STAGING);
    let _ = fs::remove_dir_all(&staging);
    let result = stage(&staging, class, extras).and_then(|now| publish(folder, &staging, &before, &now));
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
    let mut manifest = Manifest::new();
    for line in fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default().split_inclusive('\n') {
        let Some((_, name)) = line.trim_end().split_once(' ') else { continue };
        let is_output = !name.strip_prefix("feedback/").unwrap_or(name).contains('/');
        if is_output && fs::read(folder.join(name)).is_ok_and(|content| manifest_line(name, &content) == line) {
            manifest.insert(name.to_owned(), line.to_owned());
        }
    }
    manifest
}

fn refuse_foreign(folder: &Path, ours: &Manifest, feedback: &[String], extras: &[&str]) -> Result<(), FolderError> {
    let mut names = [&ALWAYS[..], extras].concat();
    if folder.join("feedback").exists() {
        names.extend(feedback.iter().map(String::as_str));
    }
    for name in names.into_iter().filter(|name| !ours.contains_key(*name)) {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() {
            let is_sheet = name.starts_with(SHEET_STEM);
            return Err(if is_sheet { FolderError::MarksLeftOut(path) } else { FolderError::NotOurs(path) });
        }
    }
    Ok(())
}

fn stage(staging: &Path, class: &Class, extras: &[Extra]) -> io::Result<Manifest> {
    fs::create_dir_all(staging.join("feedback"))?;
    let mut manifest = Manifest::new();
    let mut create = |name: &str, content: &[u8]| {
        manifest.insert(name.to_owned(), manifest_line(name, content));
        fs::write(staging.join(name), content)
    };
    each_file(class, &mut create)?;
    for extra in extras {
        create(&extra.name, &extra.content)?;
    }
    Ok(manifest)
}

/// Gives `create` the name and the content of each file that every run writes.
pub fn each_file(class: &Class, mut create: impl FnMut(&str, &[u8]) -> io::Result<()>) -> io::Result<()> {
    create("results.json", &serde_json::to_vec(class)?)?;
    create("grades.csv", &csv::grades(class)?)?;
    create("report.html", html::report(class)?.as_bytes())?;
    for (row, name) in class.rows().zip(feedback_names(class.students.iter())) {
        create(&name, feedback::plain(&row).as_bytes())?;
    }
    Ok(())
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
fn feedback_names<'a>(students: impl Iterator<Item = &'a Student>) -> Vec<String> {
    let (mut names, mut taken) = (Vec::new(), HashSet::new());
    for student in students {
        let id = student.id.as_deref().filter(|id| !student.name.contains(id)).unwrap_or_default();
        let words: Vec<&str> = text::words(&student.name).chain(text::words(id)).collect();
        let stem: String =
            if words.is_empty() { "student".to_owned() } else { words.join("-").chars().take(60).collect() };
        let (mut name, mut number) = (stem.clone(), 1);
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        names.push(format!("feedback/{name}.txt"));
    }
    names
}
