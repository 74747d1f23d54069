//! Reads the folders that lie beside a problem file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use crate::language::{self, Languages, NOTEBOOK_MB, litter};
use crate::sandbox::SourceFile;

const MAX_PROVIDED_MB: u64 = 64;
/// A larger file is more than a submission could bring.
const MAX_SOLUTION_FILE_MB: u64 = 16;

/// Every file under `folder` but for editors' and systems' litter, by its path from there, and its size.
pub fn files_under(folder: &Path) -> Result<Vec<(String, u64)>, walkdir::Error> {
    list(folder, |_| true).collect()
}

fn list(folder: &Path, enters: fn(&Path) -> bool) -> impl Iterator<Item = Result<(String, u64), walkdir::Error>> {
    let is_wanted = move |entry: &DirEntry| {
        let is_litter = litter::is_litter(&entry.file_name().to_string_lossy());
        entry.depth() == 0 || (!is_litter && (!entry.file_type().is_dir() || enters(entry.path())))
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
    entries.filter(|entry| entry.as_ref().map_or(true, |entry| entry.file_type().is_file())).map(move |entry| {
        let entry = entry?;
        let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        Ok((path.to_string_lossy().into_owned(), entry.metadata()?.len()))
    })
}

pub fn read_provided(folder: &Path) -> io::Result<Vec<SourceFile>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let files = files_under(folder)?;
    if files.iter().map(|file| file.1).sum::<u64>() > MAX_PROVIDED_MB << 20 {
        return Err(io::Error::other(format!("it holds over {MAX_PROVIDED_MB} MB")));
    }
    files.into_iter().map(|(path, _)| read(folder, path)).collect()
}

/// The files of `reference/` or `starter/`, without what working on them leaves behind.
pub fn read_solutions(folder: &Path) -> io::Result<Vec<SourceFile>> {
    let is_own = |inner: &Path| {
        !litter::PACKAGE_FOLDERS.iter().any(|name| inner.ends_with(name))
            && !litter::TOOL_MARKS.iter().any(|mark| inner.join(mark).exists())
    };
    let most_mb =
        |path: &str| if language::notebook_format(path).is_some() { NOTEBOOK_MB } else { MAX_SOLUTION_FILE_MB };
    let mut files = Vec::new();
    for listed in list(folder, is_own) {
        match listed {
            Ok((path, size)) if size <= most_mb(&path) << 20 => files.push(read(folder, path)?),
            Ok(_) => {}
            Err(error) if error.io_error().is_none_or(|error| error.kind() == io::ErrorKind::NotFound) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(files)
}

/// The names of the folders in it, and of the files in any of `languages`.
pub fn solutions_in(folder: Option<PathBuf>, languages: Languages) -> Vec<String> {
    let listing = folder.and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let solutions = listing.filter_map(|entry| {
        entry.file_name().into_string().ok().filter(|name| entry.path().is_dir() || languages.of_file(name).is_some())
    });
    let mut names: Vec<String> = solutions.filter(|name| !name.starts_with('.') && !name.starts_with("__")).collect();
    names.sort();
    names
}

fn read(folder: &Path, path: String) -> io::Result<SourceFile> {
    let bytes = fs::read(folder.join(&path))?;
    Ok(SourceFile::new(path, bytes))
}
