//! What Rust tells the grader, and how its toolchain is found and readied.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use num_traits::ToPrimitive;

use super::incremental::Incremental;
use super::linking::{self, Linking};
use super::package::Manifest;
use super::project::Crates;
use super::tokens::{Lexed, until, with_sources};
use super::{panics, spelling};
use crate::call::Calls;
use crate::interface::Interface;
use crate::language::code::{Code, Job};
use crate::language::compiled::{self, Compiler};
use crate::language::definition::{Conventions, CrashReport, Language};
use crate::language::error::LanguageError;
use crate::language::protocol::Raised;
use crate::language::runnable::Build;
use crate::language::runtimes::Runner;
use crate::language::toolchain::{Search, Toolchain, on_path, output};
use crate::outcome::failure::Culprit;
use crate::value::Value;

static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/rust/harness");

const SEARCH: Search = Search {
    variable: "GRADE_RUSTC",
    programs: &["rustc"],
    wanted: "Rust 1.85 or later (rustup.rs) and a C linker",
    probe,
};
const MAX_CULPRITS: usize = 10;

pub struct Rust;

impl Language for Rust {
    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            name: "rust",
            extensions: &["rs"],
            other_entries: &["lib"],
            library_entry: Some("lib"),
            import_words: &["mod ", "#[path"],
            comment: "//",
            interpreter: None,
            calls: Calls::ByEntry,
            builtins: &[],
            rewinds_input: false,
            search: SEARCH,
        }
    }

    fn build(&self, runner: Runner, code: &Code, job: Job) -> Build {
        let toolchain = &*runner.toolchain(&SEARCH)?;
        let harness = &runner.harness(&HARNESS, toolchain, |folder| linking::prebuild(toolchain, folder))?;
        let manifest = Manifest::of(code);
        let compiler = Compiler { runner, toolchain, harness, folder: &code.folder, env: manifest.env() };
        with_sources(code, |sources| {
            let linking = Linking::choose(toolchain, harness, job, sources);
            match Crates::new(code, job, &manifest, sources, linking, Incremental::of(runner, job)) {
                Some(crates) => compiled::build(&compiler, code, crates),
                None => Err(LanguageError::Broken(format!("{} is not among the sources", code.entry)).into()),
            }
        })
    }

    fn guesses_identity(&self) -> bool {
        true
    }

    fn gives_identity(&self, code: &Code) -> bool {
        code.files.iter().any(|file| crate::text::has_word(&String::from_utf8_lossy(&file.bytes), "Rc"))
    }

    fn read_crash(&self, stderr: &str) -> CrashReport {
        panics::read_crash(stderr)
    }

    fn read_error(&self, raised: &mut Raised, code: &Code, job: Job) {
        if raised.kind == "panic" {
            panics::read_panic(raised, code, job);
        }
    }

    /// Only a `static` can outlive a case, so the source tells.
    fn culprits_in_source(&self, code: &Code) -> Option<Vec<Culprit>> {
        Some(with_sources(code, |sources| sources.iter().flat_map(changing_statics).take(MAX_CULPRITS).collect()))
    }

    fn starter(&self, job: Job) -> String {
        spelling::starter(job)
    }

    fn cannot_implement(&self, interface: &Interface) -> Option<String> {
        spelling::cannot_implement(interface)
    }

    fn cannot_hold(&self, value: &Value) -> Option<&'static str> {
        match value {
            Value::Bytes(_) => Some("it has no bytes"),
            Value::Big(n) if n.to_i128().is_none() => Some("its integers end at 2 ** 127"),
            _ => None,
        }
    }
}

fn changing_statics<'s>(source: &'s Lexed) -> impl Iterator<Item = Culprit> + 's {
    let can_change = |token: &&str| ["Mutex", "Lock", "Cell", "Atomic"].iter().any(|sign| token.contains(sign));
    source.tokens.split(|token| *token == "static").skip(1).filter_map(move |after| {
        let name = match until(after, &[";", "}"]).0 {
            ["mut", name, ..] => name,
            [name, rest @ ..] if rest.iter().any(can_change) => name,
            _ => return None,
        };
        let place = source.place(name);
        let advice = "It is a static, so every instance shares it. Make it a field, and create it in new().".to_owned();
        Some(Culprit { name: name.to_string(), file: place.file, cell: None, line: place.line, advice })
    })
}

fn probe(front: &Path) -> Result<Toolchain, String> {
    // Away from the working folder, where a `rust-toolchain.toml` that was handed in could name any program.
    let ask = |program: &Path, flag: &str| output(std::process::Command::new(program).arg(flag).current_dir("/"));
    let sysroot = PathBuf::from(ask(front, "--print=sysroot")?);
    let program = sysroot.join("bin/rustc");
    let version = ask(&program, "--version")?.trim_start_matches("rustc ").to_owned();
    if version.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok()) < Some(85) {
        return Err(format!("it is version {version}"));
    }
    let linker =
        on_path(Path::new("cc")).and_then(|path| path.canonicalize().ok()).ok_or("there is no linker, `cc`, for it")?;
    let prefixes = [sysroot.as_path(), linker.ancestors().nth(2).unwrap_or(Path::new("/usr")), Path::new("/usr")];
    let readable =
        prefixes.iter().flat_map(|prefix| ["bin", "lib", "libexec"].map(|folder| prefix.join(folder))).collect();
    Ok(Toolchain::new(program, version, readable))
}
