//! Making a folder that is ours alone, and removing one whatever was done in it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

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
