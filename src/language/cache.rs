//! Our cache: harnesses, tools, builds and references' answers. Never a verdict, and never writable by a submission.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::error::LanguageError;
use crate::sandbox::Leftovers;

pub struct Cache {
    root: Option<PathBuf>,
    /// Used where `root` cannot be written. It lasts as long as the sandbox does.
    stand_in: OnceLock<PathBuf>,
    leftovers: Arc<Leftovers>,
}

impl Cache {
    pub(super) fn new(root: Option<PathBuf>, leftovers: Arc<Leftovers>) -> Cache {
        Cache { root, stand_in: OnceLock::new(), leftovers }
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// The folder `kind` in the cache, or in its stand-in.
    pub fn writable(&self, kind: &str) -> io::Result<PathBuf> {
        let is_writable = |folder: &PathBuf| {
            fs::create_dir_all(folder).is_ok() && rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
        };
        if let Some(folder) = self.root().map(|root| root.join(kind)).filter(is_writable) {
            return Ok(folder);
        }
        let temporary = self.leftovers.temporary_path()?;
        let folder = self.stand_in.get_or_init(|| temporary).join(kind);
        fs::create_dir_all(&folder).map(|()| folder)
    }

    /// The folder `kind/name`, if it has been filled.
    pub fn existing(&self, kind: &str, name: &str) -> Option<PathBuf> {
        self.root().map(|root| root.join(kind).join(name)).filter(|folder| Cache::is_ready(folder))
    }

    /// The folder `kind/name`, which `fill` fills the first time. Runs that meet here take turns.
    pub fn folder(
        &self,
        kind: &str,
        name: &str,
        fill: impl FnOnce(&Path) -> Result<(), LanguageError>,
    ) -> Result<PathBuf, LanguageError> {
        if let Some(folder) = self.existing(kind, name) {
            return Ok(folder);
        }
        let parent = self.writable(kind)?;
        let lock = File::create(parent.join(format!("{name}.lock")))?;
        lock.lock()?;
        let folder = parent.join(name);
        if !Cache::is_ready(&folder) {
            // An earlier run may have been stopped halfway.
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir(&folder)?;
            fill(&folder)?;
            File::create(folder.join(".ready"))?;
        }
        Ok(folder)
    }

    pub(super) fn is_ready(folder: &Path) -> bool {
        folder.join(".ready").exists()
    }
}
