//! The folder that a process works in: a copy of its sources, and its only place to write.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::folders::remove;
use super::launch::SourceFile;
use super::leftovers::Leftovers;
use super::os::Holdings;

/// How much a process may add to its folder.
pub const MAX_SCRATCH_MB: u64 = 64;
pub const MAX_SCRATCH_FILES: u64 = 2000;
const PRIVATE: u32 = 0o700;

pub struct Workspace {
    pub path: PathBuf,
    /// Where the process starts: `path`, or a folder inside it.
    pub working_folder: PathBuf,
    leftovers: Arc<Leftovers>,
    /// Files and folders, at most.
    staged_entries: u64,
    staged_bytes: u64,
}

impl Workspace {
    /// It replaces whatever is at `home`. With none, it is made in the private temporary folder.
    pub fn new(leftovers: &Arc<Leftovers>, home: Option<&Path>) -> io::Result<Workspace> {
        let _running = leftovers.unhalted();
        let path = match home {
            Some(home) => {
                let _ = remove(home);
                home.to_owned()
            }
            None => leftovers.temporary_path()?,
        };
        fs::DirBuilder::new().mode(PRIVATE).create(&path)?;
        let leftovers = leftovers.clone();
        Ok(Workspace { working_folder: path.clone(), path, leftovers, staged_entries: 0, staged_bytes: 0 })
    }

    /// Leaves exactly `files` here, by their paths from `folder`. The top folder stays, as the sandbox's rules name it.
    pub fn stage(&mut self, folder: &str, files: &[SourceFile]) -> io::Result<()> {
        let running = self.leftovers.unhalted();
        self.working_folder = self.inside(&self.path, folder)?;
        empty(&self.path, &self.working_folder)?;
        if !folder.is_empty() {
            fs::create_dir_all(&self.working_folder)?;
        }
        drop(running);
        (self.staged_entries, self.staged_bytes) = (folder.matches('/').count() as u64 + 1, 0);
        self.add(files)
    }

    /// Leaves it as it was made. With no sandbox, a process can change even the top folder's permissions.
    pub fn reset(&mut self) -> io::Result<()> {
        fs::set_permissions(&self.path, fs::Permissions::from_mode(PRIVATE))?;
        self.stage("", &[])
    }

    /// By their paths from the working folder.
    pub fn add(&mut self, files: &[SourceFile]) -> io::Result<()> {
        let _running = self.leftovers.unhalted();
        for file in files {
            let path = self.inside(&self.working_folder, &file.path)?;
            if let Some(parent) = path.parent().filter(|parent| *parent != self.working_folder) {
                fs::create_dir_all(parent)?;
            }
            fs::write(path, &file.bytes)?;
        }
        let parents: HashSet<&Path> = files.iter().flat_map(|file| Path::new(&file.path).ancestors().skip(1)).collect();
        self.staged_entries += (files.len() + parents.len()) as u64;
        self.staged_bytes += files.iter().map(|file| file.bytes.len() as u64).sum::<u64>();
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

    /// What a process has added here and at `strays`, with the `deleted` files that it keeps open. None if too much.
    ///
    /// The kernel's size limit is for each file, so the total has to be watched.
    pub fn added(&self, strays: &[PathBuf], deleted: &[fs::Metadata]) -> Option<Holdings> {
        let mut all = Holdings::default();
        deleted.iter().for_each(|file| all.add(file));
        for entry in std::iter::once(&self.path).chain(strays).flat_map(WalkDir::new) {
            match entry.map_err(io::Error::from).and_then(|entry| fs::symlink_metadata(entry.path())) {
                Ok(file) => all.add(&file),
                // A folder that we cannot look into could hide anything.
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return None,
                Err(_) => {}
            }
            if all.files > self.staged_entries + MAX_SCRATCH_FILES {
                return None;
            }
        }
        let added = Holdings {
            files: all.files.saturating_sub(self.staged_entries),
            bytes: all.bytes.saturating_sub(self.staged_bytes),
            bytes_on_disk: all.bytes_on_disk.saturating_sub(self.staged_bytes),
        };
        (added.bytes <= MAX_SCRATCH_MB << 20).then_some(added)
    }
}

/// The folders on the way to `kept` stay, as the next student's are usually named alike, and a disk is slow to free one.
/// Any that a process could have changed are gone already: see `ForkServer::make_ready`.
fn empty(folder: &Path, kept: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if !entry.file_type()?.is_dir() {
            fs::remove_file(path)?;
        } else if kept.starts_with(&path) {
            empty(&path, kept)?;
        } else {
            remove(&path)?;
        }
    }
    Ok(())
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.discard();
    }
}
