//! What Landlock cannot confine to a folder, done on a process's behalf: modes, times, lengths and early Landlock's moves.
//!
//! Each file is opened first and then found to be inside, so nothing that the process changes meanwhile can mislead us.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::{AT_FDCWD, c_int, c_long};
use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags, Timespec, Timestamps};
use rustix::io::Errno;

use super::syscalls::RENAMEAT;

/// Directory descriptors are `int`s, so this is the same whatever a register's upper half holds.
const HERE: u64 = AT_FDCWD as u64;

/// A file as a system call names it: a descriptor, and the address of a path from there, or null for none.
#[derive(Clone, Copy)]
pub struct Named(u64, u64);

#[derive(Clone, Copy)]
pub enum Errand {
    SetMode(Named, u64),
    /// With the address of two times, or null for now.
    SetTimes(Named, u64),
    SetLength(Named, u64),
    /// From, to, and flags.
    Move(Named, Named, u64),
}

impl Errand {
    pub fn of(call: c_long, [a, b, c, d, e, _]: [u64; 6]) -> Option<Errand> {
        Some(match call {
            libc::SYS_fchmod => Errand::SetMode(Named(a, 0), b),
            libc::SYS_fchmodat => Errand::SetMode(Named(a, b), c),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => Errand::SetMode(Named(HERE, a), b),
            libc::SYS_utimensat => Errand::SetTimes(Named(a, b), c),
            libc::SYS_truncate => Errand::SetLength(Named(HERE, a), b),
            libc::SYS_renameat2 => Errand::Move(Named(a, b), Named(c, d), e),
            RENAMEAT => Errand::Move(Named(a, b), Named(c, d), 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_rename => Errand::Move(Named(HERE, a), Named(HERE, b), 0),
            _ => return None,
        })
    }
}

/// The thread that made a call, and waits.
pub struct Caller<'a> {
    thread: u32,
    memory: File,
    folder: &'a Path,
}

/// A file that is known to be in the caller's folder, or to be that folder.
struct Inside {
    file: OwnedFd,
    is_the_folder: bool,
}

impl<'a> Caller<'a> {
    /// Fails where the system lets no process read another's memory.
    pub fn new(thread: u32, folder: &'a Path) -> io::Result<Caller<'a>> {
        Ok(Caller { thread, memory: File::open(format!("/proc/{thread}/mem"))?, folder })
    }

    pub fn run(&self, errand: Errand) -> io::Result<()> {
        match errand {
            Errand::SetMode(file, mode) => {
                self.change(file, |path| rustix::fs::chmod(path, Mode::from_raw_mode(mode as u32 & 0o1777)))
            }
            Errand::SetTimes(file, times) => {
                let times = self.times_at(times)?;
                self.change(file, |path| rustix::fs::utimensat(CWD, path, &times, AtFlags::empty()))
            }
            Errand::SetLength(file, length) => {
                let inside = self.find(&self.path_of(file)?)?;
                File::options().write(true).open(inside.path())?.set_len(length)
            }
            Errand::Move(from, to, flags) => {
                let flags = RenameFlags::from_bits_retain(flags as u32);
                if !(RenameFlags::NOREPLACE | RenameFlags::EXCHANGE).contains(flags) {
                    return Err(Errno::INVAL.into());
                }
                let (from, to) = (self.path_of(from)?, self.path_of(to)?);
                let ((old_folder, old_name), (new_folder, new_name)) = (self.entry(&from)?, self.entry(&to)?);
                Ok(rustix::fs::renameat_with(old_folder.file, old_name, new_folder.file, new_name, flags)?)
            }
        }
    }

    fn change(&self, file: Named, change: impl FnOnce(&Path) -> rustix::io::Result<()>) -> io::Result<()> {
        let inside = self.find(&self.path_of(file)?)?;
        // The folder itself outlasts the case, so it must carry nothing to the next.
        if inside.is_the_folder { Ok(()) } else { Ok(change(&inside.path())?) }
    }

    /// The folder that holds `path`, and its name there.
    fn entry<'p>(&self, path: &'p Path) -> io::Result<(Inside, &'p OsStr)> {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(Errno::BUSY)?;
        Ok((self.find(parent)?, name))
    }

    fn find(&self, path: &Path) -> io::Result<Inside> {
        let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let real = fs::read_link(path_to(&file))?;
        if !real.starts_with(self.folder) {
            return Err(Errno::PERM.into());
        }
        Ok(Inside { file, is_the_folder: real == self.folder })
    }

    /// A path by which we reach what the caller means.
    fn path_of(&self, Named(descriptor, address): Named) -> io::Result<PathBuf> {
        let start = PathBuf::from(match descriptor as c_int {
            AT_FDCWD => format!("/proc/{}/cwd", self.thread),
            descriptor => format!("/proc/{}/fd/{descriptor}", self.thread),
        });
        if address == 0 {
            return Ok(start);
        }
        let mut bytes = [0; libc::PATH_MAX as usize];
        let length = self.memory.read_at(&mut bytes, address).map_err(|_| Errno::FAULT)?;
        let path = CStr::from_bytes_until_nul(&bytes[..length]).map_err(|_| Errno::NAMETOOLONG)?;
        if path.is_empty() { Err(Errno::NOENT.into()) } else { Ok(start.join(OsStr::from_bytes(path.to_bytes()))) }
    }

    fn times_at(&self, address: u64) -> io::Result<Timestamps> {
        let mut numbers = [0, rustix::fs::UTIME_NOW, 0, rustix::fs::UTIME_NOW].map(i64::to_ne_bytes);
        if address != 0 {
            self.memory.read_exact_at(numbers.as_flattened_mut(), address).map_err(|_| Errno::FAULT)?;
        }
        let [access_seconds, access_nanos, seconds, nanos] = numbers.map(i64::from_ne_bytes);
        Ok(Timestamps {
            last_access: Timespec { tv_sec: access_seconds, tv_nsec: access_nanos },
            last_modification: Timespec { tv_sec: seconds, tv_nsec: nanos },
        })
    }
}

impl Inside {
    fn path(&self) -> PathBuf {
        path_to(&self.file)
    }
}

/// Leads to this very file, wherever it has been moved to since it was opened.
fn path_to(file: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}
