//! A guess at how a submission will be run, made before any of it is read. A wrong one only wastes a process.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::{folder, layout};
use crate::language::{self, Language};

const MOST_ENTRIES: usize = 40;

pub struct Glance {
    pub language: &'static dyn Language,
    /// As `Code` would have it.
    pub folder: String,
}

impl Glance {
    /// By the first source that is in `path`, or in a folder there. One named after a `wanted` problem comes first.
    pub fn at(path: &Path, wanted: &[String]) -> Option<Glance> {
        let wanted = wanted.to_vec();
        let rank = move |entry: &DirEntry| {
            let is_wanted = wanted.iter().any(|id| entry.file_name() == id.as_str());
            (!is_wanted, entry.file_type().is_dir(), entry.file_name().to_owned())
        };
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = WalkDir::new(path).max_depth(2).sort_by_key(rank).into_iter().filter_entry(is_shown);
        entries.take(MOST_ENTRIES).flatten().find_map(|entry| Glance::of_file(path, &entry))
    }

    fn of_file(path: &Path, entry: &DirEntry) -> Option<Glance> {
        let language = language::of_file(entry.file_name().to_str()?)?;
        if entry.depth() == 0 {
            return Some(Glance { language, folder: String::new() });
        }
        let inner = entry.path().strip_prefix(path).ok()?.to_str()?.strip_suffix(entry.file_name().to_str()?)?;
        Some(Glance { language, folder: layout::working_folder(Some(&folder::name_of(path)), inner)? })
    }
}
