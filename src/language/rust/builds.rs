//! Executables, kept by the hash of all that went into them. The least recently used make way.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::language::cache::Cache;

const MAX_BYTES: u64 = 512 << 20;

pub fn find(cache: &Cache, key: &str) -> io::Result<Option<PathBuf>> {
    let path = cache.writable("builds")?.join(key);
    Ok(File::open(&path).and_then(|file| file.set_modified(SystemTime::now())).ok().map(|()| path))
}

pub fn keep(cache: &Cache, key: &str, executable: &Path) -> io::Result<PathBuf> {
    let folder = cache.writable("builds")?;
    trim(&folder, MAX_BYTES)?;
    let mut copy = tempfile::NamedTempFile::new_in(&folder)?;
    io::copy(&mut File::open(executable)?, copy.as_file_mut())?;
    copy.as_file().set_permissions(fs::Permissions::from_mode(0o700))?;
    let path = folder.join(key);
    copy.persist(&path)?;
    Ok(path)
}

fn trim(folder: &Path, most: u64) -> io::Result<()> {
    let described =
        |entry: fs::DirEntry| entry.metadata().and_then(|file| Ok((file.modified()?, file.len(), entry.path()))).ok();
    let mut builds: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(described).collect();
    builds.sort();
    let mut total = 0;
    for (_, size, path) in builds.iter().rev() {
        total += size;
        if total > most {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_builds_go_first() {
        let folder = tempfile::tempdir().unwrap();
        for age in 1..=4 {
            let file = File::create(folder.path().join(age.to_string())).unwrap();
            file.set_len(10).unwrap();
            file.set_modified(SystemTime::now() - std::time::Duration::from_secs(age)).unwrap();
        }
        trim(folder.path(), 25).unwrap();
        assert_eq!(["1", "2", "3", "4"].map(|name| folder.path().join(name).exists()), [true, true, false, false]);
    }
}
