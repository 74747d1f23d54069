//! The folder that a process works in: a copy of its sources, and its only place to write.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{SourceFile, cleanup};

/// How much a process may add to its folder.
pub const MAX_SCRATCH_MB: u64 = 64;
const MAX_SCRATCH_FILES: usize = 2000;

pub struct Workspace {
    pub path: PathBuf,
    staged_files: usize,
    staged_bytes: u64,
}

impl Workspace {
    pub fn new() -> io::Result<Workspace> {
        let _running = cleanup::uninterrupted();
        let path = cleanup::temporary_path()?;
        fs::create_dir(&path)?;
        Ok(Workspace { path, staged_files: 0, staged_bytes: 0 })
    }

    /// Leaves exactly `files` in the folder. The folder itself stays, as the sandbox's rules name it.
    pub fn stage(&mut self, files: &[SourceFile]) -> io::Result<()> {
        let _running = cleanup::uninterrupted();
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() { remove(&entry.path()) } else { fs::remove_file(entry.path()) }?;
        }
        for file in files {
            if let Some((folder, _)) = file.path.rsplit_once('/') {
                fs::create_dir_all(self.path.join(folder))?;
            }
            fs::write(self.path.join(&file.path), &file.bytes)?;
        }
        self.staged_files = files.len();
        self.staged_bytes = files.iter().map(|file| file.bytes.len() as u64).sum();
        Ok(())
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

pub fn private_folder() -> io::Result<PathBuf> {
    tempfile::Builder::new()
        .prefix("grade-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir()?
        .keep()
        .canonicalize()
}

/// Removes a folder, even one in which a process made folders that it then locked.
pub fn remove(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        let mut pending = vec![folder.to_path_buf()];
        while let Some(next) = pending.pop() {
            fs::set_permissions(&next, Permissions::from_mode(0o700))?;
            let folders =
                fs::read_dir(&next)?.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            pending.extend(folders.map(|entry| entry.path()));
        }
        fs::remove_dir_all(folder)
    })
}
