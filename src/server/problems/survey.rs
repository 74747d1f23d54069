//! A quick look at the course's folder, which tells whether a problem's files have changed.
//!
//! Looking again and again also works through links, and on mounts that give no notice of a change.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::language::litter;
use crate::server::limits;
use crate::spec::{Course, CourseError};

/// By the id that a problem there would have, since its own file may be what is missing.
pub type Survey = BTreeMap<String, Listing>;
/// By each file's path.
pub type Listing = BTreeMap<PathBuf, Stamp>;

#[derive(Clone, Default, PartialEq)]
pub struct Stamp {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

pub fn survey(root: &Path) -> Result<Survey, CourseError> {
    let course = Course::open(root)?;
    let listings = course.names().map(|id| (id.to_owned(), listing(root, id)));
    Ok(listings.filter(|(_, files)| !files.is_empty()).collect())
}

fn listing(root: &Path, id: &str) -> Listing {
    let places = [id.to_owned(), format!("{id}.yaml"), format!("{id}.yml")].map(|name| root.join(name));
    let entries =
        places.iter().flat_map(|place| WalkDir::new(place).follow_links(true).into_iter().filter_entry(is_own));
    // What cannot be read is left for the loader, which knows whether it is needed.
    let files = entries.flatten().filter(|entry| entry.file_type().is_file()).take(limits::PROBLEM_FILES + 1);
    let stamp = |file: std::fs::Metadata| Stamp {
        inode: file.ino(),
        size: file.len(),
        changed: (file.ctime(), file.ctime_nsec()),
    };
    files.map(|entry| (entry.path().to_owned(), entry.path().metadata().map(stamp).unwrap_or_default())).collect()
}

/// Not an editor's litter, nor an environment or a build that its author has left there.
fn is_own(entry: &DirEntry) -> bool {
    let is_marked =
        entry.file_type().is_dir() && litter::TOOL_MARKS.iter().any(|mark| entry.path().join(mark).exists());
    !is_marked && !litter::is_litter(&entry.file_name().to_string_lossy())
}
