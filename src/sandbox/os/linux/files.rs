//! Which files a process may touch, as a Landlock ruleset.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, path_beneath_rules};

use crate::sandbox::launch::Command;

/// Not all of `/usr`: containers keep courses in `/usr/src`.
pub const SYSTEM_LIBRARIES: [&str; 7] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/gnu/store"];
const DATA: [&str; 7] = [
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/usr/share/zoneinfo",
    "/dev/urandom",
    "/dev/random",
    "/dev/zero",
];

/// Has us use no later Landlock than this, so that a new kernel can test what is done for an old one.
const VERSION_VARIABLE: &str = "GRADE_TEST_LANDLOCK_VERSION";
/// What later versions add, seccomp covers already.
const LATEST_VERSION: u32 = 5;

#[allow(unsafe_code)]
pub fn landlock_version() -> io::Result<u32> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and makes nothing.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0, ASK_VERSION) };
    if version < 1 {
        return Err(io::Error::last_os_error());
    }
    let wanted = std::env::var(VERSION_VARIABLE).ok().and_then(|text| text.parse().ok());
    Ok((version as u32).min(wanted.unwrap_or(LATEST_VERSION).clamp(1, LATEST_VERSION)))
}

pub fn ruleset(command: &Command, folder: &Path, version: u32) -> io::Result<OwnedFd> {
    use AccessFs::{IoctlDev, MakeDir, MakeReg, ReadDir, ReadFile, Refer, RemoveDir, RemoveFile, Truncate, WriteFile};
    let handled = AccessFs::from_all(ABI::from(version as i32));
    let mut programs: Vec<&Path> = SYSTEM_LIBRARIES.map(Path::new).into();
    programs.extend(command.readable.iter().map(Path::new));
    programs.push(&command.program);
    let scratch = ReadFile | ReadDir | WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer;
    // A disk can be slow to free a folder, and the kernel frees one that a rule names in the background. So the
    // temporary folder gets a rule that allows nothing: it has no devices, and none could be made or opened there.
    let temporary = folder.parent().filter(|_| command.home.is_none() && handled.contains(IoctlDev));
    let build = || -> Result<_, RulesetError> {
        (Ruleset::default().handle_access(handled)?.create()?)
            .add_rules(path_beneath_rules(programs, AccessFs::from_read(ABI::V1)))?
            .add_rules(path_beneath_rules(DATA, ReadFile | ReadDir))?
            .add_rules(path_beneath_rules(["/dev/null"], (ReadFile | WriteFile | Truncate) & handled))?
            .add_rules(path_beneath_rules(temporary, IoctlDev))?
            .add_rules(path_beneath_rules([folder], scratch & handled))
    };
    Option::from(build().map_err(io::Error::other)?).ok_or_else(|| io::Error::other("Landlock is not available"))
}
