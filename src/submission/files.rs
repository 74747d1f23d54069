//! Finds the source files in what was handed in, and leaves the litter.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::{SubmissionError, archive};
use crate::language::{self, Language};
use crate::text;

pub const MAX_SOURCE_MB: u64 = 4;
/// Files and folders of any kind, litter aside.
pub const MAX_ENTRIES: usize = 20_000;
const LITTER: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"];
/// Files that mark their folder as a virtualenv, a build's output or a copy of a problem.
pub(super) const MARKS_OF_TOOLS: [&str; 4] = ["pyvenv.cfg", "CACHEDIR.TAG", "problem.yaml", "problem.yml"];

#[derive(Clone)]
pub struct File {
    /// With `/` between its parts.
    pub path: String,
    pub size: u64,
    pub(super) content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    OnDisk(PathBuf),
    InMemory(Arc<[u8]>),
    Zipped(archive::Member),
}

#[derive(Default)]
pub struct Files {
    pub files: Vec<File>,
    /// Set when one file was named, not a folder.
    pub entry: Option<String>,
    pub notes: Vec<String>,
    /// The names of a few files that are not source.
    pub others: Vec<String>,
}

impl File {
    pub fn in_memory(path: &str, bytes: &[u8]) -> File {
        File { path: path.to_owned(), size: bytes.len() as u64, content: Content::InMemory(bytes.into()) }
    }

    pub(super) fn on_disk(path: String, location: PathBuf) -> Result<File, SubmissionError> {
        let size = fs::metadata(&location).map_err(|error| SubmissionError::Unreadable(path.clone(), error))?.len();
        Ok(File { path, size, content: Content::OnDisk(location) })
    }

