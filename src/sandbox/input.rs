//! A process's whole input, as an anonymous file that tells whether it has been read.
//!
//! Its offset would not tell, since `/dev/stdin` opens it anew. Its time of access does.

use std::fs::{File, FileTimes};
use std::io::{self, Seek};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::UNIX_EPOCH;

use super::os;

pub struct Input {
    pub file: File,
    is_empty: bool,
}

impl Input {
    pub fn new(bytes: &[u8]) -> io::Result<Input> {
        let mut input = Input { file: os::anonymous_file()?, is_empty: true };
        input.fill(bytes)?;
        Ok(input)
    }

    /// The process shares its offset with us, and so is put back at the start.
    pub fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !self.is_empty {
            self.file.set_len(0)?;
            self.file.rewind()?;
        } else if bytes.is_empty() {
            return Ok(());
        }
        self.fill(bytes)
    }

    fn fill(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.is_empty = bytes.is_empty();
        self.file.write_all_at(bytes, 0)?;
        self.file.set_times(FileTimes::new().set_accessed(UNIX_EPOCH))
    }

    /// It can be asked only once. Not every system keeps that time, so we read the file ourselves to see that it does.
    pub fn proves_unread(self) -> bool {
        let is_marked = || self.file.metadata().map(|file| file.atime() != 0).ok();
        is_marked() == Some(false) && self.file.read_at(&mut [0], 0).is_ok() && is_marked() == Some(true)
    }
}
