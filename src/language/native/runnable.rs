//! A submission that has been built as a library, for the harness to load.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{host, symbols};
use crate::language::code::{Code, Job};
use crate::language::compiled::Compiler;
use crate::language::protocol::Place;
use crate::language::runnable::Runnable;
use crate::sandbox::{Command, Limits, Role, SourceFile};

const OVERHEAD_MB: u64 = 16;
/// What the sanitisers may take for themselves, beside twice as much again as the code does.
const SANITIZERS_MB: u64 = 128;

pub struct Library {
    bytes: Arc<[u8]>,
    /// The code's own, and the library. It lies among them so that the harness's command is the same for everyone.
    files: Vec<SourceFile>,
    host: PathBuf,
    readable: Vec<PathBuf>,
    is_sanitized: bool,
    has_stubs: bool,
}

impl Library {
    pub fn new(compiler: &Compiler, code: &Code, job: Job, bytes: Vec<u8>) -> Library {
        let bytes: Arc<[u8]> = bytes.into();
        let mut files = code.files.clone();
        files.retain(|file| file.path != host::SUBMISSION);
        files.push(SourceFile { path: host::SUBMISSION.to_owned(), bytes: bytes.clone() });
        let mut readable = compiler.toolchain.readable.clone();
        readable.retain(|folder| folder.ends_with("lib") || folder.ends_with("lib64"));
        readable.push(compiler.harness.join(host::LIBRARY));
        Library {
            bytes,
            files,
            host: compiler.harness.join(host::HOST),
            readable,
            is_sanitized: job.sanitize,
            has_stubs: !job.interface.items.is_empty(),
        }
    }
}

impl Runnable for Library {
    fn command(&self, limits: Limits, _: bool) -> Cow<'_, Command> {
        Cow::Owned(Command {
            program: self.host.clone(),
            env: vec![
                ("MALLOC_ARENA_MAX", "1".into()),
                ("GRADE_MEMORY_MB", limits.memory_mb.to_string().into()),
                ("GRADE_HAS_STUBS", self.has_stubs.to_string().into()),
            ],
            readable: self.readable.clone(),
            role: Role::Forking,
            is_slow_to_start: true,
            // As on a contest's judge, memory that is never touched does not count.
            fits_no_memory_cap: true,
            overhead_mb: if self.is_sanitized { 2 * limits.memory_mb + SANITIZERS_MB } else { OVERHEAD_MB },
            // As in a contest, all of the memory may be stack.
            stack_mb: limits.memory_mb,
            last_words: Duration::from_millis(150),
            ..Command::default()
        })
    }

    fn may_reuse_process(&self) -> bool {
        false
    }

    fn files(&self) -> Option<&[SourceFile]> {
        Some(&self.files)
    }

    fn places(&self, trace: &str) -> Option<Vec<Place>> {
        symbols::places(&self.bytes, trace)
    }
}
