//! Which files a process may touch, as a Landlock ruleset.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    path_beneath_rules,
};

use crate::sandbox::Command;

/// Not all of `/usr`: containers keep courses in `/usr/src`.
const LIBRARIES: [&str; 7] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/gnu/store"];
const DATA: [&str; 7] = [
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/usr/share/zoneinfo",
    "/dev/urandom",
    "/dev/random",
    "/dev/zero",
];

pub fn check() -> Result<(), RulesetError> {
    required()?.create().map(drop)
}

fn required() -> Result<Ruleset, RulesetError> {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(AccessFs::from_all(ABI::V1))
}

pub fn ruleset(command: &Command, folder: &Path) -> io::Result<OwnedFd> {
    use AccessFs::{MakeDir, MakeReg, ReadDir, ReadFile, Refer, RemoveDir, RemoveFile, Truncate, WriteFile};
    let programs = LIBRARIES
        .iter()
        .map(Path::new)
        .chain(command.readable.iter().map(AsRef::as_ref))
        .chain([command.program.as_path()]);
    let scratch = ReadFile | ReadDir | WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer;
    let build = || {
        // What later kernels add is welcome, but seccomp already covers it.
        (required()?.set_compatibility(CompatLevel::BestEffort).handle_access(AccessFs::from_all(ABI::V5))?.create()?)
            .add_rules(path_beneath_rules(programs, AccessFs::from_read(ABI::V1)))?
            .add_rules(path_beneath_rules(DATA, ReadFile | ReadDir))?
            .add_rules(path_beneath_rules(["/dev/null"], ReadFile | WriteFile | Truncate))?
            .add_rules(path_beneath_rules([folder], scratch))
    };
    Option::from(build().map_err(io::Error::other)?).ok_or_else(|| io::Error::other("Landlock is not available"))
}
