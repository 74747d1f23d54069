//! An anonymous file that a process appends to, and that we read from a mark of our own.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use rustix::fs::{OFlags, fcntl_setfl};

use super::os;

pub struct Stream {
    pub(super) file: File,
    /// Where the part that belongs to the current request starts.
    start: u64,
}

impl Stream {
    pub(super) fn new() -> io::Result<Stream> {
        let file = os::anonymous_file()?;
        fcntl_setfl(&file, OFlags::APPEND)?;
        Ok(Stream { file, start: 0 })
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    pub fn end(&self) -> u64 {
        rustix::fs::fstat(&self.file).map_or(0, |stat| stat.st_size as u64)
    }

    /// Leaves what has been written so far to earlier requests.
    pub(super) fn begin(&mut self) {
        self.start = self.end();
    }

    /// How much has been written during the current request.
    pub fn written(&self) -> u64 {
        self.end().saturating_sub(self.start)
    }

    /// Up to `most` bytes, from the offset `from`.
    pub fn read(&self, from: u64, most: u64) -> io::Result<Vec<u8>> {
        self.read_written(from, self.end().saturating_sub(from).min(most))
    }

    /// Like [`Stream::read`], for a `length` that is known to be there.
    pub(super) fn read_written(&self, from: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        let length = if bytes.is_empty() { 0 } else { self.file.read_at(&mut bytes, from)? };
        bytes.truncate(length);
        Ok(bytes)
    }

    /// The first `most` bytes of the current request, as text.
    pub fn head(&self, most: u64) -> String {
        String::from_utf8_lossy(&self.read(self.start, most).unwrap_or_default()).into_owned()
    }

    /// The last `most` bytes of the current request, as text.
    pub fn tail(&self, most: u64) -> String {
        let from = self.end().saturating_sub(most).max(self.start);
        String::from_utf8_lossy(&self.read(from, most).unwrap_or_default()).into_owned()
    }
}
