//! Any other Unix: process limits, no confinement, and time by the wall clock.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::Usage;
use crate::sandbox::Command;

const NEEDS_LINUX: &str = "the sandbox needs Linux";

pub fn describe() -> Result<String, String> {
    Err(NEEDS_LINUX.to_owned())
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn usage(_: Pid) -> Usage {
    Usage::default()
}

pub fn fork_filter() -> io::Result<&'static str> {
    Err(io::Error::other(NEEDS_LINUX))
}

pub fn loaded_libraries() -> io::Result<Vec<PathBuf>> {
    Err(io::Error::other("this needs a Linux build of grade"))
}

pub struct Restraints;

impl Restraints {
    pub fn prepare(_: &Command, _: &Path, _: bool, confined: bool) -> io::Result<Restraints> {
        if confined { Err(io::Error::other(NEEDS_LINUX)) } else { Ok(Restraints) }
    }

    pub fn enter(&mut self) -> io::Result<()> {
        Ok(())
    }
}
