//! Zip files. Nothing is ever unpacked to disk, and a member is read only when it is wanted.

use std::io::{self, BufReader, Cursor, Read, Seek};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use super::SubmissionError;
use super::files::{Content, File, Files, MARKS_OF_TOOLS, MAX_ENTRIES, is_litter, is_wanted};

/// For a student's own zip. A class's download has no limit.
const MAX_ZIP_MB: u64 = 128;
pub const MAX_ZIPS: usize = 20;

trait Bytes: Read + Seek + Send {}
impl<T: Read + Seek + Send> Bytes for T {}

#[derive(Clone)]
pub struct Member {
    archive: Arc<Mutex<ZipArchive<Box<dyn Bytes>>>>,
    index: usize,
}

impl Member {
    pub fn read(&self, most: u64, bytes: &mut Vec<u8>) -> io::Result<usize> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        archive.by_index(self.index)?.take(most).read_to_end(bytes)
    }
}

pub fn is_zip(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("zip"))
}

pub fn escapes(path: &str) -> bool {
    path.starts_with('/')
        || path.get(1..3) == Some(":/")
        || path.contains('\0')
        || path.split('/').any(|part| part == "..")
}

/// Everything in a zip but for links. A folder's path ends in `/`.
pub fn members(zip: &File) -> Result<Vec<File>, SubmissionError> {
    let bad = |error: &dyn std::error::Error| SubmissionError::BadArchive(zip.path.clone(), error.to_string());
    let bytes: Box<dyn Bytes> = match &zip.content {
        Content::OnDisk(location) => {
            Box::new(BufReader::new(std::fs::File::open(location).map_err(|error| bad(&error))?))
        }
        _ => Box::new(Cursor::new(zip.read_up_to(MAX_ZIP_MB)?)),
    };
    let archive = ZipArchive::new(bytes).map_err(|_| {
        SubmissionError::BadArchive(zip.path.clone(), "it is damaged, or is some other kind of file".to_owned())
    })?;
    let mut listing = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_data(index).map_err(|error| bad(&error))?;
        let name = member.name().map_err(|error| bad(&error))?.replace('\\', "/");
        let parts: Vec<&str> = name
            .split_inclusive('/')
            .enumerate()
            .filter(|(at, part)| *part != "./" && (*part != "/" || *at == 0))
            .map(|(_, part)| part)
            .collect();
        listing.extend((!member.is_symlink()).then(|| (parts.concat(), member.size(), index)));
    }
    listing.sort();
    let archive = Arc::new(Mutex::new(archive));
    Ok(listing
        .into_iter()
        .map(|(path, size, index)| File {
            path,
            size,
            content: Content::Zipped(Member { archive: archive.clone(), index }),
        })
        .collect())
}

/// What is in a student's zip, as if it were a folder of its name.
pub fn open(zip: &File) -> Result<Files, SubmissionError> {
    if zip.size > MAX_ZIP_MB << 20 {
        return Err(SubmissionError::TooLarge(zip.path.clone(), format!("{MAX_ZIP_MB} MB")));
    }
    let inside = |file: File| File {
        path: format!("{}{}/{}", zip.folder(), zip.stem().trim_matches('.'), file.path)
            .trim_start_matches('/')
            .to_owned(),
        ..file
    };
    let found = sifted(&zip.path, members(zip)?)?;
    Ok(Files { files: found.files.into_iter().map(inside).collect(), ..found })
}

/// One student's members of the zip called `name`, without the litter.
pub fn sifted(name: &str, mut members: Vec<File>) -> Result<Files, SubmissionError> {
    if let Some(member) = members.iter().find(|member| escapes(&member.path)) {
        return Err(SubmissionError::EscapingPath(name.to_owned(), crate::text::clip(&member.path, 100)));
    }
    let environments: Vec<String> = members
        .iter()
        .filter(|member| MARKS_OF_TOOLS.contains(&member.name()))
        .map(|member| member.folder().to_owned())
        .take(100)
        .collect();
    let in_environment = |path: &str| environments.iter().any(|folder| !folder.is_empty() && path.starts_with(folder));
    members.retain(|member| {
        !member.name().is_empty() && !member.path.split('/').any(is_litter) && !in_environment(&member.path)
    });
    let (files, others): (Vec<File>, Vec<File>) = members.into_iter().partition(|member| is_wanted(&member.path));
    if files.len() > MAX_ENTRIES {
        return Err(SubmissionError::TooLarge(name.to_owned(), format!("{MAX_ENTRIES} files")));
    }
    Ok(Files { files, others: others.into_iter().map(|file| file.path).collect(), ..Files::default() })
}
