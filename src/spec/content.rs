//! Text that a problem gives: written in its file, or in a data file beside it.

use std::borrow::Cow;
use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::text;

#[derive(Clone)]
pub enum Content {
    Inline(String),
    /// What the reference solution gave.
    Answer(Arc<[u8]>),
    File(Arc<DataFile>),
}

pub struct DataFile {
    path: PathBuf,
    stamp: Stamp,
    held: OnceLock<Vec<u8>>,
}

/// What tells one version of a file from the next.
#[derive(PartialEq)]
struct Stamp {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    fn of(file: &Metadata) -> Stamp {
        Stamp { inode: file.ino(), size: file.len(), changed: (file.ctime(), file.ctime_nsec()) }
    }
}

impl Content {
    pub const EMPTY: Content = Content::Inline(String::new());

    /// The file as it is now.
    pub(super) fn of_file(path: PathBuf) -> io::Result<Content> {
        let stamp = Stamp::of(&fs::metadata(&path)?);
        Ok(Content::File(Arc::new(DataFile { path, stamp, held: OnceLock::new() })))
    }

    pub fn path(&self) -> Option<&Path> {
        if let Content::File(file) = self { Some(&file.path) } else { None }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Content::Inline(text) => text.is_empty(),
            Content::Answer(bytes) => bytes.is_empty(),
            Content::File(file) => file.stamp.size == 0,
        }
    }

    /// Text comes with Unix line ends and no byte order mark, however it was saved.
    pub fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Content::Inline(text) => Ok(text.as_bytes().into()),
            Content::Answer(bytes) => Ok(Cow::Borrowed(bytes)),
            Content::File(file) => match file.held.get() {
                Some(bytes) => Ok(bytes.into()),
                None => file.read().map(Cow::Owned),
            },
        }
    }

    /// Keeps it in memory if it fits in `room`. One that cannot be read says so when it is needed.
    pub(super) fn hold(&self, room: &mut u64) {
        if let Content::File(file) = self
            && file.stamp.size <= *room
            && let Ok(bytes) = file.read()
        {
            *room -= file.stamp.size;
            let _ = file.held.set(bytes);
        }
    }
}

impl DataFile {
    fn read(&self) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (fs::File::open(&self.path)?, Vec::new());
        file.read_to_end(&mut bytes)?;
        // Half of one version of a problem and half of another could fail a right answer.
        if Stamp::of(&file.metadata()?) != self.stamp {
            return Err(io::Error::other("a data file has changed since the problem was read; grade again"));
        }
        Ok(with_unix_line_ends(text::without_bom(bytes)))
    }
}

/// A lone CR ends a line only in a file that has no other line ends, but for a last one that an editor may have added.
fn with_unix_line_ends(mut bytes: Vec<u8>) -> Vec<u8> {
    // No text has a zero byte, and few other files lack one.
    if !bytes.contains(&b'\r') || bytes.contains(&0) {
        return bytes;
    }
    let mut ahead = bytes.clone().into_iter().skip(1);
    bytes.retain(|&byte| (byte, ahead.next()) != (b'\r', Some(b'\n')));
    if !bytes.trim_ascii_end().contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    bytes
}
