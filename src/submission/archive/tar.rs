//! Tar files. They have no index, so each is read through once, and what could be wanted is kept in memory.

use std::cell::Cell;
use std::io::{self, Read};

use super::source::{ArchiveBytes, Listing, tidy_path};
use crate::submission::error::SubmissionError;
use crate::submission::file::{Consumer, File, Packed};
use crate::submission::limits::{self, MB};
use crate::submission::names;

pub const BLOCK_BYTES: u64 = 512;
/// The `tar` crate holds a member's long name and other headers in memory, whatever their size.
const MAX_HEADERS_BYTES: u64 = MB;

/// How many more bytes one submission's tars may take.
pub struct Allowance {
    to_unpack: u64,
    /// For names, sources and archives.
    to_keep: u64,
    /// Apart, so that data cannot crowd out the answer.
    to_keep_of_data: u64,
}

impl Allowance {
    pub fn for_a_student() -> Allowance {
        Allowance {
            to_unpack: limits::UNPACKED_TARS_MB * MB,
            to_keep: limits::ARCHIVE_MB * MB,
            to_keep_of_data: 2 * limits::ALL_DATA_MB * MB,
        }
    }

    pub fn unlimited() -> Allowance {
        Allowance { to_unpack: u64::MAX, to_keep: u64::MAX, to_keep_of_data: u64::MAX }
    }

    fn keeps(&mut self, path: &str, size: u64) -> bool {
        if path.split('/').any(names::is_litter) {
            false
        } else if names::is_source_or_archive(path) {
            size <= limits::ARCHIVE_MB * MB && spend(&mut self.to_keep, size)
        } else {
            size <= limits::ALL_DATA_MB * MB && spend(&mut self.to_keep_of_data, size)
        }
    }
}

/// Whether there was that much left.
fn spend(left: &mut u64, bytes: u64) -> bool {
    let is_enough = bytes <= *left;
    if is_enough {
        *left -= bytes;
    }
    is_enough
}

/// By its checksum, as the oldest kind of tar has no signature.
pub fn is_header(block: &[u8]) -> bool {
    if block.len() as u64 != BLOCK_BYTES {
        return false;
    }
    let stated = tar::Header::from_byte_slice(block);
    let mut worked_out = stated.clone();
    worked_out.set_cksum();
    stated.cksum().is_ok_and(|sum| worked_out.cksum().is_ok_and(|right| sum == right))
}

pub fn list(
    source: &ArchiveBytes,
    mut bytes: impl Read,
    allowance: &mut Allowance,
) -> Result<Listing, SubmissionError> {
    let failure = |error| source.failure(error);
    let too_large =
        || SubmissionError::TooLarge(source.path.clone(), format!("{} MB unpacked", limits::UNPACKED_TARS_MB));
    let mut first = Vec::new();
    bytes.by_ref().take(BLOCK_BYTES).read_to_end(&mut first).map_err(failure)?;
    if !is_header(&first) && first.iter().any(|byte| *byte != 0) {
        return Err(source.unsupported("a compressed file that holds no tar"));
    }
    let left = Cell::new(MAX_HEADERS_BYTES);
    let mut archive = tar::Archive::new(Rationed { bytes: first.chain(bytes), left: &left });
    let mut listing = Listing::default();
    for entry in archive.entries().map_err(failure)? {
        let mut entry = entry.map_err(failure)?;
        let (size, kind, raw_name) = (entry.size(), entry.header().entry_type(), entry.path_bytes().into_owned());
        let headers = MAX_HEADERS_BYTES - left.get();
        if !spend(&mut allowance.to_unpack, size.saturating_add(headers)) {
            return Err(too_large());
        }
        let mut path = tidy_path(&String::from_utf8_lossy(&raw_name));
        let is_file = kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse();
        left.set(size);
        if is_file && allowance.keeps(&path, size) {
            let mut content = vec![0; size as usize];
            entry.read_exact(&mut content).map_err(failure)?;
            listing.add(File::in_memory(&path, &content), &raw_name);
        } else if io::copy(&mut entry, &mut io::sink()).map_err(failure)? < size {
            return Err(source.damaged());
        } else if is_file || kind.is_dir() {
            if kind.is_dir() && !path.is_empty() && !path.ends_with('/') {
                path.push('/');
            }
            listing.add(File::packed(path, size, NotKept), &raw_name);
        }
        if !spend(&mut allowance.to_keep, (raw_name.len() + size_of::<File>()) as u64) {
            return Err(too_large());
        }
        left.set(MAX_HEADERS_BYTES);
    }
    // A compressed tar's checksum comes after its last member.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(failure)?;
    Ok(listing)
}

/// Seems to end once `left` bytes are read, until more are granted.
struct Rationed<'a, R> {
    bytes: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.by_ref().take(self.left.get()).read(buffer)?;
        self.left.set(self.left.get() - count as u64);
        Ok(count)
    }
}

/// A member that there was no room for.
struct NotKept;

impl Packed for NotKept {
    fn unpack(&self, path: &str, _: Consumer) -> Result<(), SubmissionError> {
        Err(SubmissionError::TooLarge(
            path.to_owned(),
            format!("{} MB for all such files of a tar", limits::ARCHIVE_MB),
        ))
    }
}
