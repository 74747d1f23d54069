//! Unpacks a package's zip onto the disk, a piece at a time.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use super::error::ImportError;

pub const MAX_ENTRIES: usize = 200_000;
pub const MAX_PACKAGE_GB: u64 = 16;
const MAX_LINK_BYTES: u64 = 4096;

pub fn unzip(archive: &Path, folder: &Path) -> Result<(), ImportError> {
    let shown = archive.display().to_string();
    let file = File::open(archive).map_err(|error| ImportError::Unreadable(shown.clone(), error))?;
    let damaged = |error| ImportError::invalid(&shown, format!("it cannot be read as a zip ({error})"));
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let size = zip.decompressed_size().unwrap_or_default();
    if zip.len() > MAX_ENTRIES || size > u128::from(MAX_PACKAGE_GB << 30) {
        return Err(ImportError::invalid(&shown, format!("it holds over {MAX_PACKAGE_GB} GB, or {MAX_ENTRIES} files")));
    }
    fs::create_dir_all(folder)?;
    let (mut links, mut room) = (Vec::new(), MAX_PACKAGE_GB << 30);
    for index in 0..zip.len() {
        let member = zip.by_index(index).map_err(damaged)?;
        let name = member.name().map_err(damaged)?.replace('\\', "/");
        let failed = |error: io::Error| ImportError::Unreadable(format!("{name} in {shown}"), error);
        if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(ImportError::invalid(&shown, format!("{name} would lie outside the package")));
        }
        let path = folder.join(&name);
        if name.ends_with('/') {
            fs::create_dir_all(path).map_err(failed)?;
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(failed)?;
        if member.is_symlink() {
            links.push((path, PathBuf::from(io::read_to_string(member.take(MAX_LINK_BYTES)).map_err(failed)?)));
            continue;
        }
        let (promised, mut copy) = (member.size(), File::create(path).map_err(failed)?);
        let written = io::copy(&mut member.take(promised.min(room) + 1), &mut copy).map_err(failed)?;
        room = room.checked_sub(written).filter(|_| written <= promised).ok_or_else(|| {
            ImportError::invalid(&shown, format!("{name} is longer than the zip says, or than a package may be"))
        })?;
    }
    // Last, and with every folder made already, so that nothing is written by way of a link.
    for (path, target) in links {
        symlink(target, &path).map_err(|error| ImportError::Unreadable(format!("a link in {shown}"), error))?;
    }
    Ok(())
}
