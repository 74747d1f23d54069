//! Linux: Landlock or a separate user for files, and seccomp for the rest. None needs namespaces.

mod activity;
mod bpf;
mod errands;
mod exec;
mod files;
mod meter;
mod proc;
mod restraints;
mod supervisor;
mod syscalls;
mod user;
mod vfork;

use std::fs::File;
use std::io;

pub use files::SYSTEM_LIBRARIES;
pub use meter::Meter;
pub use restraints::Restraints;
pub use supervisor::Supervisor;
pub use syscalls::fork_filter;

use super::facts::Means;

/// What will confine a process here, or why nothing can.
pub fn means() -> Result<Means, String> {
    if !bpf::is_supported() {
        return Err("seccomp filters are missing or blocked".to_owned());
    }
    let error = match files::landlock_version() {
        Ok(version) => return Ok(Means::Landlock { version }),
        Err(error) => error,
    };
    if user::can_be_had() {
        return Ok(Means::SeparateUser);
    }
    let (state, remedy) = match error.raw_os_error() {
        Some(libc::EOPNOTSUPP) => (
            "switched off",
            "boot with `lsm=landlock,` followed by the list in /sys/kernel/security/lsm on the kernel's command line",
        ),
        _ => (
            "missing or blocked",
            "use Linux 5.13 or later, built with CONFIG_SECURITY_LANDLOCK, and let a container make the `landlock_*` calls",
        ),
    };
    Err(format!("Landlock is {state}. To get it, {remedy}. Or run as root, which can use a separate user instead."))
}

pub fn anonymous_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("grade", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}
