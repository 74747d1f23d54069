//! The pipe that a process reads its input from, when that is given bit by bit.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};

use rustix::fs::{Mode, fchmod};
use rustix::io::{ioctl_fionbio, ioctl_fionread};

pub struct Keyboard {
    /// We hold it too, so that writing to a process that has ended is no error.
    pub theirs: PipeReader,
    /// Dropped to end the input.
    ours: Option<PipeWriter>,
    /// What the pipe has had no room for yet.
    backlog: VecDeque<u8>,
    is_finished: bool,
}

impl Keyboard {
    pub fn new() -> io::Result<Keyboard> {
        let (theirs, ours) = io::pipe()?;
        ioctl_fionbio(&ours, true)?;
        // For a separate user who opens `/dev/stdin`. Not every system gives a pipe a mode.
        let _ = fchmod(&theirs, Mode::RUSR | Mode::RGRP | Mode::ROTH);
        Ok(Keyboard { theirs, ours: Some(ours), backlog: VecDeque::new(), is_finished: false })
    }

    pub fn queue(&mut self, bytes: &[u8]) {
        self.backlog.extend(bytes);
    }

    /// The input will end after what has been queued.
    pub fn finish(&mut self) {
        self.is_finished = true;
    }

    /// Passes on as much as there is room for, and tells whether that was anything.
    pub fn feed(&mut self) -> io::Result<bool> {
        let before = self.backlog.len();
        while let Some(pipe) = self.ours.as_mut().filter(|_| !self.backlog.is_empty()) {
            match pipe.write(self.backlog.as_slices().0) {
                Ok(count) => drop(self.backlog.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(error) => return Err(error),
            }
        }
        if self.is_finished && self.backlog.is_empty() {
            self.ours = None;
        }
        Ok(self.backlog.len() < before)
    }

    /// Whether a read would wait until more is queued.
    pub fn is_idle(&self) -> io::Result<bool> {
        Ok(!self.is_finished && self.backlog.is_empty() && ioctl_fionread(&self.theirs)? == 0)
    }
}
