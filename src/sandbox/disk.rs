//! Whether the disk had the room that a process is promised.
//!
//! What the process holds counts as room that it had, so filling its own folder never excuses a failure.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};

use super::os::Holdings;
use super::workspace::{MAX_SCRATCH_FILES, MAX_SCRATCH_MB};

const PROMISED_BYTES: u64 = MAX_SCRATCH_MB << 20;
/// With less than this free, a disk counts as full.
const CRUMBS_BYTES: u64 = 1 << 20;

/// How often any of a sandbox's processes has been seen on a full disk.
pub type Alarms = Arc<AtomicU64>;

pub struct DiskWatch {
    alarms: Alarms,
    /// Those from before this process, and its own.
    discounted: u64,
}

struct Free {
    bytes: u64,
    files: u64,
}

/// Beside what a process is promised.
#[derive(PartialEq)]
pub enum Room {
    Enough,
    Low,
}

impl DiskWatch {
    pub fn new(alarms: &Alarms) -> DiskWatch {
        DiskWatch { alarms: alarms.clone(), discounted: alarms.load(Ordering::Relaxed) }
    }

    /// If nothing is free, other processes may be failing for it, and are told.
    pub fn look(&mut self, folder: &Path) -> Room {
        let free = Free::at(folder);
        if free.bytes < CRUMBS_BYTES || free.files == 0 {
            self.alarms.fetch_add(1, Ordering::Relaxed);
            self.discounted += 1;
        }
        if free.bytes < PROMISED_BYTES || free.files < MAX_SCRATCH_FILES { Room::Low } else { Room::Enough }
    }

    /// For a process that has added `held` to `folder`.
    pub fn was_short(&self, folder: &Path, held: Holdings) -> bool {
        let free = Free::at(folder);
        let owed = PROMISED_BYTES.saturating_sub(held.bytes_on_disk);
        self.alarms.load(Ordering::Relaxed) > self.discounted
            || free.bytes < owed
            || free.files < MAX_SCRATCH_FILES.saturating_sub(held.files)
            || is_over_quota(folder, owed)
    }
}

impl Free {
    fn at(folder: &Path) -> Free {
        let Ok(disk) = rustix::fs::statvfs(folder) else { return Free { bytes: u64::MAX, files: u64::MAX } };
        // Some kinds of disk have no fixed number of files.
        let files = if disk.f_files == 0 { u64::MAX } else { disk.f_favail };
        Free { bytes: disk.f_bavail.saturating_mul(disk.f_frsize), files }
    }
}

/// A user's quota does not show in what is free, so the room is asked for, and given back at once.
fn is_over_quota(folder: &Path, bytes: u64) -> bool {
    let bytes = bytes.min(getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX));
    let reserve = || -> std::io::Result<()> {
        let file = tempfile::tempfile_in(folder)?;
        Ok(rustix::fs::fallocate(&file, rustix::fs::FallocateFlags::empty(), 0, bytes)?)
    };
    reserve().is_err_and(|error| Errno::from_io_error(&error) == Some(Errno::DQUOT))
}
