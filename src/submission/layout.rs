//! Lays out what a submission runs among: its entry file, its helpers and its data, with `provided/` over them.

use std::collections::HashSet;

use super::copies::Restorer;
use super::entry::Contender;
use super::error::SubmissionError;
use super::file::File;
use super::limits::{self, MB};
use super::mentions::Mentions;
use super::{data, names, own_tests};
use crate::language::{self, Code};
use crate::sandbox::SourceFile;
use crate::spec::Problem;
use crate::text;

/// What a file system will take, for a name and for a path.
const MAX_NAME_BYTES: usize = 200;
const MAX_PATH_BYTES: usize = 1000;

pub struct Layout {
    pub code: Code,
    /// The paths of the author's own sources. The entry file's is the first.
    pub own: Vec<String>,
}

/// One of the author's files, and what it holds.
type Loaded<'a> = (&'a File, Vec<u8>);

impl Layout {
    pub fn of(
        problem: &Problem,
        entry: Contender,
        files: &[&File],
        notes: &mut Vec<String>,
    ) -> Result<Layout, SubmissionError> {
        let folder = Folder::of(entry.file);
        let files: Vec<&File> = files.iter().copied().filter(|file| folder.path_to(&file.path).is_some()).collect();
        let main = SourceFile::new(entry_name(problem, entry), entry.file.read_source()?);
        let helpers = read_helpers(problem, entry, &files, notes)?;
        let mentions = if helpers.is_empty() && files.iter().all(|file| file.is_source()) {
            Mentions::default()
        } else {
            mentions(problem, entry, &main, &helpers)
        };
        let data = read_data(entry, &files, &mentions, notes)?;

        // Of two files at one path the first is kept, so these go from the strongest claim to the weakest.
        let mut paths = Paths::default();
        paths.take(&main.path);
        let provided: Vec<&SourceFile> = problem.provided.iter().filter(|file| paths.take(&file.path)).collect();
        let (mut own, mut laid) = (vec![main.path.clone()], vec![main]);
        let restorer = Restorer::new(&files, &mentions);
        for (file, bytes) in helpers.iter().chain(&data) {
            for path in restorer.paths_of(file).iter().filter_map(|path| folder.path_to(path)) {
                let path = mentions.spelling_of(&path);
                if !paths.take(&path) {
                    continue;
                }
                if file.is_source() {
                    own.push(path.clone());
                }
                laid.push(SourceFile::new(path, bytes));
            }
        }
        laid.extend(provided.into_iter().cloned());
        let code = Code {
            language: entry.language,
            entry: own[0].clone(),
            module: problem.module.clone(),
            folder: folder.whole.unwrap_or_default(),
            files: laid,
        };
        Ok(Layout { code, own })
    }
}

/// Under the usual name if its own would not do, as a provided file must not replace it.
fn entry_name(problem: &Problem, entry: Contender) -> String {
    let name = entry.file.name();
    if fits_a_file_system(name) && problem.provided.iter().all(|file| file.path != name) {
        names::composed(name)
    } else if entry.file.is_notebook() {
        names::joined(&problem.module, names::split(name).1)
    } else {
        entry.language.file_name(&problem.module)
    }
}

fn fits_a_file_system(path: &str) -> bool {
    path.len() < MAX_PATH_BYTES && path.split('/').all(|part| part.len() < MAX_NAME_BYTES)
}

/// The sources that the entry file could import, and notebooks of tests. Those outside its folder get only what room is left.
fn read_helpers<'a>(
    problem: &Problem,
    entry: Contender,
    files: &[&'a File],
    notes: &mut Vec<String>,
) -> Result<Vec<Loaded<'a>>, SubmissionError> {
    let is_outer = |file: &File| !file.path.starts_with(entry.file.folder());
    let mut helpers = Vec::new();
    for &file in files.iter().filter(|file| entry.language.can_import(file.name()) && file.path != entry.file.path) {
        if !file.is_notebook() || own_tests::is_notebook_of_tests(problem, file, files)? {
            helpers.push(file);
        }
    }
    helpers.sort_by_key(|file| is_outer(file));
    let (mut loaded, mut total) = (Vec::new(), 0);
    for (count, file) in helpers.into_iter().enumerate() {
        let size = if file.is_notebook() { file.text()?.len() as u64 } else { file.size };
        // One that is too large by itself is left out, and so takes no room.
        if size <= limits::SOURCE_FILE_MB * MB {
            total += size;
        }
        let limit = if count + 1 >= limits::SOURCE_FILES {
            format!("{} source files", limits::SOURCE_FILES)
        } else if total > limits::ALL_SOURCES_MB * MB {
            format!("{} MB of source", limits::ALL_SOURCES_MB)
        } else {
            loaded.extend(unless_faulty(file, file.read_source(), notes)?);
            continue;
        };
        if !is_outer(file) {
            return Err(SubmissionError::TooLarge("this submission".to_owned(), limit));
        }
        notes.push(format!("Some sources outside {} were left out: the limit is {limit}.", entry.file.folder()));
        break;
    }
    Ok(loaded)
}

