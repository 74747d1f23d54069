//! Our cache: harnesses, tools and builds. Never a verdict, and never writable by a submission.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use etcetera::BaseStrategy;
use include_dir::Dir;

use super::LanguageError;
use crate::sandbox::cleanup;

/// `GRADE_CACHE`, or else the user's cache folder.
pub fn location() -> Option<&'static Path> {
    static LOCATION: LazyLock<Option<PathBuf>> = LazyLock::new(|| match std::env::var_os("GRADE_CACHE") {
        Some(path) => std::path::absolute(path).ok(),
        None => etcetera::choose_base_strategy().ok().map(|base| base.cache_dir().join("grade")),
    });
    LOCATION.as_deref()
}

/// The folder `kind` in the cache or, where that cannot be written, in one that lasts for this run.
pub fn writable(kind: &str) -> io::Result<PathBuf> {
    static STAND_IN: OnceLock<PathBuf> = OnceLock::new();
    let is_writable = |folder: &PathBuf| {
        fs::create_dir_all(folder).is_ok() && rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
    };
    if let Some(folder) = location().map(|root| root.join(kind)).filter(is_writable) {
        return Ok(folder);
    }
    let temporary = cleanup::temporary_path()?;
    let folder = STAND_IN.get_or_init(|| temporary).join(kind);
    fs::create_dir_all(&folder).map(|()| folder)
}

/// The folder `kind/name`, if it has been filled.
pub fn existing(kind: &str, name: &str) -> Option<PathBuf> {
    location().map(|root| root.join(kind).join(name)).filter(|folder| is_ready(folder))
}

/// The folder `kind/name`, which `fill` fills the first time. Runs that meet here take turns.
pub fn folder(
    kind: &str,
    name: &str,
    fill: impl FnOnce(&Path) -> Result<(), LanguageError>,
) -> Result<PathBuf, LanguageError> {
    if let Some(folder) = existing(kind, name) {
        return Ok(folder);
    }
    let parent = writable(kind)?;
    let lock = File::create(parent.join(format!("{name}.lock")))?;
    lock.lock()?;
    let folder = parent.join(name);
    if !is_ready(&folder) {
        // An earlier run may have been stopped halfway.
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder)?;
        fill(&folder)?;
        File::create(folder.join(".ready"))?;
    }
    Ok(folder)
}

fn is_ready(folder: &Path) -> bool {
    folder.join(".ready").exists()
}

/// A name for whatever is made from exactly these parts.
pub fn key<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&part.as_ref().len().to_le_bytes()).update(part.as_ref());
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

/// A folder holding the built-in `harness`, once `prepare` has readied it for one `version` of a toolchain.
pub fn harness(
    harness: &Dir,
    version: &str,
    prepare: impl FnOnce(&Path) -> Result<(), LanguageError>,
) -> Result<PathBuf, LanguageError> {
    let folders = std::iter::successors(Some(vec![harness]), |level| {
        Some(level.iter().flat_map(|folder| folder.dirs()).collect()).filter(|next: &Vec<_>| !next.is_empty())
    });
    let files = folders.flatten().flat_map(Dir::files);
    folder("harnesses", &key(files.map(|file| file.contents()).chain([version.as_bytes()])), |folder| {
        harness.extract(folder)?;
        prepare(folder)
    })
}
