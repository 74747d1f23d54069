//! The processes and temporary files that a sandbox has made, so that none is left behind.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpid};

use super::folders;

#[derive(Default)]
pub struct Leftovers {
    made: Mutex<Made>,
    /// Held for reading by whatever makes or ends something. [`Leftovers::halt`] takes it and never lets go.
    running: RwLock<()>,
}

#[derive(Default)]
struct Made {
    groups: Vec<Pid>,
    /// Children that have been killed, and not yet waited for.
    dying: Vec<Pid>,
    root: Option<PathBuf>,
    paths: u64,
}

impl Leftovers {
    /// For a program that is about to die: kills and removes everything at once.
    ///
    /// Every job then blocks for good, before it can make more, or mistake a process that we killed for a crash.
    pub fn halt(&self) {
        std::mem::forget(self.running.write());
        self.sweep();
    }

    /// A new path inside the private temporary folder.
    pub(crate) fn temporary_path(&self) -> io::Result<PathBuf> {
        let mut made = self.made();
        // The system may clear away a temporary folder that has lain unused for days.
        let root = match made.root.take() {
            Some(root) if root.exists() => root,
            _ => folders::private_folder()?,
        };
        made.paths += 1;
        // All of one length, since that of a path moves the addresses of what a process makes after it.
        let path = root.join(format!("{:08}", made.paths));
        made.root = Some(root);
        Ok(path)
    }

    /// Holds off a halt until the guard is dropped. Never take two at once.
    pub(super) fn unhalted(&self) -> RwLockReadGuard<'_, ()> {
        self.running.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn track(&self, group: Pid) {
        self.made().groups.push(group);
    }

    pub(super) fn forget(&self, group: Pid) {
        let _running = self.unhalted();
        self.made().groups.retain(|&tracked| tracked != group);
    }

    pub(super) fn reap_last(&self, child: Pid) {
        self.forget(child);
        self.made().dying.push(child);
    }

    pub(super) fn sweep(&self) {
        let mut made = self.made();
        for group in made.groups.drain(..) {
            let _ = kill_process_group(group, Signal::KILL);
        }
        if let Some(root) = made.root.take() {
            // A process that is still dying can add one last file.
            for _ in 0..10 {
                if folders::remove(&root).is_ok() {
                    break;
                }
            }
        }
        for child in made.dying.drain(..) {
            let _ = waitpid(Some(child), WaitOptions::empty());
        }
    }

    fn made(&self) -> MutexGuard<'_, Made> {
        self.made.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
