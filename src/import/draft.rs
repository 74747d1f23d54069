//! The problem as it is built up, away from the course until it is whole.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::data::{SAMPLE, SECRET};
use super::error::ImportError;
use super::package::Package;
use super::part::Part;
use crate::points::Points;
use crate::spec::file::{ProblemFile, RuleFile, ValidatorFile};
use crate::spec::{self, Course, Problem};

pub struct Draft {
    id: String,
    /// Holds nothing but this problem's folder.
    course: PathBuf,
    pub file: ProblemFile,
    /// For the top of its problem file.
    pub comments: Vec<String>,
}

impl Draft {
    pub fn new(id: &str, course: PathBuf) -> Draft {
        Draft { id: id.to_owned(), course, file: ProblemFile::default(), comments: Vec::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.course.join(&self.id).join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::write(path, bytes)
    }

    /// A rule for each part, with a folder of data that no other rule's lies in.
    pub fn add_rules(
        &mut self,
        package: &Package,
        parts: &[Part],
        validator: &ValidatorFile,
    ) -> Result<(), ImportError> {
        let (mut names, mut folders) = (HashSet::new(), HashSet::new());
        for part in parts {
            let inside = format!("{}/", part.name);
            let holds_others = parts.iter().any(|other| other.name.starts_with(&inside));
            let folder = format!("data/{}{}", part.name, if holds_others { "-cases" } else { "" });
            let folder = unique(&folder, "-", &mut folders);
            let mut stems = HashSet::new();
            for case in &part.cases {
                let stem = unique(case.name.strip_prefix(&inside).unwrap_or(&case.name), "-", &mut stems);
                package.copy(&format!("data/{}.in", case.name), &self.path(&format!("{folder}/{stem}.in")))?;
                if case.answer_bytes.is_some() {
                    package.copy(&format!("data/{}.ans", case.name), &self.path(&format!("{folder}/{stem}.ans")))?;
                }
            }
            let flags = part.cases.first().map(|case| case.flags.clone()).unwrap_or_default();
            self.file.rules.push(RuleFile {
                name: unique(&rule_name(&part.name), " ", &mut names),
                points: Some(points(part)?),
                hidden: !part.is_sample(),
                partial: part.is_partial && part.cases.len() > 1,
                data: Some(folder),
                validator: Some(ValidatorFile { flags, ..validator.clone() }),
                ..RuleFile::default()
            });
        }
        Ok(())
    }

    /// Writes its problem file, and reads it back as any other.
    pub fn load(&self) -> Result<Arc<Problem>, ImportError> {
        let comments: String = self.comments.iter().map(|line| format!("# {line}\n")).collect();
        self.write("problem.yaml", comments + &serde_yaml::to_string(&self.file).map_err(io::Error::other)?)?;
        Ok(Course::open(&self.course)?.frozen(&self.id)?)
    }

    /// Makes it appear in the folder of `problems` whole or not at all. Nothing there is replaced.
    pub fn publish(&self, problems: &Path) -> io::Result<()> {
        let (made, target) = (self.course.join(&self.id), problems.join(&self.id));
        match fs::rename(&made, &target) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {}
            result => return result,
        }
        let beside = tempfile::Builder::new().prefix(".importing").tempdir_in(problems)?;
        let copy = beside.path().join(&self.id);
        for (path, _) in spec::files_under(&made)? {
            let to = copy.join(&path);
            fs::create_dir_all(to.parent().unwrap_or(&copy))?;
            fs::copy(made.join(path), to)?;
        }
        fs::rename(copy, target)
    }
}

/// `wanted`, with a number after it if it is among those `taken` in any case of letters.
pub fn unique(wanted: &str, joint: &str, taken: &mut HashSet<String>) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while !taken.insert(name.to_lowercase()) {
        number += 1;
        name = format!("{wanted}{joint}{number}");
    }
    name
}

fn rule_name(group: &str) -> String {
    match group {
        SAMPLE => "Samples".to_owned(),
        SECRET => "Secret Cases".to_owned(),
        _ => group.strip_prefix("secret/").unwrap_or(group).to_owned(),
    }
}

fn points(part: &Part) -> Result<Points, ImportError> {
    // Sums of floats leave dust in the last digits.
    let rounded = (part.points * 1e6).round() / 1e6;
    serde_json::from_value(rounded.into()).map_err(|error| ImportError::invalid(&format!("data/{}", part.name), error))
}
