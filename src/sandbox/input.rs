//! A process's whole input, as an anonymous file that tells whether it has been read.
//!
//! Its offset would not tell, since `/dev/stdin` opens it anew. Its time of access does.

use std::fs::{File, FileTimes};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::UNIX_EPOCH;

use super::os;

pub struct Input {
    pub file: File,
}

impl Input {
    pub fn new(bytes: &[u8]) -> io::Result<Input> {
        let file = os::anonymous_file()?;
        file.write_all_at(bytes, 0)?;
        file.set_times(FileTimes::new().set_accessed(UNIX_EPOCH))?;
        Ok(Input { file })
    }

    /// It can be asked only once. Not every system keeps that time, so we read the file ourselves to see that it does.
    pub fn is_surely_unread(self) -> bool {
        let is_marked = || self.file.metadata().map(|file| file.atime() != 0).ok();
        is_marked() == Some(false) && self.file.read_at(&mut [0], 0).is_ok() && is_marked() == Some(true)
    }
}
