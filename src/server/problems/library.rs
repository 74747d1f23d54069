//! The versions that this process has in hand: for each problem, the one last asked for.

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;
use tokio::task::block_in_place;

use super::version::{self, Version, VersionError};
use crate::server::store::Store;

pub struct Library {
    store: Store,
    held: Mutex<HashMap<String, Arc<Version>>>,
    /// So that jobs which want the same version fetch it once.
    fetching: tokio::sync::Mutex<()>,
    folder: TempDir,
    /// Tells other processes, and the system's cleaner, that the folder is in use.
    _lock: File,
}

impl Library {
    /// Keeps its copies in a private folder inside `parent`, from which it first clears those of killed processes.
    pub fn new(store: Store, parent: &Path) -> io::Result<Library> {
        for entry in fs::read_dir(parent)?.flatten() {
            // One that is still empty may be about to be locked.
            let is_used = || fs::read_dir(entry.path()).is_ok_and(|mut entries| entries.next().is_some());
            if is_used() && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok()) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir_in(parent)?;
        let lock = File::open(folder.path())?;
        lock.lock()?;
        Ok(Library { store, held: Mutex::default(), fetching: Default::default(), folder, _lock: lock })
    }

    pub async fn version(&self, id: &str, digest: &str) -> Result<Arc<Version>, VersionError> {
        let in_hand =
            || self.held().get(id).filter(|version| version.digest == digest && version.folder().exists()).cloned();
        if let Some(version) = in_hand() {
            return Ok(version);
        }
        let _turn = self.fetching.lock().await;
        if let Some(version) = in_hand() {
            return Ok(version);
        }
        let folder = self.new_folder()?;
        for file in self.store.version_files(digest).await? {
            let content = self.store.blob(&file.digest).await?;
            block_in_place(|| version::write_file(folder.path(), &file.path, &content))?;
        }
        Ok(self.hold(block_in_place(|| Version::load(id, digest.to_owned(), folder))?))
    }

    pub(super) fn new_folder(&self) -> io::Result<TempDir> {
        // A cache may be emptied at any time.
        DirBuilder::new().recursive(true).mode(0o700).create(self.folder.path())?;
        tempfile::tempdir_in(self.folder.path())
    }

    pub(super) fn hold(&self, version: Version) -> Arc<Version> {
        let version = Arc::new(version);
        self.held().insert(version.problem.id.clone(), version.clone());
        version
    }

    fn held(&self) -> MutexGuard<'_, HashMap<String, Arc<Version>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
