//! Refuses to run a process that could read what must be kept from it, or that could not read what it needs.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::error::SandboxError;
use super::launch::Command;
use super::os::{Means, SYSTEM_LIBRARIES};

const OTHERS_READ: u32 = 0o004;
const OTHERS_PASS: u32 = 0o001;

#[derive(Default)]
pub struct Privacy(Mutex<Paths>);

/// Either may come first: a fork server outlives the job that started it.
#[derive(Default)]
struct Paths {
    secrets: HashSet<PathBuf>,
    /// What Landlock has been told to let some process read, with where that really is.
    readable: HashMap<PathBuf, PathBuf>,
}

impl Privacy {
    /// `path` need not exist yet.
    pub fn keep(&self, path: &Path, means: Means) -> Result<(), SandboxError> {
        let secret = resolved(path)?;
        if means == Means::SeparateUser {
            let is_closed = lacks(&secret, OTHERS_READ | OTHERS_PASS) || barrier_above(&secret).is_some();
            return if is_closed { Ok(()) } else { Err(SandboxError::OpenToAll(secret)) };
        }
        let mut paths = self.paths();
        for folder in SYSTEM_LIBRARIES {
            paths.let_read(Path::new(folder))?;
        }
        if let Some(readable) = paths.readable.values().find(|readable| secret.starts_with(readable)) {
            return Err(SandboxError::AmongLibraries { secret, readable: readable.clone() });
        }
        paths.secrets.insert(secret);
        Ok(())
    }

    /// For a process that is about to start in `folder`, which is inside the private temporary folder.
    pub fn admit(&self, command: &Command, folder: &Path, means: Means) -> Result<(), SandboxError> {
        if means != Means::SeparateUser {
            let mut paths = self.paths();
            return command.readable.iter().try_for_each(|path| paths.let_read(path));
        }
        // The private folder is opened to the user as it starts.
        let private = folder.parent().unwrap_or(folder);
        for path in [&command.program, private].into_iter().chain(command.readable.iter().map(Path::new)) {
            let Ok(needed) = path.canonicalize() else { continue };
            let is_shut = |folder: &Path| folder != private && folder.is_dir() && lacks(folder, OTHERS_PASS);
            if let Some(closed) = needed.ancestors().filter(|folder| is_shut(folder)).last().map(Path::to_owned) {
                return Err(SandboxError::OutOfReach { needed, closed });
            }
        }
        Ok(())
    }

    fn paths(&self) -> MutexGuard<'_, Paths> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Paths {
    fn let_read(&mut self, path: &Path) -> Result<(), SandboxError> {
        if self.readable.contains_key(path) {
            return Ok(());
        }
        let readable = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(secret) = self.secrets.iter().find(|secret| secret.starts_with(&readable)) {
            return Err(SandboxError::AmongLibraries { secret: secret.clone(), readable });
        }
        self.readable.insert(path.to_owned(), readable);
        Ok(())
    }
}

/// With the links resolved in as much of it as exists.
fn resolved(path: &Path) -> std::io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    for start in path.ancestors() {
        if let (Ok(mut real), Ok(rest)) = (start.canonicalize(), path.strip_prefix(start)) {
            real.extend(rest);
            return Ok(real);
        }
    }
    Ok(path)
}

fn barrier_above(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|folder| lacks(folder, OTHERS_PASS))
}

/// Whether `path` exists, with none of `permissions`.
fn lacks(path: &Path, permissions: u32) -> bool {
    fs::metadata(path).is_ok_and(|file| file.mode() & permissions == 0)
}
