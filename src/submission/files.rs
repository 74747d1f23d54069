//! All that one student handed in, with their archives opened.

use std::collections::{HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use super::error::SubmissionError;
use super::file::{Contents, File};
use super::lone::Surroundings;
use super::{archive, folder, limits, names};

const MOST_OTHERS_NAMED: usize = 5;

#[derive(Default)]
pub struct Files {
    /// Sources and data.
    pub files: Vec<File>,
    /// Set when one file was named, not a folder.
    pub entry: Option<String>,
    pub notes: Vec<String>,
    /// The names of a few files that are not source.
    pub others: Vec<String>,
}

impl Files {
    /// What is under a folder or in an archive, or one file and those that it names. Never any of the `problems`.
    pub fn at(path: &Path, problems: Option<&Path>) -> Result<Files, SubmissionError> {
        let metadata =
            path.metadata().map_err(|error| SubmissionError::Unreadable(path.display().to_string(), error))?;
        if metadata.is_dir() {
            let mut contents = folder::contents(path, problems)?;
            if !contents.files.iter().all(File::is_never_data) && folder::holds_problems(path, problems) {
                contents.files.retain(File::is_source);
                for file in &mut contents.files {
                    file.may_be_data = false;
                }
            }
            let mut found = Files::opening_archives(contents)?;
            let root: Arc<str> = folder::name_of(path).into();
            for file in &mut found.files {
                file.root = Some(root.clone());
            }
            return Ok(found);
        }
        if !metadata.is_file() {
            return Ok(Files::default());
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = File::on_disk(name.clone(), path.to_owned())?;
        let Some(language) = file.language() else {
            return Files::opening_archives(Contents { files: vec![file], notes: Vec::new() });
        };
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let files = Surroundings { folder, problems, language }.gather(file)?;
        Ok(Files { files, entry: Some(name), ..Files::default() })
    }

    /// Those that came by some other way than the disk.
    #[cfg(feature = "server")]
    pub fn among(files: Vec<File>) -> Result<Files, SubmissionError> {
        let files = archive::without_litter("the submission", files)?;
        Files::opening_archives(Contents { files, notes: Vec::new() })
    }

    /// Opens each archive that has no source file beside it. One that has is a backup or data, unless it was uploaded later.
    pub(super) fn opening_archives(contents: Contents) -> Result<Files, SubmissionError> {
        Files::opening_archives_within(contents, archive::Allowance::for_a_student())
    }

    pub(super) fn opening_archives_within(
        contents: Contents,
        mut allowance: archive::Allowance,
    ) -> Result<Files, SubmissionError> {
        let mut opening = Opening::default();
        opening.take(contents);
        let (mut opened, mut troubles) = (0, Vec::new());
        while let Some(packed) = opening.archives.pop_front() {
            if opening.has_source_beside(&packed) && !opening.is_uploaded_last(&packed, File::is_never_data) {
                opening.leave_closed(packed);
                continue;
            }
            opened += 1;
            if opened > limits::ARCHIVES {
                let limit = format!("{} archives in one submission", limits::ARCHIVES);
                troubles.push(SubmissionError::TooLarge(packed.path, limit));
                break;
            }
            match archive::open(&packed, &mut allowance) {
                Ok(inner) if opening.could_be_the_answer(&packed, &inner) => {
                    opening.drop_older_copies(&packed, &inner);
                    opening.take(inner);
                }
                Ok(inner) if inner.files.iter().any(File::is_source) && opening.is_backup(&packed) => {
                    opening.leave_closed(packed);
                }
                Ok(inner) => {
                    opening.found.others.extend(inner.files.into_iter().map(|file| file.path));
                    opening.found.files.push(packed);
                }
                Err(error @ SubmissionError::Unreadable(..)) => return Err(error),
                // An answer may be in it, unless it lies within one.
                Err(error) if error.is_our_trouble() && !opening.has_source_above(&packed) => return Err(error),
                Err(error) => troubles.push(error),
            }
        }
        // A bad archive is the student's whole trouble only if there is nothing else.
        if opening.source_folders.is_empty() && opening.possible_source_folders.is_empty() && !troubles.is_empty() {
            return Err(troubles.remove(0));
        }
        let mut found = opening.found;
        found.notes.extend(troubles.iter().map(SubmissionError::as_note));
        found.others.truncate(MOST_OTHERS_NAMED);
        Ok(found)
    }
}

#[derive(Default)]
struct Opening {
    found: Files,
    /// Those still to be opened.
    archives: VecDeque<File>,
    /// The folders that hold a source other than a test.
    source_folders: HashSet<String>,
    /// Those that hold what is source to some problems, and data to the rest.
    possible_source_folders: HashSet<String>,
}

impl Opening {
    fn take(&mut self, contents: Contents) {
        self.found.notes.extend(contents.notes);
        for file in contents.files {
            if names::archive_stem(file.name()).is_some() {
                self.archives.push_back(file);
                continue;
            }
            if !file.is_source() {
                self.found.others.push(file.path.clone());
            } else if !file.is_test() {
                let folders =
                    if file.is_never_data() { &mut self.source_folders } else { &mut self.possible_source_folders };
                folders.insert(file.folder().to_owned());
            }
            self.found.files.push(file);
        }
    }

    fn has_source_beside(&self, archive: &File) -> bool {
        self.source_folders.contains(archive.folder())
    }

    fn leave_closed(&mut self, archive: File) {
        self.found.notes.push(format!("{} was not opened, as there is source beside it.", archive.path));
        self.found.files.push(archive);
    }

    /// What may be data is taken for that if it lies within an answer.
    fn could_be_the_answer(&self, archive: &File, inner: &Contents) -> bool {
        inner.files.iter().any(|file| names::is_never_data(file.name()))
            || (inner.files.iter().any(File::is_source) && !self.has_source_above(archive) && !self.is_backup(archive))
    }

    fn is_backup(&self, archive: &File) -> bool {
        self.possible_source_folders.contains(archive.folder()) && !self.is_uploaded_last(archive, File::is_source)
    }

    fn is_uploaded_last(&self, archive: &File, counts: fn(&File) -> bool) -> bool {
        let mut beside = self.found.files.iter().filter(|file| counts(file) && file.folder() == archive.folder());
        archive.upload.is_some() && beside.all(|file| file.upload < archive.upload)
    }

    /// Leaves out the sources beside `archive` that it has later versions of.
    fn drop_older_copies(&mut self, archive: &File, inner: &Contents) {
        let Files { files, notes, .. } = &mut self.found;
        let packed: HashSet<&str> = inner.files.iter().map(File::name).collect();
        let is_older =
            |file: &mut File| file.is_source() && file.folder() == archive.folder() && packed.contains(file.name());
        for older in files.extract_if(.., is_older) {
            notes.push(format!("{} is the newest upload, so it was used in place of {}.", archive.path, older.path));
        }
    }

    fn has_source_above(&self, file: &File) -> bool {
        self.source_folders.iter().any(|folder| file.path.starts_with(folder))
    }
}
