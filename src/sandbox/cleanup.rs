//! Leaves no process and no temporary folder behind, even on Ctrl-C.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::workspace;

struct Leftovers {
    groups: Vec<Pid>,
    root: Option<PathBuf>,
    folders_made: u64,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { groups: Vec::new(), root: None, folders_made: 0 });
/// An interrupt takes this for writing and never lets go, which parks every other thread before it
/// can make more to clean up, or mistake a process that we killed for a crash.
static RUNNING: RwLock<()> = RwLock::new(());

fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Holds off an interrupt until the guard is dropped. Never take two at once.
pub fn uninterrupted() -> RwLockReadGuard<'static, ()> {
    RUNNING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Holds off an interrupt, and any new process, until the guard is dropped.
pub fn exclusively() -> RwLockWriteGuard<'static, ()> {
    RUNNING.write().unwrap_or_else(PoisonError::into_inner)
}

/// Arranges for [`sweep`] to run when the user, or the system, asks us to stop.
pub fn sweep_on_interrupt() -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _parked = exclusively();
            sweep();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// Kills what still runs and removes the temporary folder.
pub fn sweep() {
    let mut leftovers = leftovers();
    for group in leftovers.groups.drain(..) {
        let _ = kill_process_group(group, Signal::KILL);
    }
    if let Some(root) = leftovers.root.take() {
        // A process that is still dying can add one last file.
        let _ = (0..10).any(|_| workspace::remove(&root).is_ok());
    }
}

/// A new path inside this run's private temporary folder.
pub fn temporary_path() -> io::Result<PathBuf> {
    let mut leftovers = leftovers();
    let root = match leftovers.root.take() {
        Some(root) => root,
        None => workspace::private_folder()?,
    };
    leftovers.folders_made += 1;
    let path = root.join(leftovers.folders_made.to_string());
    leftovers.root = Some(root);
    Ok(path)
}

pub(super) fn track(group: Pid) {
    leftovers().groups.push(group);
}

pub(super) fn forget(group: Pid) {
    let _running = uninterrupted();
    leftovers().groups.retain(|&tracked| tracked != group);
}
