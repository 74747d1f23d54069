//! rustc's incremental folder, for one person who grades the same work again.
//!
//! Between builds it is a zip file among the [`Builds`]. So it is replaced whole, is trimmed with them, and has the
//! checksums that rustc does without.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::digest;
use crate::language::code::Job;
use crate::language::compiled::{Builds, Compilation, Compiler};
use crate::language::runnable::NotBuilt;
use crate::language::runtimes::Runner;
use crate::sandbox::{self, SourceFile};

/// No submission has a hidden folder.
const FOLDER: &str = ".incremental";

pub struct Incremental<'a> {
    draft: &'a str,
    builds: Builds,
    /// Where rustc runs, since it reuses nothing that it made at another path. It is made anew for each run.
    home: PathBuf,
    _lock_on_home: File,
}

impl<'a> Incremental<'a> {
    /// None where the job is to have none, and while another build has its turn.
    pub fn of(runner: Runner, job: Job<'a>) -> Option<Incremental<'a>> {
        // A program would be optimised less, and could run out of time.
        // A separate user's folder must lie in the sandbox's own.
        let draft = job.draft.filter(|_| !job.program && !sandbox::needs_separate_user())?;
        let cache = &runner.runtimes.cache;
        let folder = cache.writable("incremental").ok()?.canonicalize().ok()?;
        let lock = File::create(folder.join("lock")).ok()?;
        lock.try_lock().ok()?;
        Some(Incremental { draft, builds: Builds::of(cache).ok()?, home: folder.join("home"), _lock_on_home: lock })
    }

    /// As [`Compiler::run`]. Any failure that it gives is that of a run with no incremental folder.
    pub fn run<'c>(
        &self,
        compiler: &Compiler<'c>,
        args: Vec<OsString>,
        files: &[SourceFile],
    ) -> Result<Compilation<'c>, NotBuilt> {
        let key = digest::of(args.iter().map(|arg| arg.as_encoded_bytes()).chain([self.draft.as_bytes()]));
        if let Some(compilation) = self.run_again(compiler, &key, &args, files) {
            return Ok(compilation);
        }
        let compilation = compiler.run(args, files)?;
        if compilation.succeeded() {
            // Filling a folder makes a build half as dear again, so that waits until there is a second.
            let _ = self.keep(&key, &[]);
        }
        Ok(compilation)
    }

    fn run_again<'c>(
        &self,
        compiler: &Compiler<'c>,
        key: &str,
        args: &[OsString],
        files: &[SourceFile],
    ) -> Option<Compilation<'c>> {
        let earlier = unpacked(&self.builds.find(key)?.bytes().ok()?).ok()?;
        // Each unit is a file that is copied several times, so the usual 256 cost more than they save.
        let flags = [format!("-Cincremental={FOLDER}").into(), "-Ccodegen-units=32".into()];
        let args = [&flags[..], args].concat();
        let run = compiler.run_at(Some(self.home.clone()), args, &[files, &earlier].concat());
        let compilation = run.ok().filter(Compilation::succeeded)?;
        let _ = added(&compilation.file(FOLDER), &earlier).and_then(|files| self.keep(key, &files));
        Some(compilation)
    }

    fn keep(&self, key: &str, files: &[SourceFile]) -> io::Result<()> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for file in files {
            zip.start_file(&file.path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            zip.write_all(&file.bytes)?;
        }
        self.builds.keep_bytes(key, zip.finish()?.get_ref()).map(drop)
    }
}

fn unpacked(zip: &[u8]) -> io::Result<Vec<SourceFile>> {
    let (mut zip, mut files) = (ZipArchive::new(Cursor::new(zip))?, Vec::new());
    for at in 0..zip.len() {
        let (mut file, mut bytes) = (zip.by_index(at)?, Vec::new());
        file.read_to_end(&mut bytes)?;
        files.push(SourceFile::new(String::from_utf8_lossy(file.name_raw()), bytes));
    }
    Ok(files)
}

/// Each run writes all that the next needs under new names, and leaves the `earlier` files beside them.
fn added(folder: &Path, earlier: &[SourceFile]) -> io::Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let path = format!("{FOLDER}/{}", entry.path().strip_prefix(folder).map_err(io::Error::other)?.display());
        if entry.file_type().is_file() && earlier.iter().all(|file| file.path != path) {
            files.push(SourceFile::new(path, fs::read(entry.path())?));
        }
    }
    Ok(files)
}
