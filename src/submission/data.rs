//! Which of a submission's data files are laid beside its sources.

use super::file::File;
use super::limits::{self, MB};
use super::mentions::Mentions;
use super::names;
use crate::text;

/// These are mostly reports and screenshots. Copying them for every case would slow a class for nothing.
const DOCUMENT_EXTENSIONS: [&str; 24] = [
    "pdf", "doc", "docx", "odt", "pages", "ppt", "pptx", "odp", "key", "png", "jpg", "jpeg", "gif", "heic", "webp",
    "mp4", "mov", "mkv", "webm", "zip", "tar", "tgz", "7z", "rar",
];
/// A runtime or a checker would take these in place of the source, which is what the rules are about.
const STAND_IN_EXTENSIONS: [&str; 9] = ["pyc", "pyo", "pyi", "so", "node", "o", "rlib", "class", "exe"];

/// Those of `files` that the code could want and that there is room for. A note names those that there is none for.
pub fn choose<'a>(
    mut files: Vec<&'a File>,
    code_folder: &str,
    mentions: &Mentions,
    notes: &mut Vec<String>,
) -> Vec<&'a File> {
    files.retain(|file| !stands_in_for_source(file));
    // What is named comes first, then what is near, then what is small.
    files.sort_by_cached_key(|file| (!is_named(file, mentions), !file.path.starts_with(code_folder), file.size));
    let (mut chosen, mut left_out) = (Vec::new(), Vec::new());
    let mut room = limits::ALL_DATA_MB * MB;
    for file in files {
        let is_wanted = could_be_wanted(file, mentions);
        if file.size > room || (is_wanted && chosen.len() == limits::DATA_FILES) {
            left_out.push(&file.path);
        } else if is_wanted {
            room -= file.size;
            chosen.push(file);
        }
    }
    if !left_out.is_empty() {
        notes.push(format!(
            "Data files may take {} MB and {} files in all, so these were left out: {}.",
            limits::ALL_DATA_MB,
            limits::DATA_FILES,
            text::listed(left_out)
        ));
    }
    chosen
}

fn is_named(file: &File, mentions: &Mentions) -> bool {
    let (stem, extension) = names::split(file.name());
    names::originals(stem).any(|stem| mentions.quotes(&names::joined(stem, extension)))
}

pub fn stands_in_for_source(file: &File) -> bool {
    names::has_extension(file.name(), &STAND_IN_EXTENSIONS)
}

pub fn could_be_wanted(file: &File, mentions: &Mentions) -> bool {
    !names::has_extension(file.name(), &DOCUMENT_EXTENSIONS) || is_pointed_at(file, mentions)
}

/// Whether the code has its name, its extension or its folder's name.
pub fn is_pointed_at(file: &File, mentions: &Mentions) -> bool {
    is_named(file, mentions)
        || mentions.names_kind_of(file.name())
        || file.folder().split_terminator('/').any(|folder| mentions.quotes(folder))
}
