//! What a PATH holds, sorted by the problem that it answers.

use std::path::Path;

use anyhow::{Result, bail};

use super::console;
use super::options::Common;
use crate::submission::{Assignment, Files, Problems, SubmissionError, assign, assign_file};
use crate::text;

pub struct Answers<'a> {
    path: &'a Path,
    pub assignment: Assignment<'a>,
    /// What else was learnt in finding the files.
    pub found: Files,
    /// Going by the name of their folder.
    pub student: String,
}

impl<'a> Answers<'a> {
    /// `found` is what is at `path`. If `wanted` names any problems, only those are kept.
    pub fn sort(
        path: &'a Path,
        mut found: Files,
        problems: &'a dyn Problems,
        mut wanted: Vec<&'a str>,
    ) -> Result<Answers<'a>> {
        let files = std::mem::take(&mut found.files);
        let whole = path.canonicalize()?;
        let mut folders = whole
            .ancestors()
            .skip(usize::from(found.entry.is_some()))
            .filter_map(|folder| folder.file_name()?.to_str());
        let nearest = folders.next().unwrap_or_default();
        let named = problems.named_like(nearest);
        let student = if named.is_some() { folders.next().unwrap_or(nearest) } else { nearest }.to_owned();
        // A student's own folder can be named like a problem, and still have folders for others.
        let sources = || files.iter().filter(|file| file.is_source());
        let has_problem_folders =
            || sources().any(|file| file.folder().split('/').any(|folder| problems.named_like(folder).is_some()));
        if wanted.is_empty() && found.entry.is_none() && !has_problem_folders() {
            wanted.extend(named);
        }
        let assignment = if found.entry.is_some() {
            assign_file(problems, &wanted, path, files)?
        } else {
            assign(problems, &wanted, files)?
        };
        Ok(Answers { path, assignment, found, student })
    }

    /// Whether there are sources, but none that is known to answer a problem.
    pub fn are_all_unclear(&self) -> bool {
        self.assignment.groups.is_empty() && !self.assignment.unplaced.is_empty()
    }

    /// Fails if there is nothing to grade, and warns of sources that will not be.
    pub fn check(&self, common: &Common) -> Result<()> {
        if self.are_all_unclear() {
            bail!(self.assignment.unclear());
        } else if self.assignment.groups.is_empty() {
            for note in &self.found.notes {
                console::warn(note, common);
            }
            if !self.found.others.is_empty() {
                console::warn(&format!("these are not source files: {}", text::listed(&self.found.others)), common);
            }
            bail!(SubmissionError::Nothing(self.path.display().to_string()));
        } else if !self.assignment.unplaced.is_empty() {
            console::warn(&self.assignment.unclear().to_string(), common);
        }
        Ok(())
    }

    /// How to name one of the files to the user.
    pub fn shown(&self, file: &str) -> String {
        let path = if self.path.is_dir() { self.path.join(file) } else { self.path.to_owned() };
        path.display().to_string()
    }
}
