//! Reading what a process has left in its folder, which is not to be trusted.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use rustix::fs::{CWD, Mode, OFlags, openat};
use rustix::io::Errno;

use super::workspace::{MAX_SCRATCH_FILES, MAX_SCRATCH_MB};

pub enum Written {
    File(Vec<u8>),
    /// There is no plain file of that name, or only by way of a link. These are the names that there are.
    Absent(Vec<String>),
    TooLarge,
}

/// The file at `path`, which has only plain parts, inside the process's private folder `root`.
pub fn read(root: &Path, path: &Path) -> io::Result<Written> {
    let file = match open_without_links(root, path) {
        Ok(file) if file.metadata()?.is_file() => file,
        Ok(_) | Err(Errno::NOENT | Errno::NOTDIR | Errno::LOOP | Errno::ACCESS | Errno::NXIO) => {
            return Ok(Written::Absent(names_beside(root, path)));
        }
        Err(error) => return Err(error.into()),
    };
    let (mut bytes, most) = (Vec::new(), MAX_SCRATCH_MB << 20);
    file.take(most + 1).read_to_end(&mut bytes)?;
    Ok(if bytes.len() as u64 > most { Written::TooLarge } else { Written::File(bytes) })
}

fn open_without_links(root: &Path, path: &Path) -> Result<File, Errno> {
    // Opening a named pipe would otherwise wait for a writer.
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let mut opened = openat(CWD, root, flags, Mode::empty())?;
    for part in path {
        opened = openat(&opened, part, flags, Mode::empty())?;
    }
    Ok(opened.into())
}

fn names_beside(root: &Path, path: &Path) -> Vec<String> {
    let folder = path.parent().filter(|folder| open_without_links(root, folder).is_ok());
    let Some(Ok(entries)) = folder.map(|folder| fs::read_dir(root.join(folder))) else { return Vec::new() };
    let entries = entries.flatten().take(MAX_SCRATCH_FILES as usize);
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}
