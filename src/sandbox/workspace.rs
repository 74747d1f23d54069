//! The folder that a process works in: a copy of its sources, and its only place to write.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::folders::remove;
use super::launch::SourceFile;
use super::leftovers::Leftovers;

/// How much a process may add to its folder.
pub const MAX_SCRATCH_MB: u64 = 64;
const MAX_SCRATCH_FILES: usize = 2000;

pub struct Workspace {
    pub path: PathBuf,
    /// Where the process starts: `path`, or a folder inside it.
    pub working_folder: PathBuf,
    leftovers: Arc<Leftovers>,
    staged_files: usize,
    staged_bytes: u64,
}

impl Workspace {
    pub fn new(leftovers: &Arc<Leftovers>) -> io::Result<Workspace> {
        let _running = leftovers.unhalted();
        let path = leftovers.temporary_path()?;
        fs::create_dir(&path)?;
        let leftovers = leftovers.clone();
        Ok(Workspace { working_folder: path.clone(), path, leftovers, staged_files: 0, staged_bytes: 0 })
    }

    /// Leaves exactly `files` here, by their paths from `folder`. The top folder stays, as the sandbox's rules name it.
    pub fn stage(&mut self, folder: &str, files: &[SourceFile]) -> io::Result<()> {
        let _running = self.leftovers.unhalted();
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() { remove(&entry.path()) } else { fs::remove_file(entry.path()) }?;
        }
        self.working_folder = self.inside(&self.path, folder)?;
        if !folder.is_empty() {
            fs::create_dir_all(&self.working_folder)?;
        }
        for file in files {
            let path = self.inside(&self.working_folder, &file.path)?;
            if let Some(parent) = path.parent().filter(|parent| *parent != self.working_folder) {
                fs::create_dir_all(parent)?;
            }
            fs::write(path, &file.bytes)?;
        }
        self.staged_files = files.len() + folder.matches('/').count();
        self.staged_bytes = files.iter().map(|file| file.bytes.len() as u64).sum();
        Ok(())
    }

    /// Where `relative` leads from `start`, provided that it never leaves the workspace.
    fn inside(&self, start: &Path, relative: &str) -> io::Result<PathBuf> {
        let mut path = start.to_owned();
        for part in Path::new(relative).components() {
            match part {
                Component::Normal(name) => path.push(name),
                Component::CurDir => {}
                Component::ParentDir if path != self.path => _ = path.pop(),
                _ => return Err(io::Error::other(format!("{relative} leads out of its folder"))),
            }
        }
        Ok(path)
    }

    pub fn discard(&self) {
        let _ = remove(&self.path);
    }

    /// A size limit is per file, so the total has to be watched.
    pub fn is_overfull(&self) -> bool {
        let mut bytes = 0;
        WalkDir::new(&self.path).into_iter().enumerate().any(|(count, entry)| {
            // A folder that we cannot look into could hide anything.
            let denied =
                |error: walkdir::Error| error.io_error().is_some_and(|e| e.kind() == io::ErrorKind::PermissionDenied);
            match entry.and_then(|entry| entry.metadata()) {
                Ok(metadata) => bytes += metadata.len(),
                Err(error) => return denied(error),
            }
            count > 2 * self.staged_files + MAX_SCRATCH_FILES || bytes > self.staged_bytes + (MAX_SCRATCH_MB << 20)
        })
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.discard();
    }
}
