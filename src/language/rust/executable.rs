//! A submission that has been built, and how it is run.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

use super::package;
use super::tokens::Lexed;
use crate::language::code::Code;
use crate::language::compiled::HeldBuild;
use crate::language::runnable::Runnable;
use crate::sandbox::{Command, Limits, SourceFile};

/// Words through which a crate could keep state, or leave something behind, between cases.
const STATEFUL: &str = "static thread_local thread fs env stdin set_hook take_hook unsafe extern include";

pub struct Executable {
    build: HeldBuild,
    /// The shared library that it loads.
    library: Option<PathBuf>,
    may_reuse: bool,
    files: Option<Vec<SourceFile>>,
}

impl Executable {
    pub fn new(build: HeldBuild, library: Option<PathBuf>, code: &Code, sources: &[Lexed]) -> Executable {
        let opens_files = sources.iter().any(|source| source.tokens.contains(&"fs"));
        let files = opens_files.then(|| package::with_data_as_cargo_finds_it(code));
        Executable { build, library, may_reuse: !sources.iter().any(is_stateful), files }
    }
}

impl Runnable for Executable {
    fn command(&self, _: Limits, _: bool) -> Cow<'_, Command> {
        Cow::Owned(Command {
            program: self.build.path().to_owned(),
            env: vec![("MALLOC_ARENA_MAX", "1".into())],
            readable: self.library.iter().cloned().collect(),
            overhead_mb: 16,
            stack_mb: 64,
            last_words: Duration::from_millis(150),
            ..Command::default()
        })
    }

    fn may_reuse_process(&self) -> bool {
        self.may_reuse
    }

    fn files(&self) -> Option<&[SourceFile]> {
        self.files.as_deref()
    }
}

fn is_stateful(Lexed { tokens, .. }: &Lexed) -> bool {
    // A module could be in a file of any name, which we have not read.
    STATEFUL.split(' ').any(|word| tokens.contains(&word)) || tokens.windows(3).any(|it| it == ["[", "path", "="])
}
