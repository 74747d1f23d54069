//! The shared libraries that a program runs on, as its own loader finds them.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::os::SYSTEM_LIBRARIES;

pub struct Library {
    /// What the loader asks for, which need not be what the file is called.
    pub name: OsString,
    pub path: PathBuf,
}

/// Those of this very program, its loader among them.
pub fn own_libraries() -> io::Result<Vec<Library>> {
    let libraries = traced(&std::env::current_exe()?, &[]);
    let is_static = cfg!(all(target_os = "linux", target_feature = "crt-static"));
    if libraries.is_empty() && !is_static {
        return Err(io::Error::other("this needs a Linux build of grade, either static or on glibc"));
    }
    Ok(libraries)
}

/// What a trusted `program`, and the `modules` that it may load later, must read outside the system's own folders.
pub fn library_folders(program: &Path, modules: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for library in traced(program, modules).into_iter().filter(|library| !modules.contains(&library.path)) {
        // A package manager links to each version's own folder, and moves the link on an upgrade.
        let real = library.path.canonicalize().unwrap_or_else(|_| library.path.clone());
        for file in [&library.path, &real] {
            // Its neighbours may be loaded later, but a folder of some other kind could hold anything.
            let is_for_libraries =
                |folder: &&Path| folder.file_name().is_some_and(|name| name.as_bytes().starts_with(b"lib"));
            let needed = file.parent().filter(is_for_libraries).unwrap_or(file).to_owned();
            let is_systems = SYSTEM_LIBRARIES.iter().any(|system| needed.starts_with(system));
            if !is_systems && !folders.contains(&needed) {
                folders.push(needed);
            }
        }
    }
    folders
}

/// Asks as `ldd` does. A program with no such loader just tells its version, and no library is found.
fn traced(program: &Path, modules: &[PathBuf]) -> Vec<Library> {
    let modules: Vec<&OsStr> = modules.iter().map(|module| module.as_os_str()).collect();
    let mut command = Command::new(program);
    command.arg("--version").env("LD_TRACE_LOADED_OBJECTS", "1").env("LD_PRELOAD", modules.join(OsStr::new(":")));
    let Ok(output) = command.stdin(Stdio::null()).output() else { return Vec::new() };
    String::from_utf8_lossy(&output.stdout).lines().filter_map(listed).collect()
}

/// Reads `NAME => PATH (ADDRESS)`, or `PATH (ADDRESS)`.
fn listed(line: &str) -> Option<Library> {
    let (entry, _) = line.strip_prefix('\t')?.rsplit_once(" (0x")?;
    let (name, path) = entry.split_once(" => ").unwrap_or((entry, entry));
    let library = Library { name: Path::new(name).file_name()?.to_owned(), path: path.into() };
    library.path.is_absolute().then_some(library)
}

/// With none of our environment but what the loader needs to find those libraries.
pub fn bare_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "LD_LIBRARY_PATH"));
    command
}
