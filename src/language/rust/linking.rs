//! The harness in its two prebuilt forms, and which of them a submission is linked with.
//!
//! The static one works everywhere. The shared one, from the harness's `usual.rs`, about halves the time of a build. It
//! has the standard library inside it, so that our allocator, `read` and `getrandom` stand in just as in the other.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::tokens::Lexed;
use crate::language::code::Job;
use crate::language::error::LanguageError;
use crate::language::toolchain::{Toolchain, output};

const STATIC: &str = "libgrade_harness.rlib";
const SHARED: &str = "libgrade_usual.so";
/// Lists the standard library's static files, by their paths in the toolchain. It is there only if [`SHARED`] works.
const STD_FILES: &str = "std-files";

pub struct Linking {
    pub flags: Vec<String>,
    /// What the executable will load.
    pub library: Option<PathBuf>,
}

impl Linking {
    /// `folder` has been through [`prebuild`].
    pub fn choose(rustc: &Toolchain, folder: &Path, job: Job, sources: &[Lexed]) -> Linking {
        // The shared generics are unoptimised and check for overflow, and only a crate that starts by loading the
        // standard library gets the form of it that we name.
        let suits = !job.program && job.sanitize && !sources.iter().any(|source| source.tokens.contains(&"no_std"));
        match fs::read_to_string(folder.join(STD_FILES)) {
            Ok(std_files) if suits => Linking::shared(rustc, folder, &std_files),
            _ => Linking::fixed(folder),
        }
    }

    fn fixed(folder: &Path) -> Linking {
        Linking { flags: vec![format!("--extern=grade_harness={}", folder.join(STATIC).display())], library: None }
    }

    fn shared(rustc: &Toolchain, folder: &Path, std_files: &str) -> Linking {
        let library = folder.join(SHARED);
        let mut flags = vec![
            format!("--extern=grade_harness={}", library.display()),
            format!("-Ldependency={}", folder.display()),
            "-Clink-arg=-Xlinker".to_owned(),
            format!("-Clink-arg=-rpath={}", folder.display()),
        ];
        // Left to itself, rustc would find the standard library's own shared form, and refuse to have two.
        flags.extend(std_files.lines().map(|file| format!("--extern=std={}", sysroot(rustc).join(file).display())));
        // To look for the linker itself, rustc would have to fork, which takes it long.
        let linker = rustc.readable.iter().map(|folder| folder.join("cc")).find(|path| path.is_file());
        flags.extend(linker.map(|path| format!("-Clinker={}", path.display())));
        Linking { flags, library: Some(library) }
    }
}

/// Builds the harness whose sources are in `folder`.
pub fn prebuild(rustc: &Toolchain, folder: &Path) -> Result<(), LanguageError> {
    let flags = ["--crate-type=rlib", "--crate-name=grade_harness", "-Copt-level=2"];
    output(compiling(rustc, folder, "lib.rs").args(flags)).map_err(LanguageError::Broken)?;
    // Some toolchains can make no shared library, such as those for musl.
    if cfg!(target_os = "linux")
        && let Some(std_files) = build_shared(rustc, folder)
    {
        fs::write(folder.join(STD_FILES), std_files)?;
    }
    Ok(())
}

/// Gives the text of [`STD_FILES`], once a program that was linked with it has run.
fn build_shared(rustc: &Toolchain, folder: &Path) -> Option<String> {
    // With its own symbols bound now, the loader has few left to look up.
    let flags = ["--crate-type=dylib", "--crate-name=grade_usual", "-Cstrip=debuginfo", "-Clink-arg=-Wl,-Bsymbolic"];
    output(compiling(rustc, folder, "usual.rs").args(flags).args(Linking::fixed(folder).flags)).ok()?;
    let std_files = std_files(rustc)?;
    fs::write(folder.join("trial.rs"), "extern crate grade_harness; fn main() {}").ok()?;
    output(compiling(rustc, folder, "trial.rs").args(Linking::shared(rustc, folder, &std_files).flags)).ok()?;
    output(&mut Command::new(folder.join("trial"))).ok()?;
    Some(std_files)
}

fn compiling(rustc: &Toolchain, folder: &Path, file: &str) -> Command {
    let mut command = Command::new(&rustc.program);
    command.arg("--edition=2024").arg("--out-dir").arg(folder).arg(folder.join(file));
    // So that its frames look like the standard library's, and are left out with them.
    command.arg(format!("--remap-path-prefix={}=/rustc/harness", folder.display()));
    command
}

fn std_files(rustc: &Toolchain) -> Option<String> {
    let libraries = output(Command::new(&rustc.program).arg("--print=target-libdir")).ok()?;
    let mut listed = String::new();
    for entry in fs::read_dir(libraries).ok()?.flatten() {
        let name = entry.file_name().into_string().ok()?;
        if name.starts_with("libstd-") && (name.ends_with(".rlib") || name.ends_with(".rmeta")) {
            listed += &format!("{}\n", entry.path().strip_prefix(sysroot(rustc)).ok()?.display());
        }
    }
    Some(listed)
}

/// The program is its `bin/rustc`.
fn sysroot(rustc: &Toolchain) -> &Path {
    rustc.program.ancestors().nth(2).unwrap_or(&rustc.program)
}
