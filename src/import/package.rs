//! A package's files. Every path into it is resolved here, so that no link is followed out of it.

use std::cell::Cell;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::error::ImportError;
use super::unzip::{MAX_ENTRIES, MAX_PACKAGE_GB, unzip};
use crate::language::litter;
use crate::text;

const MAX_TEXT_MB: u64 = 4;
/// Deeper than this, links go round in a circle.
const MAX_DEPTH: usize = 16;

pub struct Package {
    /// Its folder's name, made fit to be a problem's id.
    pub id: String,
    root: PathBuf,
    /// Links can make a small package seem endless, so what is listed and copied is counted.
    listed: Cell<usize>,
    copied_bytes: Cell<u64>,
}

impl Package {
    /// A zip is unpacked into `scratch`.
    pub fn open(path: &Path, scratch: &Path) -> Result<Package, ImportError> {
        let shown = path.display().to_string();
        let unreadable = |error| ImportError::Unreadable(shown.clone(), error);
        let mut root = path.canonicalize().map_err(unreadable)?;
        let mut name = path.file_name().or(root.file_name()).unwrap_or_default().to_owned();
        if root.is_file() {
            unzip(path, scratch)?;
            root = scratch.canonicalize()?;
            name = path.file_stem().unwrap_or_default().to_owned();
            if let Some(inner) = wrapped_folder(&root)? {
                name = inner.file_name().unwrap_or_default().to_owned();
                root = inner;
            }
        }
        if !root.join("data").is_dir() && !root.join("generators").is_dir() {
            return Err(ImportError::NotAPackage(shown));
        }
        let id = name.to_string_lossy().replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        let id = id.trim_matches(['-', '_']).to_owned();
        if id.is_empty() {
            return Err(ImportError::invalid(&shown, "its name has no letter or digit to name the problem by"));
        }
        Ok(Package { id, root, listed: Cell::new(0), copied_bytes: Cell::new(0) })
    }

    /// Even a link that leads nowhere.
    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.root.join(path).is_dir()
    }

    fn resolve(&self, path: &str) -> Result<PathBuf, ImportError> {
        let real = self.root.join(path).canonicalize().map_err(unreadable(path))?;
        if real.starts_with(&self.root) { Ok(real) } else { Err(ImportError::LeadsOut(path.to_owned())) }
    }

    /// Where a plain file really is, and its size.
    fn file(&self, path: &str) -> Result<(PathBuf, u64), ImportError> {
        let real = self.resolve(path)?;
        let file = real.metadata().map_err(unreadable(path))?;
        if file.is_file() { Ok((real, file.len())) } else { Err(ImportError::invalid(path, "it is not a file")) }
    }

    pub fn size(&self, path: &str) -> Result<u64, ImportError> {
        Ok(self.file(path)?.1)
    }

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, ImportError> {
        let (real, size) = self.file(path)?;
        if size > MAX_TEXT_MB << 20 {
            return Err(ImportError::invalid(path, format!("it is over {MAX_TEXT_MB} MB")));
        }
        fs::read(real).map_err(unreadable(path))
    }

    pub fn text(&self, path: &str) -> Result<String, ImportError> {
        Ok(text::decode(&self.bytes(path)?).replace("\r\n", "\n"))
    }

    /// Empty if there is no such file.
    pub fn text_if_any(&self, path: &str) -> Result<String, ImportError> {
        if self.has(path) { self.text(path) } else { Ok(String::new()) }
    }

    /// The names in a folder, in order and without litter. None if it is not there.
    pub fn names_in(&self, folder: &str) -> Result<Vec<String>, ImportError> {
        if !self.has(folder) {
            return Ok(Vec::new());
        }
        if folder.matches('/').count() > MAX_DEPTH {
            return Err(ImportError::invalid(folder, "it lies too deep, or links go round in a circle"));
        }
        let mut names = Vec::new();
        for entry in fs::read_dir(self.resolve(folder)?).map_err(unreadable(folder))? {
            names.push(entry.map_err(unreadable(folder))?.file_name().to_string_lossy().into_owned());
        }
        self.listed.set(self.listed.get() + names.len());
        if self.listed.get() > MAX_ENTRIES {
            return Err(ImportError::invalid(folder, format!("the package holds over {MAX_ENTRIES} files")));
        }
        names.retain(|name| !litter::is_litter(name));
        names.sort();
        Ok(names)
    }

    /// Every file under a folder, by its path from there.
    pub fn files_under(&self, folder: &str) -> Result<Vec<String>, ImportError> {
        let mut files = Vec::new();
        for name in self.names_in(folder)? {
            let path = format!("{folder}/{name}");
            if self.is_folder(&path) {
                files.extend(self.files_under(&path)?.iter().map(|inner| format!("{name}/{inner}")));
            } else {
                files.push(name);
            }
        }
        Ok(files)
    }

    /// A program is a file or a folder. Gives the folder that its files lie in, and their paths from there.
    pub fn program<'p>(&self, path: &'p str) -> Result<(&'p str, Vec<String>), ImportError> {
        Ok(match path.rsplit_once('/') {
            Some((folder, name)) if !self.is_folder(path) => (folder, vec![name.to_owned()]),
            _ => (path, self.files_under(path)?),
        })
    }

    pub fn copy(&self, path: &str, target: &Path) -> Result<(), ImportError> {
        let (real, size) = self.file(path)?;
        self.copied_bytes.set(self.copied_bytes.get().saturating_add(size));
        if self.copied_bytes.get() > MAX_PACKAGE_GB << 30 {
            return Err(ImportError::invalid(path, format!("the package holds over {MAX_PACKAGE_GB} GB")));
        }
        let mut original = fs::File::open(real).map_err(unreadable(path))?;
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        io::copy(&mut original, &mut fs::File::create(target)?)?;
        Ok(())
    }
}

fn unreadable(path: &str) -> impl Fn(io::Error) -> ImportError {
    move |error| ImportError::Unreadable(path.to_owned(), error)
}

/// The one real folder that all of a zip lies in, unless that is the package's own `data`.
fn wrapped_folder(unpacked: &Path) -> io::Result<Option<PathBuf>> {
    let mut entries: Vec<fs::DirEntry> = fs::read_dir(unpacked)?.collect::<Result<_, _>>()?;
    entries.retain(|entry| !litter::is_litter(&entry.file_name().to_string_lossy()));
    match &entries[..] {
        [only] if only.file_type()?.is_dir() && only.path().join("data").is_dir() => Ok(Some(only.path())),
        _ => Ok(None),
    }
}
