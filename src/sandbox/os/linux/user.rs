//! A user for one process alone, where there is no Landlock. It has no name, and owns nothing but its folder.

use std::fs::{self, Permissions};
use std::io;
use std::ops::Range;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::{Path, PathBuf};

use rustix::process::{Gid, Uid, geteuid};
use rustix::thread::{CapabilitySet, capabilities, set_thread_groups, set_thread_res_gid, set_thread_res_uid};
use walkdir::WalkDir;

/// Ids that neither distributions nor systemd hand out. The second is for a container that has only 65,536.
const SPARE_IDS: [Range<u32>; 2] = [1_900_000_000..1_900_010_000, 60_706..61_184];
/// Where any user can make files.
const SHARED_FOLDERS: [&str; 5] = ["/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"];

pub struct User {
    pub id: u32,
    /// Keeps every other process, of any grader on this machine, from the same id. The kernel frees it if we die.
    _claim: UnixDatagram,
    program_copy: Option<PathBuf>,
}

/// Whether we can become such a user, and then stop its process and clear away its files.
pub fn can_be_had() -> bool {
    let needed = CapabilitySet::SETUID
        | CapabilitySet::SETGID
        | CapabilitySet::CHOWN
        | CapabilitySet::KILL
        | CapabilitySet::DAC_OVERRIDE
        | CapabilitySet::FOWNER;
    geteuid().is_root() && capabilities(None).is_ok_and(|ours| ours.effective.contains(needed)) && spare_ids().is_some()
}

/// Allocates nothing, so a child may call it before it executes its program.
pub fn switch_to(id: u32) -> io::Result<()> {
    let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
    set_thread_groups(&[])?;
    set_thread_res_gid(group, group, group)?;
    Ok(set_thread_res_uid(user, user, user)?)
}

impl User {
    /// A new user, to whom `folder` and all in it are given.
    pub fn owning(folder: &Path) -> io::Result<User> {
        let user = User::claim()?;
        // A grader that was killed could not clear up after the last to have this id.
        user.remove_strays();
        user.give(folder)?;
        if let Some(parent) = folder.parent() {
            fs::set_permissions(parent, Permissions::from_mode(0o711))?;
        }
        Ok(user)
    }

    pub fn give(&self, folder: &Path) -> io::Result<()> {
        WalkDir::new(folder).into_iter().try_for_each(|entry| lchown(entry?.path(), Some(self.id), Some(self.id)))
    }

    fn claim() -> io::Result<User> {
        for id in spare_ids().unwrap_or_default() {
            match UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(format!("grade-user-{id}"))?) {
                Ok(claim) => return Ok(User { id, _claim: claim, program_copy: None }),
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
                Err(error) => return Err(error),
            }
        }
        Err(io::Error::other("every spare user id is taken"))
    }

    /// `program`, or a copy beside `folder` if it is private, as each submission's executable is.
    pub fn runnable(&mut self, program: &Path, folder: &Path) -> io::Result<PathBuf> {
        if fs::metadata(program)?.mode() & 0o005 == 0o005 {
            return Ok(program.to_owned());
        }
        let copy = self.program_copy.insert(folder.with_extension("program"));
        fs::copy(program, &copy)?;
        lchown(&copy, None, Some(self.id))?;
        fs::set_permissions(&copy, Permissions::from_mode(0o750))?;
        Ok(copy.clone())
    }

    /// What it has made in the folders that are open to everyone.
    pub fn strays(&self) -> Vec<PathBuf> {
        let folders = SHARED_FOLDERS.map(PathBuf::from).into_iter().chain([std::env::temp_dir()]);
        let entries = folders.filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let own = entries.filter(|entry| entry.metadata().is_ok_and(|file| file.uid() == self.id));
        let mut paths: Vec<PathBuf> = own.map(|entry| entry.path()).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    fn remove_strays(&self) {
        for path in self.strays() {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    }
}

impl Drop for User {
    fn drop(&mut self) {
        self.remove_strays();
        if let Some(copy) = &self.program_copy {
            let _ = fs::remove_file(copy);
        }
    }
}

/// Does `work` on a thread that counts as the user `id` toward that user's processes, and as root otherwise.
pub fn on_behalf_of(id: u32, work: impl FnOnce() -> io::Result<()> + Send) -> io::Result<()> {
    on_own_thread(|| {
        set_thread_res_gid(Gid::from_raw(id), None, None)?;
        set_thread_res_uid(Uid::from_raw(id), None, None)?;
        work()
    })
}

/// Does `work` on a thread that opens and reads files as the user `id`.
pub fn with_access_of<T: Send>(id: u32, work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    on_own_thread(|| {
        set_thread_res_gid(None, Gid::from_raw(id), None)?;
        set_thread_res_uid(None, Uid::from_raw(id), None)?;
        work()
    })
}

fn on_own_thread<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, work)?;
        thread.join().unwrap_or_else(|_| Err(io::Error::other("a thread panicked")))
    })
}

fn spare_ids() -> Option<Range<u32>> {
    SPARE_IDS.into_iter().find(|ids| exist("/proc/self/uid_map", ids) && exist("/proc/self/gid_map", ids))
}

/// Each line of a `map` gives a first id, what that is outside the container, and how many follow it.
fn exist(map: &str, ids: &Range<u32>) -> bool {
    // A kernel without user namespaces has no map, and every id.
    let Ok(lines) = fs::read_to_string(map) else { return true };
    lines.lines().any(|line| {
        let numbers: Vec<u64> = line.split_whitespace().filter_map(|number| number.parse().ok()).collect();
        matches!(numbers[..], [first, _, count] if first <= ids.start.into() && first + count >= ids.end.into())
    })
}
