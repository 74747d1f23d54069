//! The pinned esbuild, fetched with npm into our cache on first use.

use std::env::{self, consts};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::read::GzDecoder;

use crate::language::error::LanguageError;
use crate::language::javascript::SEARCH;
use crate::language::runtimes::Runner;
use crate::language::toolchain::{Toolchain, on_path, output};
use crate::language::tools::Package;

const VERSION: &str = "0.28.2";
/// Where the program is, in the package and in our folder.
const PROGRAM: &str = "package/bin/esbuild";
const NEEDS_NPM: &str = "this needs npm and a network once; check `npm --version`, then run `grade doctor --install`";

pub struct Esbuild;

/// The package for one kind of machine.
struct Release {
    platform: &'static str,
    /// The BLAKE3 hash of its archive.
    hash: &'static str,
}

impl Esbuild {
    pub fn toolchain(runner: Runner) -> Result<Toolchain, LanguageError> {
        let key = key();
        let folder = runner.folder(&key, |cache| cache.folder("tools", &key, |folder| fetch(runner, folder)))?;
        Ok(Toolchain::new(folder.join(PROGRAM), VERSION.to_owned(), vec![folder]))
    }
}

impl Package for Esbuild {
    fn name(&self) -> &'static str {
        "esbuild"
    }

    fn version(&self) -> &'static str {
        VERSION
    }

    fn is_installed(&self, runner: Runner) -> bool {
        runner.runtimes.cache.existing("tools", &key()).is_some()
    }

    fn install(&self, runner: Runner) -> Result<(), LanguageError> {
        Esbuild::toolchain(runner).map(drop)
    }
}

fn key() -> String {
    format!("esbuild-{VERSION}-{}-{}", consts::OS, consts::ARCH)
}

fn release() -> Option<Release> {
    let (platform, hash) = match (consts::OS, consts::ARCH) {
        ("linux", "x86_64") => ("linux-x64", "037b25b415c65b933fa3a35e3acfdf957e92b193d87ef1aa9b1761ec41d26f53"),
        ("linux", "aarch64") => ("linux-arm64", "c4bc88a742e5cba3cf2ab673318f543b8add7614754444bc7e5f94057dc6ff33"),
        ("macos", "x86_64") => ("darwin-x64", "bebdc3251304d9c0ebb3db1464fd2e03741ef539fa3c766563544d1285efe16a"),
        ("macos", "aarch64") => ("darwin-arm64", "388e69ab1e31b40d22383cc42c6528c9fbd5aa8da22ab9d9d00881adaea51d15"),
        _ => return None,
    };
    Some(Release { platform, hash })
}

fn fetch(runner: Runner, folder: &Path) -> Result<(), LanguageError> {
    let unavailable = |reason: String, remedy: &str| LanguageError::Unavailable {
        problem: format!("esbuild {VERSION} could not be installed: {reason}"),
        remedy: remedy.to_owned(),
    };
    let Some(Release { platform, hash }) = release() else {
        let reason = format!("there is none for {} on {}", consts::OS, consts::ARCH);
        return Err(unavailable(reason, "grade TypeScript on Linux or macOS, on x86-64 or ARM64"));
    };
    let node = runner.toolchain(&SEARCH)?;
    runner.runtimes.announce(format!("Installing esbuild {VERSION} into grade's cache (first use only)..."));
    download(&node.program, platform, folder).map_err(|reason| unavailable(reason, NEEDS_NPM))?;
    let path = folder.join(format!("esbuild-{platform}-{VERSION}.tgz"));
    let archive = fs::read(&path)?;
    if blake3::hash(&archive).to_hex().as_str() != hash {
        let reason = "what npm fetched is not that release".to_owned();
        return Err(unavailable(reason, "check `npm config get registry`, then run `grade doctor --install`"));
    }
    tar::Archive::new(GzDecoder::new(&archive[..])).unpack(folder)?;
    Ok(fs::remove_file(path)?)
}

/// npm knows the user's registry and proxy. Nothing of the package's is run.
fn download(node: &Path, platform: &str, folder: &Path) -> Result<(), String> {
    let npm = on_path(Path::new("npm")).or_else(|| on_path(&node.with_file_name("npm"))).ok_or("there is no npm")?;
    // npm is a script that looks for Node there.
    let mut path: Vec<PathBuf> = node.parent().map(Path::to_owned).into_iter().collect();
    path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let mut command = Command::new(npm);
    command.current_dir(folder).env("PATH", env::join_paths(path).map_err(|error| error.to_string())?);
    command.args(["pack", "--ignore-scripts", "--fetch-retries=0", "--pack-destination=.", "--prefix=."]);
    command.args(["--loglevel=error", &format!("@esbuild/{platform}@{VERSION}")]);
    output(&mut command).map(drop)
}