fn read_data<'a>(
    entry: Contender,
    files: &[&'a File],
    mentions: &Mentions,
    notes: &mut Vec<String>,
) -> Result<Vec<Loaded<'a>>, SubmissionError> {
    let all = files.iter().copied().filter(|file| !file.is_source()).collect();
    let mut loaded = Vec::new();
    for file in data::choose(all, entry.file.folder(), mentions, notes) {
        loaded.extend(unless_faulty(file, file.read_up_to(limits::ALL_DATA_MB), notes)?);
    }
    Ok(loaded)
}

/// A file that is damaged or too large is left out with a note. Without one that we cannot read, no grade is sure.
fn unless_faulty<'a>(
    file: &'a File,
    read: Result<Vec<u8>, SubmissionError>,
    notes: &mut Vec<String>,
) -> Result<Option<Loaded<'a>>, SubmissionError> {
    match read {
        Ok(bytes) => Ok(Some((file, bytes))),
        Err(error) if error.is_our_trouble() => Err(error),
        Err(error) => {
            notes.push(error.as_note());
            Ok(None)
        }
    }
}

fn mentions(problem: &Problem, entry: Contender, main: &SourceFile, helpers: &[Loaded]) -> Mentions {
    let provided = problem.provided.iter().filter(|file| language::of_file(&file.path) == Some(entry.language));
    let sources = provided.chain([main]).map(|file| &file.bytes[..]).chain(helpers.iter().map(|(_, bytes)| &bytes[..]));
    let mut mentions = Mentions::default();
    for source in sources {
        mentions.add(entry.language, &text::decode(source));
    }
    mentions
}

/// Where code runs that lay in the folder `inner` of what was handed in, if a file system would take that.
pub fn working_folder(root: Option<&str>, inner: &str) -> Option<String> {
    let root = root.filter(|root| !root.is_empty());
    let whole = names::composed(&root.map_or_else(|| inner.to_owned(), |root| format!("{root}/{inner}")));
    fits_a_file_system(&whole).then_some(whole)
}

/// The entry file's folder.
struct Folder<'a> {
    /// As the paths of the files that were handed in begin.
    inner: &'a str,
    /// With the name of what was handed in before that. `None` if no file system would take it.
    whole: Option<String>,
}

impl<'a> Folder<'a> {
    fn of(entry: &'a File) -> Folder<'a> {
        Folder { inner: entry.folder(), whole: working_folder(entry.root.as_deref(), entry.folder()) }
    }

    /// The way from here to another file that was handed in, if it can be laid out.
    fn path_to(&self, path: &str) -> Option<String> {
        let (mut shared, mut way) = (self.inner, String::new());
        while !path.starts_with(shared) {
            self.whole.as_ref()?;
            shared = shared.trim_end_matches('/').trim_end_matches(|c| c != '/');
            way.push_str("../");
        }
        way.push_str(&path[shared.len()..]);
        fits_a_file_system(&way).then_some(way)
    }
}

/// The paths that are taken. In an archive, one name can be two files, or both a file and a folder.
#[derive(Default)]
pub struct Paths {
    files: HashSet<String>,
    folders: HashSet<String>,
}

impl Paths {
    /// Whether it was free.
    pub fn take(&mut self, path: &str) -> bool {
        let folders = || path.match_indices('/').map(|(at, _)| &path[..at]);
        if self.files.contains(path)
            || self.folders.contains(path)
            || folders().any(|folder| self.files.contains(folder))
        {
            return false;
        }
        self.folders.extend(folders().map(str::to_owned));
        self.files.insert(path.to_owned())
    }
}
