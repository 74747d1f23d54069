//! A suite's files: which of those beside the tests they need, and where those lie when the tests run.
//!
//! Only what is mentioned is taken, since a submission can read it, and a handout holds it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::{fs, io};

use super::mentions::Mentions;
use crate::language::code::Code;
use crate::language::tools::{Suite, SuitePlace};
use crate::sandbox::SourceFile;
use crate::text;

const MAX_MB: u64 = 64;
const MAX_ENTRIES: usize = 100_000;

pub fn read(place: &SuitePlace) -> io::Result<Suite> {
    let name = place.file.file_name().unwrap_or_default().to_string_lossy();
    let folder = place.file.parent().unwrap_or(Path::new(""));
    let (mentions, secret) = (Mentions::default(), Mentions::default());
    let mut search = Search { place, mentions, secret, found: BTreeMap::new(), bytes: 0, entries: 0 };
    // One that cannot be read is its own rule's mistake.
    for bytes in place.hidden_tests.iter().flat_map(fs::read) {
        search.secret.read(&text::decode(&bytes));
    }
    search.take(place.file, name.to_string())?;
    // Each source that is taken may mention more.
    loop {
        let count = search.found.len();
        search.look_in(folder, "", Reach::Mentioned)?;
        if search.found.len() == count {
            break;
        }
    }
    let mut files = Vec::from_iter(search.found.remove(&*name));
    files.extend(search.found.into_values());
    // As `runpy.run_path("main.py", run_name="__main__")` does, and the suite's own main block does not.
    let starts_main = |line: &str| line.contains("__main__") && !line.starts_with("if ");
    let runs_program = sources(&files).any(|source| source.lines().any(starts_main));
    Ok(Suite { target: format!("{name}{}", place.node), files, runs_program })
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Mentioned,
    /// The folder itself is named, so a test may well list it.
    AllData,
}

struct Search<'a> {
    place: &'a SuitePlace<'a>,
    mentions: Mentions,
    /// What hidden tests mention.
    secret: Mentions,
    /// By their paths from the tests' folder.
    found: BTreeMap<String, SourceFile>,
    bytes: u64,
    entries: usize,
}

impl Search<'_> {
    fn look_in(&mut self, folder: &Path, prefix: &str, reach: Reach) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            self.entries += 1;
            if self.entries > MAX_ENTRIES {
                return Err(io::Error::other("there are too many files in the folders that it names"));
            }
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            // A solution may happen to lie beside its tests.
            let is_solution = prefix.is_empty() && name.strip_suffix(".py").unwrap_or(&name) == self.place.module;
            let is_off_limits = self.place.off_limits.contains(&path);
            let relative = format!("{prefix}{name}");
            if is_solution || is_off_limits || name == "__pycache__" || self.found.contains_key(&relative) {
                continue;
            }
            if path.is_dir() {
                if self.is_wanted_data(&name, reach) {
                    self.look_in(&path, &format!("{relative}/"), Reach::AllData)?;
                } else if self.mentions.imports(&name) {
                    self.look_in(&path, &format!("{relative}/"), Reach::Mentioned)?;
                }
            } else if path.is_file() && self.is_wanted_file(&path, &relative, &name, reach) {
                self.take(&path, relative)?;
            }
        }
        Ok(())
    }

    fn is_wanted_file(&self, path: &Path, relative: &str, name: &str, reach: Reach) -> bool {
        let Some(module) = name.strip_suffix(".py") else { return self.is_wanted_data(name, reach) };
        let is_implied = relative == "conftest.py" || relative.ends_with("/__init__.py");
        let is_hidden = self.place.hidden_tests.iter().any(|hidden| hidden == path);
        let is_a_sample = reach == Reach::AllData && !is_hidden && self.is_wanted_data(name, Reach::Mentioned);
        is_implied || is_a_sample || self.mentions.imports(module) || self.mentions.names(name)
    }

    fn is_wanted_data(&self, name: &str, reach: Reach) -> bool {
        let may_be_meant = reach == Reach::AllData || self.mentions.could_name(name);
        self.mentions.names(name) || (may_be_meant && !name.starts_with('.') && !self.secret.names(name))
    }

    fn take(&mut self, path: &Path, relative: String) -> io::Result<()> {
        self.bytes += fs::metadata(path)?.len();
        if self.bytes > MAX_MB << 20 {
            return Err(io::Error::other(format!("with {relative}, the files that it names hold over {MAX_MB} MB")));
        }
        let file = SourceFile::new(format!("{}{relative}", Suite::FOLDER), fs::read(path)?);
        if is_source(&file) {
            self.mentions.read(&text::decode(&file.bytes));
        }
        self.found.insert(relative, file);
        Ok(())
    }
}

