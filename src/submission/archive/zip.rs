//! Zip files, whose members are unpacked only when they are wanted.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;

use super::source::{ArchiveBytes, Bytes, Listing, Maker, is_the_machines, tidy_path};
use crate::submission::error::SubmissionError;
use crate::submission::file::{Consumer, File, Packed};

struct Zip {
    source: ArchiveBytes,
    archive: Mutex<ZipArchive<Box<dyn Bytes>>>,
}

struct Member {
    zip: Arc<Zip>,
    index: usize,
    is_encrypted: bool,
}

pub fn list(source: ArchiveBytes, bytes: Box<dyn Bytes>) -> Result<Listing, SubmissionError> {
    let archive = ZipArchive::new(bytes).map_err(|error| match error {
        ZipError::Io(error) => source.failure(error),
        ZipError::UnsupportedArchive(_) => source.unsupported("a zip of an unusual kind"),
        _ => source.damaged(),
    })?;
    let directory = archive.metadata();
    let zip = Arc::new(Zip { source, archive: Mutex::new(archive) });
    let mut listing = Listing::default();
    for index in 0..directory.len() {
        let entry = directory.entry(index).map_err(|_| zip.source.damaged())?;
        let name = entry.name().map_err(|_| zip.source.damaged())?;
        if !entry.is_symlink() {
            let member = Member { zip: zip.clone(), index, is_encrypted: entry.encrypted() };
            listing.add(File::packed(tidy_path(&name), entry.size(), member), entry.name_raw());
        }
    }
    Ok(listing)
}

impl Packed for Member {
    fn unpack(&self, path: &str, consumer: Consumer) -> Result<(), SubmissionError> {
        let source = &self.zip.source;
        if self.is_encrypted {
            return Err(source.unsupported("locked with a password"));
        }
        let failure = |error: io::Error| {
            if error.kind() == io::ErrorKind::Unsupported {
                source.unsupported("a zip that is compressed by an unusual method")
            } else if is_the_machines(&error) || source.maker == Maker::Staff {
                SubmissionError::Unreadable(format!("{path} in {}", source.path), error)
            } else {
                SubmissionError::DamagedMember(path.to_owned())
            }
        };
        let mut archive = self.zip.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let member = archive.by_index(self.index).map_err(|error| match error {
            ZipError::Io(error) => failure(error),
            other => failure(other.into()),
        })?;
        let one_too_many = member.size().saturating_add(1);
        let mut bytes = member.take(one_too_many);
        consumer(&mut bytes).map_err(failure)?;
        if bytes.limit() == 0 {
            return Err(failure(io::Error::other("it is longer than its archive says")));
        }
        Ok(())
    }
}
