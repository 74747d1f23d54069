//! The jury's solutions: which of them we can take, and where they go.

use std::collections::HashSet;
use std::fs;
use std::io;

use super::draft::{Draft, unique};
use super::error::ImportError;
use super::metadata::Metadata;
use super::package::Package;
use super::remarks::Remarks;
use crate::language::{self, Language, contest};
use crate::sandbox::SourceFile;
use crate::text;

const FOLDER: &str = "submissions";
const ACCEPTED: &str = "accepted";
const KINDS: [&str; 7] = [
    ACCEPTED,
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
    "partially_accepted",
    "rejected",
    "brute_force",
];

pub struct Solution {
    /// Its path in the package.
    pub origin: String,
    pub is_accepted: bool,
    pub language: &'static dyn Language,
    /// Its path in the problem: a file, or a folder.
    pub place: String,
    files: Vec<SourceFile>,
}

/// Lays each one that is in a language of ours in `accepted/` or `wrong/`.
pub fn import(
    package: &Package,
    metadata: &Metadata,
    draft: &Draft,
    remarks: &mut Remarks,
) -> Result<Vec<Solution>, ImportError> {
    let mut solutions = Vec::new();
    for kind in package.names_in(FOLDER)? {
        let folder = format!("{FOLDER}/{kind}");
        if !KINDS.contains(&kind.as_str()) {
            if kind != "submissions.yaml" {
                remarks.leave_out_stranger(&folder, &KINDS);
            }
            continue;
        }
        for name in package.names_in(&folder)? {
            let origin = format!("{folder}/{name}");
            match read(package, metadata, &origin, remarks) {
                Ok((language, files)) => {
                    let (is_accepted, place) = (kind == ACCEPTED, String::new());
                    solutions.push(Solution { origin, is_accepted, language, place, files });
                }
                Err(error) => remarks.leave_out_for(&origin, &error),
            }
        }
    }
    let mut taken = HashSet::new();
    for at in 0..solutions.len() {
        let is_named = solutions.iter().enumerate().any(|(other, its)| other != at && its.names(&solutions[at]));
        solutions[at].lay(draft, is_named, &mut taken)?;
    }
    Ok(solutions)
}

fn read(
    package: &Package,
    metadata: &Metadata,
    origin: &str,
    remarks: &mut Remarks,
) -> Result<(&'static dyn Language, Vec<SourceFile>), ImportError> {
    let (folder, names) = package.program(origin)?;
    let (mut files, mut binaries, mut found) = (Vec::new(), Vec::new(), None);
    for name in names {
        let path = format!("{folder}/{name}");
        let bytes = metadata.constants.fill_bytes(package.bytes(&path)?);
        if bytes.contains(&0) {
            binaries.push(path);
            continue;
        }
        if let Some(version) = contest::outdated_version(&name, &text::decode(&bytes)) {
            return Err(ImportError::invalid(origin, format!("it is in {version}")));
        }
        let name = contest::usual_name(&name);
        found = found.or(language::of_file(&name).filter(|_| !contest::is_fragment(&name)));
        files.push(SourceFile::new(name, bytes));
    }
    let reason =
        if files.is_empty() && !binaries.is_empty() { "it is a binary" } else { "it is in no language of ours" };
    let language = found.ok_or_else(|| ImportError::invalid(origin, reason))?;
    binaries.iter().for_each(|path| remarks.leave_out(path, "it is a binary"));
    Ok((language, files))
}

impl Solution {
    fn stem(&self) -> &str {
        let name = self.origin.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub fn is_one_file(&self) -> bool {
        self.files.len() == 1
    }

    /// Whether, lying beside `other`, it could take that for a part of itself, as `import random` would `random.py`.
    fn names(&self, other: &Solution) -> bool {
        let has_word = |file: &SourceFile| text::words(&text::decode(&file.bytes)).any(|word| word == other.stem());
        self.is_accepted == other.is_accepted && self.language == other.language && self.files.iter().any(has_word)
    }

    fn lay(&mut self, draft: &Draft, needs_a_folder: bool, taken: &mut HashSet<String>) -> io::Result<()> {
        let home = if self.is_accepted { "accepted" } else { "wrong" };
        if let [file] = &self.files[..]
            && !needs_a_folder
            && !file.path.contains('/')
            && taken.insert(format!("{home}/{}", file.path.to_lowercase()))
        {
            self.place = format!("{home}/{}", file.path);
            return draft.write(&self.place, &file.bytes);
        }
        self.place = unique(&format!("{home}/{}", self.stem().trim_start_matches('_')), "-", taken);
        self.files.iter().try_for_each(|file| draft.write(&format!("{}/{}", self.place, file.path), &file.bytes))
    }

    pub fn remove(&self, draft: &Draft) -> io::Result<()> {
        let path = draft.path(&self.place);
        if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) }?;
        // It goes only if it is empty.
        let _ = path.parent().map(fs::remove_dir);
        Ok(())
    }

    pub fn make_reference(&self, draft: &Draft) -> io::Result<()> {
        self.remove(draft)?;
        match &self.files[..] {
            [file] => draft.write(&format!("reference/{}", self.language.file_name("main")), &file.bytes),
            files => files.iter().try_for_each(|file| draft.write(&format!("reference/{}", file.path), &file.bytes)),
        }
    }
}
