//! A place in the cache for something small that can always be made again.

use std::fs;
use std::io::{self, Write};

use super::cache::Cache;
use super::runtimes::Runner;
use crate::digest;

/// Whatever is larger is not kept.
pub const MAX_SHELVED_BYTES: usize = 4 << 20;

pub struct Shelf<'a> {
    cache: &'a Cache,
    kind: &'static str,
    /// Things of one kind share 4,096 files, so that the cache does not grow.
    file: String,
    key: String,
}

impl<'a> Shelf<'a> {
    /// What is kept here replaces what was under the same `name`. The `key` is of all that it depends on.
    pub fn new(runner: Runner<'a>, kind: &'static str, name: &str, key: String) -> Shelf<'a> {
        Shelf { cache: &runner.runtimes.cache, kind, file: digest::of([name])[..3].to_owned(), key }
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        let stored = fs::read(self.cache.writable(self.kind).ok()?.join(&self.file)).ok()?;
        Some(stored.strip_prefix(self.key.as_bytes())?.to_owned())
    }

    /// If this fails, the next run only has to make it again.
    pub fn write(&self, bytes: &[u8]) {
        let write = || -> io::Result<()> {
            let folder = self.cache.writable(self.kind)?;
            // Only its owner can read such a file.
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(&[self.key.as_bytes(), bytes].concat())?;
            Ok(file.persist(folder.join(&self.file)).map(drop)?)
        };
        if bytes.len() <= MAX_SHELVED_BYTES {
            let _ = write();
        }
    }
}
