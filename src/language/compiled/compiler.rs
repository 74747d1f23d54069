//! Runs a compiler in the sandbox, within limits of its own.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::language::error::LanguageError;
use crate::language::runnable::NotBuilt;
use crate::language::runtimes::Runner;
use crate::language::toolchain::Toolchain;
use crate::sandbox::{Command, Ending, Launch, Limit, Limits, MAX_SCRATCH_MB, Process, Role, SourceFile, Stdin};
use crate::text;

const LIMITS: Limits = Limits { time: Duration::from_secs(30), memory_mb: 2048, output_kb: 16 << 10 };
const KEPT_STDERR_BYTES: u64 = 1 << 20;
const MAX_TROUBLE_CHARS: usize = 4000;

pub struct Compiler<'a> {
    pub runner: Runner<'a>,
    pub toolchain: &'a Toolchain,
    /// The folder of the prebuilt harness, whose name tells it from any other.
    pub harness: &'a Path,
    /// Where it works, as in `Code::folder`.
    pub folder: &'a str,
    /// Its environment, but for `PATH`, which has the toolchain's programs.
    pub env: Vec<(&'static str, OsString)>,
}

/// One run of a compiler that came to an end by itself. Its files last as long as this does.
pub struct Compilation<'a> {
    process: Box<Process<'a>>,
    ending: Ending,
    pub stderr: String,
}

impl<'a> Compiler<'a> {
    /// It sees `files`, the toolchain and the harness, and nothing else.
    pub fn run(&self, args: Vec<OsString>, files: &[SourceFile]) -> Result<Compilation<'a>, NotBuilt> {
        self.run_at(None, args, files)
    }

    /// With a `home` as in [`Command`].
    pub fn run_at(
        &self,
        home: Option<PathBuf>,
        args: Vec<OsString>,
        files: &[SourceFile],
    ) -> Result<Compilation<'a>, NotBuilt> {
        let mut command = Command {
            program: self.toolchain.program.clone(),
            args,
            env: self.env.clone(),
            readable: self.toolchain.readable.clone(),
            role: Role::Compiler,
            home,
            sparse_memory: true,
            ..Command::default()
        };
        let programs = self.toolchain.readable.iter().filter(|folder| folder.ends_with("bin"));
        command.env.push(("PATH", std::env::join_paths(programs).unwrap_or_default()));
        command.readable.push(self.harness.to_owned());
        let launch = Launch {
            command: &command,
            folder: self.folder,
            files,
            stdin: Stdin::Whole(&[]),
            limits: LIMITS,
            warm: &[],
        };
        let mut process = Box::new(self.runner.start(&launch)?);
        let ending = process.ask(&[], LIMITS, &mut |_, _| ControlFlow::Continue(()))?;
        let stderr = process.stderr.head(KEPT_STDERR_BYTES);
        let excess = match ending {
            Ending::Exceeded(Limit::Time) => format!("took over {} seconds", LIMITS.time.as_secs()),
            Ending::Exceeded(Limit::Scratch) => format!("wrote over {MAX_SCRATCH_MB} MB of files"),
            Ending::Exceeded(Limit::Threads) => "started too many threads".to_owned(),
            Ending::Exceeded(Limit::Memory) => format!("took over {} MB of memory", LIMITS.memory_mb),
            // How a compiler dies when it is refused memory or stack. Any other signal came from outside.
            Ending::Signalled(libc::SIGABRT | libc::SIGSEGV | libc::SIGILL) => {
                format!("took over {} MB of memory, or nested too deeply", LIMITS.memory_mb)
            }
            // After a flood of errors, the first are still worth reading.
            _ => return Ok(Compilation { process, ending, stderr }),
        };
        Err(NotBuilt::Rejected(format!("compiling it {excess}")))
    }
}

impl Compilation<'_> {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// Where the file that it wrote as `name` is.
    pub fn file(&self, name: &str) -> PathBuf {
        self.process.folder().join(name)
    }

    /// For a failure with no error in the student's code to show for it.
    pub fn unexplained(&self, said: &str) -> NotBuilt {
        if self.ending == Ending::Exceeded(Limit::Output) {
            return NotBuilt::Rejected(format!("compiling it gave over {} MB of errors", LIMITS.output_kb >> 10));
        }
        let said = text::clip(said, MAX_TROUBLE_CHARS);
        LanguageError::Broken(format!("the compiler failed ({:?}): {said}", self.ending)).into()
    }
}
