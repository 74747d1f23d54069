//! Zip and tar files. Nothing is ever unpacked to disk.

mod source;
mod tar;
mod zip;

use std::io::{Read, Seek};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;

pub use self::tar::Allowance;
use super::error::SubmissionError;
use super::file::{Contents, File};
use super::limits::{self, MB};
use super::names;
use crate::text;
use source::{ArchiveBytes, Maker};

/// How each kind that we cannot open begins, and what a message calls it.
const UNSUPPORTED: [(&[u8], &str); 5] = [
    (b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
    (b"Rar!\x1a\x07", "a RAR archive"),
    (b"\xfd7zXZ\0", "compressed with xz"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard"),
    (b"LZIP", "compressed with lzip"),
];
const MAX_FOREIGN_FOLDERS: usize = 100;

/// Everything in a class's download but for links. A folder's path ends in `/`.
pub fn download(file: &File) -> Result<Contents, SubmissionError> {
    members(file, Maker::Staff, &mut Allowance::unlimited())
}

/// What is in a student's archive, as if it were a folder of its name.
pub fn open(file: &File, allowance: &mut Allowance) -> Result<Contents, SubmissionError> {
    if file.size > limits::ARCHIVE_MB * MB {
        return Err(SubmissionError::TooLarge(file.path.clone(), format!("{} MB", limits::ARCHIVE_MB)));
    }
    let Contents { files, notes } = members(file, Maker::Student, allowance)?;
    let mut files = without_litter(&file.path, files)?;
    let folder = match names::archive_stem(file.name()).unwrap_or_default().trim_matches('.') {
        "" => file.folder().to_owned(),
        stem => format!("{}{stem}/", file.folder()),
    };
    for member in &mut files {
        member.path.insert_str(0, &folder);
        member.upload = file.upload;
    }
    Ok(Contents { files, notes })
}

/// The first bytes decide its kind, since students and browsers rename archives freely.
fn members(file: &File, maker: Maker, allowance: &mut Allowance) -> Result<Contents, SubmissionError> {
    let (source, mut bytes) = ArchiveBytes::open(file, maker)?;
    let mut start = Vec::new();
    let peeked = bytes.by_ref().take(tar::BLOCK_BYTES).read_to_end(&mut start).and_then(|_| bytes.rewind());
    peeked.map_err(|error| source.failure(error))?;
    if let Some((_, kind)) = UNSUPPORTED.iter().find(|(signature, _)| start.starts_with(signature)) {
        return Err(source.unsupported(kind));
    }
    let listing = match start[..] {
        _ if tar::is_header(&start) => tar::list(&source, bytes, allowance),
        [0x1f, 0x8b, ..] => tar::list(&source, MultiGzDecoder::new(bytes), allowance),
        [b'B', b'Z', b'h', ..] => tar::list(&source, MultiBzDecoder::new(bytes), allowance),
        _ => zip::list(source, bytes),
    };
    Ok(listing?.into_contents())
}

/// One student's `members` of the archive called `name`, without its folders and litter.
pub fn without_litter(name: &str, mut members: Vec<File>) -> Result<Vec<File>, SubmissionError> {
    if let Some(member) = members.iter().find(|member| leaves_its_folder(&member.path)) {
        return Err(SubmissionError::EscapingPath(name.to_owned(), text::clip(&member.path, 100)));
    }
    let is_mark =
        |member: &&File| names::foreign_folder_marks().any(|mark| mark == member.name()) && !member.folder().is_empty();
    let foreign_folders: Vec<String> =
        members.iter().filter(is_mark).map(|mark| mark.folder().to_owned()).take(MAX_FOREIGN_FOLDERS).collect();
    members.retain(|member| {
        let is_foreign = foreign_folders.iter().any(|folder| member.path.starts_with(folder));
        !member.name().is_empty() && !member.path.split('/').any(names::is_litter) && !is_foreign
    });
    if members.iter().filter(|member| names::is_never_data(member.name())).count() > limits::ENTRIES {
        return Err(SubmissionError::TooLarge(name.to_owned(), format!("{} source files", limits::ENTRIES)));
    }
    Ok(members)
}

fn leaves_its_folder(path: &str) -> bool {
    path.starts_with('/')
        || path.get(1..3) == Some(":/")
        || path.contains('\0')
        || path.split('/').any(|part| part == "..")
}
