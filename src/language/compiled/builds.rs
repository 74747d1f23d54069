//! Builds, kept by the hash of all that went into them. The least recently used make way.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::language::cache::Cache;

const MAX_BYTES: u64 = 512 << 20;
/// Trimming looks at each, and some are only a kilobyte.
const MAX_BUILDS: usize = 2000;
/// That takes milliseconds, so it is done for about one in this many small builds, and for every other.
const SMALL_BUILDS_PER_TRIM: u64 = 16;
const SMALL_BYTES: usize = 1 << 20;

pub struct Builds {
    folder: PathBuf,
}

/// A build that is in use. Trimming passes over it, and it outlives the cache being deleted.
pub struct HeldBuild {
    path: PathBuf,
    /// With a shared lock on it.
    file: File,
}

impl Builds {
    pub fn of(cache: &Cache) -> io::Result<Builds> {
        Ok(Builds { folder: cache.writable("builds")? })
    }

    pub fn find(&self, key: &str) -> Option<HeldBuild> {
        let path = self.folder.join(key);
        let file = File::open(&path).ok()?;
        file.set_modified(SystemTime::now()).ok()?;
        Some(HeldBuild::new(path, file))
    }

    pub fn keep(&self, key: &str, built: &Path) -> io::Result<HeldBuild> {
        self.keep_bytes(key, &fs::read(built)?)
    }

    pub fn keep_bytes(&self, key: &str, bytes: &[u8]) -> io::Result<HeldBuild> {
        if bytes.len() > SMALL_BYTES || RandomState::new().hash_one(()).is_multiple_of(SMALL_BUILDS_PER_TRIM) {
            // A cache that cannot be tidied can still be added to.
            let _ = self.trim(MAX_BYTES, MAX_BUILDS);
        }
        let path = self.folder.join(key);
        let file = place(&path, bytes)?;
        Ok(HeldBuild::new(path, file))
    }

    fn trim(&self, most_bytes: u64, most_builds: usize) -> io::Result<()> {
        let mut builds = Vec::new();
        for entry in fs::read_dir(&self.folder)?.flatten() {
            if let Ok(file) = entry.metadata() {
                builds.push((file.modified()?, file.len(), entry.path()));
            }
        }
        builds.sort();
        let mut total = 0;
        for (newer, (_, size, path)) in builds.iter().rev().enumerate() {
            total += size;
            let is_surplus = total > most_bytes || newer >= most_builds;
            if is_surplus && File::open(path).is_ok_and(|file| file.try_lock().is_ok()) {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

impl HeldBuild {
    fn new(path: PathBuf, file: File) -> HeldBuild {
        // Where there are no locks, a trimmed build is put back like a deleted one.
        let _ = file.try_lock_shared();
        HeldBuild { path, file }
    }

    /// Where it is. If it has gone and cannot be put back, starting it fails, and that leaves the work ungraded.
    pub fn path(&self) -> &Path {
        if !self.path.exists() {
            let _ = self.bytes().and_then(|bytes| place(&self.path, &bytes));
        }
        &self.path
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.file.metadata()?.len() as usize];
        self.file.read_exact_at(&mut bytes, 0)?;
        Ok(bytes)
    }
}

/// Makes a program appear at `path` whole or not at all. Gives it open for reading only, as nothing else can be run.
fn place(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let copy = tempfile::NamedTempFile::new_in(folder)?;
    copy.as_file().write_all_at(bytes, 0)?;
    copy.as_file().set_permissions(fs::Permissions::from_mode(0o700))?;
    let readable = File::open(copy.path())?;
    copy.persist(path)?;
    Ok(readable)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_oldest_builds_go_first_unless_they_are_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let builds = Builds { folder: folder.path().to_owned() };
        let names = ["1", "2", "3", "4"];
        for name in names {
            fs::write(folder.path().join(name), [0; 10]).unwrap();
        }
        let _in_use = builds.find("4").unwrap();
        for (age, name) in (1..).zip(names) {
            let file = File::open(folder.path().join(name)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        builds.trim(25, 4).unwrap();
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, true, false, true]);
        builds.trim(25, 1).unwrap();
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, false, false, true]);
    }

    #[test]
    fn a_build_in_use_outlives_the_cache() {
        let folder = tempfile::tempdir().unwrap();
        let (builds, built) = (Builds { folder: folder.path().join("builds") }, folder.path().join("built"));
        fs::write(&built, "program").unwrap();
        let held = builds.keep("key", &built).unwrap();
        fs::remove_dir_all(&builds.folder).unwrap();
        assert_eq!(fs::read_to_string(held.path()).unwrap(), "program");
    }
}