    pub fn language(&self) -> Option<&'static dyn Language> {
        language::of_file(&self.path)
    }

    pub fn name(&self) -> &str {
        &self.path[self.folder().len()..]
    }

    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    /// Whether it is named as a student's own tests usually are.
    pub(super) fn is_test(&self) -> bool {
        let is_mark = |part: &str| matches!(part, "test" | "tests" | "spec" | "conftest");
        self.stem().split(['_', '.', '-']).chain(self.folder().split('/')).any(is_mark)
    }

    /// With its final `/`, or empty.
    pub fn folder(&self) -> &str {
        &self.path[..self.path.rfind('/').map_or(0, |at| at + 1)]
    }

    pub(super) fn read_up_to(&self, megabytes: u64) -> Result<Vec<u8>, SubmissionError> {
        let too_large = || SubmissionError::TooLarge(self.path.clone(), format!("{megabytes} MB"));
        if self.size > megabytes << 20 {
            return Err(too_large());
        }
        // The stated size may be a lie.
        let (mut bytes, most) = (Vec::with_capacity(self.size as usize + 1), (megabytes << 20) + 1);
        let read = match &self.content {
            Content::InMemory(content) => return Ok(content.to_vec()),
            Content::OnDisk(location) => {
                fs::File::open(location).and_then(|file| file.take(most).read_to_end(&mut bytes))
            }
            Content::Zipped(member) => member.read(most, &mut bytes),
        };
        match read {
            Ok(length) if length as u64 == most => Err(too_large()),
            Ok(_) => Ok(bytes),
            Err(error) => Err(SubmissionError::Unreadable(self.path.clone(), error)),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>, SubmissionError> {
        self.read_up_to(MAX_SOURCE_MB).map(text::without_bom)
    }

    pub(super) fn imports(&self, name: &str) -> bool {
        self.language().is_some_and(|language| language.imported(&self.text()).any(|word| word == name))
    }

    /// Empty if it cannot be read, which is told when it is graded.
    pub(super) fn text(&self) -> String {
        text::decode(&self.read().unwrap_or_default()).into_owned()
    }
}

impl Files {
    /// The sources under a folder or in a zip, or one file and those that it imports. Never any under `avoid`.
    pub fn at(path: &Path, avoid: Option<&Path>) -> Result<Files, SubmissionError> {
        let shown = path.display().to_string();
        let metadata = fs::metadata(path).map_err(|error| SubmissionError::Unreadable(shown.clone(), error))?;
        if metadata.is_dir() {
            return Files::under(path, avoid)?.unzipped();
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = File::on_disk(name, path.to_owned())?;
        match file.language() {
            Some(language) if metadata.is_file() => Ok(Files::imported_by(file, language, path, avoid)),
            None if archive::is_zip(&file.path) => Files { files: vec![file], ..Files::default() }.unzipped(),
            _ => Ok(Files::default()),
        }
    }

    pub(super) fn under(folder: &Path, avoid: Option<&Path>) -> Result<Files, SubmissionError> {
        let wanted = |entry: &walkdir::DirEntry| {
            let is_foreign = || {
                MARKS_OF_TOOLS.iter().any(|mark| entry.path().join(mark).exists())
                    || avoid.is_some_and(|avoid| {
                        entry.path().file_name() == avoid.file_name() && is_same(entry.path(), avoid)
                    })
            };
            entry.depth() == 0
                || !(is_litter(&entry.file_name().to_string_lossy()) || (entry.file_type().is_dir() && is_foreign()))
        };
        let mut found = Files::default();
        for (count, entry) in WalkDir::new(folder).into_iter().filter_entry(wanted).enumerate() {
            if count > MAX_ENTRIES {
                return Err(SubmissionError::TooLarge(
                    folder.display().to_string(),
                    format!("{MAX_ENTRIES} files and folders"),
                ));
            }
            let entry =
                entry.map_err(|error| SubmissionError::Unreadable(folder.display().to_string(), error.into()))?;
            let path = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy().into_owned();
            if entry.file_type().is_dir() {
                continue;
            }
            if !is_wanted(&path) {
                found.others.push(path);
            } else if entry.file_type().is_file() || stays_inside(entry.path(), folder) {
                found.files.push(File::on_disk(path, entry.into_path())?);
            } else {
                found.notes.push(format!("{path} was left out: it is a link, or not a plain file."));
            }
        }
        found.files.sort_by(|a, b| a.path.cmp(&b.path));
        found.notes.sort();
        found.others.sort();
        Ok(found)
    }

    /// A lone file may lie among anything at all, so only what it names is taken with it.
    fn imported_by(entry: File, language: &'static dyn Language, path: &Path, avoid: Option<&Path>) -> Files {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut found = Files { entry: Some(entry.path.clone()), files: vec![entry], ..Files::default() };
        let (mut tried, mut next) = (BTreeSet::from([found.files[0].stem().to_owned()]), 0);
        while let Some(file) = found.files.get(next).filter(|_| next < MAX_ENTRIES) {
            next += 1;
            let source = file.text();
            let hyphenated =
                source.split(['"', '\'']).filter_map(|quoted| quoted.strip_prefix("./")?.split(['.', '/']).next());
            for word in language
                .imported(&source)
                .chain(hyphenated)
                .take(2000)
                .filter(|word| !word.is_empty() && !is_litter(word) && tried.insert((*word).to_owned()))
            {
                for name in language.conventions().extensions.iter().map(|extension| format!("{word}.{extension}")) {
                    let location = folder.join(&name);
                    found
                        .files
                        .extend(stays_inside(&location, folder).then(|| File::on_disk(name, location).ok()).flatten());
                }
                let package = folder.join(word);
                if package.is_dir() && !package.is_symlink() && !avoid.is_some_and(|avoid| is_same(&package, avoid)) {
                    let inner = Files::under(&package, avoid)
                        .unwrap_or_default()
                        .files
                        .into_iter()
                        .filter(|file| file.language() == Some(language));
                    found.files.extend(inner.map(|file| File { path: format!("{word}/{}", file.path), ..file }));
                }
            }
        }
        found
    }

    /// Opens each zip that has no source file beside it. One that has is a backup.
    pub(super) fn unzipped(mut self) -> Result<Files, SubmissionError> {
        let (mut pending, mut opened, mut troubles) = (std::mem::take(&mut self.files), 0, Vec::new());
        while !pending.is_empty() {
            let (zips, sources): (Vec<File>, Vec<File>) =
                pending.drain(..).partition(|file| archive::is_zip(&file.path));
            self.files.extend(sources);
            for zip in zips {
                opened += 1;
                if opened > archive::MAX_ZIPS {
                    troubles.push(SubmissionError::TooLarge(
                        zip.path,
                        format!("{} zip files in one submission", archive::MAX_ZIPS),
                    ));
                    break;
                } else if self.files.iter().any(|source| source.folder() == zip.folder() && !source.is_test()) {
                    self.notes.push(format!("{} was not opened, as there is source beside it.", zip.path));
                } else {
                    archive::open(&zip).map_or_else(
                        |error| troubles.push(error),
                        |inner| {
                            pending.extend(inner.files);
                            self.others.extend(inner.others);
                        },
                    );
                }
            }
        }
        // A bad zip is the student's whole trouble only if there is nothing else.
        if self.files.iter().all(File::is_test) && !troubles.is_empty() {
            return Err(troubles.remove(0));
        }
        self.notes.extend(troubles.iter().map(|error| format!("{error}, so it was left out.")));
        self.others.truncate(5);
        Ok(self)
    }
}

pub(super) fn is_litter(name: &str) -> bool {
    name.starts_with('.') || LITTER.contains(&name)
}

pub(super) fn is_wanted(path: &str) -> bool {
    language::of_file(path).is_some() || archive::is_zip(path)
}

pub(super) fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Whether `path` is a plain file that, with any links followed, is still inside `folder`.
fn stays_inside(path: &Path, folder: &Path) -> bool {
    path.is_file()
        && path.canonicalize().is_ok_and(|real| folder.canonicalize().is_ok_and(|folder| real.starts_with(folder)))
}