/// The submission's files with the suite's, as the tests are run.
pub fn laid_over(code: &Code, suite: &Suite) -> Code {
    laid_over_as(code, suite, is_source)
}

/// The suite's files are data, but for those that `is_code` picks.
pub fn laid_over_as(code: &Code, suite: &Suite, is_code: fn(&SourceFile) -> bool) -> Code {
    let texts = || suite.files.iter().filter(|file| is_code(file)).map(|file| text::decode(&file.bytes));
    let mut files = code.files.clone();
    // Tests that do not find their data from `__file__` were written to be run in its folder.
    let is_anchored = |line: &str| line.contains("__file__") && !line.contains("sys.path");
    if !texts().any(|source| source.lines().any(is_anchored)) {
        let data: Vec<SourceFile> = suite.files.iter().filter(|file| !is_code(file)).map(unfoldered).collect();
        let paths: HashSet<&str> = data.iter().map(|file| file.path.as_str()).collect();
        let folders: HashSet<&str> = paths.iter().flat_map(|path| folders_of(path)).collect();
        files.retain(|file| {
            let path = file.path.as_str();
            !paths.contains(path) && !folders.contains(path) && !folders_of(path).any(|folder| paths.contains(folder))
        });
        files.extend(data.iter().cloned());
    }
    // A test may run the entry file by the name that the problem gives it.
    let usual_name = code.language.file_name(&code.module);
    let is_taken = files.iter().any(|file| file.path == usual_name || file.path.starts_with(&format!("{usual_name}/")));
    if !is_taken && texts().any(|source| source.contains(&usual_name)) {
        let entry = code.files.iter().filter(|file| file.path == code.entry);
        files.extend(entry.map(|file| SourceFile { path: usual_name.clone(), bytes: file.bytes.clone() }));
    }
    files.extend(without_shared_helpers(code, suite));
    Code { files, ..code.clone() }
}

/// If the submission has the very same helpers, provided ones for example, both sides must get the same classes.
fn without_shared_helpers(code: &Code, suite: &Suite) -> Vec<SourceFile> {
    let counterpart = |file: &SourceFile| {
        let path = file.path.strip_prefix(Suite::FOLDER)?;
        let is_helper =
            is_source(file) && path != "conftest.py" && !path.contains('/') && file.path != suite.files[0].path;
        code.files.iter().find(|theirs| is_helper && theirs.path == path)
    };
    let are_all_alike =
        suite.files.iter().all(|file| counterpart(file).is_none_or(|theirs| theirs.bytes == file.bytes));
    suite.files.iter().filter(|file| !are_all_alike || counterpart(file).is_none()).cloned().collect()
}

fn is_source(file: &SourceFile) -> bool {
    file.path.ends_with(".py")
}

fn sources(files: &[SourceFile]) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    files.iter().filter(|file| is_source(file)).map(|file| text::decode(&file.bytes))
}

fn unfoldered(file: &SourceFile) -> SourceFile {
    SourceFile { path: file.path.trim_start_matches(Suite::FOLDER).to_owned(), bytes: file.bytes.clone() }
}

/// `a` and `a/b` for `a/b/c`.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}
