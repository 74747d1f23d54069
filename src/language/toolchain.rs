//! Finds the real program behind a name such as `python3`, and remembers it.
//!
//! A version manager's shim can take longer than a whole grading run, and could not work in the
//! sandbox. So it is asked once, and again only when something that steers it has changed.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::error::LanguageError;
use crate::{digest, sandbox};

/// What version managers and the loader go by, in the environment and in the working folder or above it.
const STEERING_VARIABLES: [&str; 7] = [
    "PATH",
    "LD_LIBRARY_PATH",
    "PYENV_VERSION",
    "RUSTUP_TOOLCHAIN",
    "NODENV_VERSION",
    "ASDF_PYTHON_VERSION",
    "ASDF_NODEJS_VERSION",
];
const STEERING_FILES: [&str; 4] = [".python-version", ".node-version", ".tool-versions", "mise.toml"];

#[derive(Debug, Deserialize, Serialize)]
pub struct Toolchain {
    pub program: PathBuf,
    pub version: String,
    /// The folders that it cannot run without.
    pub readable: Vec<PathBuf>,
    /// Native modules that it loads on demand, which may need libraries of their own.
    #[serde(default, skip_serializing)]
    native_modules: Vec<PathBuf>,
    /// What tells this copy of `program` from one that replaces it.
    #[serde(default)]
    stamp: String,
}

impl Toolchain {
    pub fn new(program: PathBuf, version: String, readable: Vec<PathBuf>) -> Toolchain {
        Toolchain { program, version, readable, native_modules: Vec::new(), stamp: String::new() }
    }

    pub fn is_unchanged(&self) -> bool {
        stamp(&self.program) == self.stamp
    }
}

pub struct Search {
    /// The environment variable that overrides `programs`.
    pub variable: &'static str,
    pub programs: &'static [&'static str],
    /// What to install, as in "Python 3.10 or later".
    pub wanted: &'static str,
    /// Asks the program that was found about itself.
    pub probe: fn(&Path) -> Result<Toolchain, String>,
}

impl Search {
    /// The program as the user's shell would find it.
    pub fn front(&self) -> Result<PathBuf, LanguageError> {
        match env::var_os(self.variable).filter(|name| !name.is_empty()) {
            Some(name) => on_path(Path::new(&name))
                .ok_or_else(|| self.unavailable(format!("{} names no program: {}", self.variable, name.display()))),
            None => (self.programs.iter().find_map(|name| on_path(Path::new(name))))
                .ok_or_else(|| self.unavailable(format!("`{}` was not found", self.programs[0]))),
        }
    }

    pub fn find(&self, cache: &Cache) -> Result<Toolchain, LanguageError> {
        let front = self.front()?;
        let name = digest::of(steering(&front).iter().map(|part| part.as_encoded_bytes()));
        let json = cache.root().and_then(|root| fs::read(root.join("toolchains").join(&name)).ok());
        let remembered = json.and_then(|json| serde_json::from_slice::<Toolchain>(&json).ok());
        if let Some(toolchain) = remembered.filter(Toolchain::is_unchanged) {
            return Ok(toolchain);
        }
        let mut toolchain = (self.probe)(&front)
            .map_err(|reason| self.unavailable(format!("{} cannot be used: {reason}", front.display())))?;
        toolchain.readable.extend(sandbox::library_folders(&toolchain.program, &toolchain.native_modules));
        toolchain.stamp = stamp(&toolchain.program);
        // Half a file does not parse, and only costs another probe.
        if let (Ok(folder), Ok(json)) = (cache.writable("toolchains"), serde_json::to_vec(&toolchain)) {
            let _ = fs::write(folder.join(name), json);
        }
        Ok(toolchain)
    }

    pub fn unavailable(&self, problem: String) -> LanguageError {
        LanguageError::Unavailable {
            problem,
            remedy: format!("install {}, or set {} to its path", self.wanted, self.variable),
        }
    }
}

pub fn on_path(name: &Path) -> Option<PathBuf> {
    let is_program = |path: &PathBuf| fs::metadata(path).is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0);
    if name.components().count() > 1 {
        return std::path::absolute(name).ok().filter(is_program);
    }
    // A relative entry could pick up a program that a student handed in.
    env::split_paths(&env::var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(is_program)
}

/// Runs a trusted program to its end. Gives its output, or the last thing that it complained of.
pub fn output(command: &mut Command) -> Result<String, String> {
    let output = command.stdin(Stdio::null()).output().map_err(|error| error.to_string())?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned());
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    Err(errors.trim().lines().last().map_or_else(|| output.status.to_string(), str::to_owned))
}

fn steering(front: &Path) -> Vec<OsString> {
    let mut parts = vec![front.into(), stamp(front).into(), env!("CARGO_PKG_VERSION").into()];
    parts.extend(STEERING_VARIABLES.map(|name| env::var_os(name).unwrap_or_default()));
    let here = env::current_dir().unwrap_or_default();
    let mut files: Vec<PathBuf> =
        here.ancestors().flat_map(|folder| STEERING_FILES.map(|name| folder.join(name))).collect();
    // The global choices: pyenv's and nodenv's lie beside their shims.
    files.extend(front.ancestors().nth(2).map(|root| root.join("version")));
    files.extend(env::home_dir().iter().flat_map(|home| {
        [".rustup/settings.toml", ".tool-versions", ".config/mise/config.toml"].map(|name| home.join(name))
    }));
    parts.extend(files.iter().filter_map(|file| fs::read_to_string(file).ok()).map(OsString::from));
    parts
}

fn stamp(program: &Path) -> String {
    fs::metadata(program)
        .map_or_else(|_| "gone".to_owned(), |file| format!("{} {} {}", file.ino(), file.len(), file.mtime()))
}
