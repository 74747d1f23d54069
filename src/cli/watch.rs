//! `--watch`.

use std::ffi::OsStr;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use anyhow::Result;
use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::console;
use super::exit::Exit;
use super::options::Common;
use crate::language::{self, litter};
use crate::report::{Page, Tone};
use crate::sandbox::Cancel;

/// An editor's save is several events. This long a quiet means that it is over.
const SETTLE: Duration = Duration::from_millis(20);
/// Likewise, once a file has been closed or moved into place.
const SETTLE_WHEN_WRITTEN: Duration = Duration::from_millis(1);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub fn run(path: &Path, common: &Common, grade: impl Fn(&Cancel) -> Result<Exit>) -> Result<Exit> {
    let (sender, changes) = mpsc::channel();
    let current = Arc::new(Mutex::new(Cancel::default()));
    let under_way = current.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let Some(Event { kind, .. }) = event.ok().filter(matters) else { return };
        if !kind.is_access() {
            // A fix for an endless loop should not have to wait for every rule to time out.
            under_way.lock().unwrap_or_else(PoisonError::into_inner).cancel();
        }
        let _ = sender.send(kind);
    })?;
    // The folder, since an editor that saves by renaming replaces the file itself.
    match path.canonicalize()? {
        folder if folder.is_dir() => watcher.watch(&folder, RecursiveMode::Recursive)?,
        file => watcher.watch(file.parent().unwrap_or(&file), RecursiveMode::NonRecursive)?,
    }
    watcher.watch(&common.course(Some(path))?.root, RecursiveMode::Recursive)?;
    let on_terminal = std::io::stdout().is_terminal();
    loop {
        let cancel = Cancel::default();
        *current.lock().unwrap_or_else(PoisonError::into_inner) = cancel.clone();
        console::print(if on_terminal { CLEAR_SCREEN } else { "" })?;
        let exit = grade(&cancel).unwrap_or_else(|error| {
            if !cancel.is_cancelled() {
                console::complain(&error, common);
            }
            Exit::NoGrade
        });
        if on_terminal {
            let mut page = Page::new(console::style(common));
            page.prose(0, Tone::Quiet, "\nWatching for changes. Press Ctrl-C to stop.");
            console::print(&page.take())?;
        }
        let Some(mut change) = console::has_reader().then(|| changes.iter().find(|kind| !kind.is_access())).flatten()
        else {
            return Ok(exit);
        };
        while let Ok(next) = changes.recv_timeout(if ends_a_write(change) { SETTLE_WHEN_WRITTEN } else { SETTLE }) {
            change = next;
        }
    }
}

fn ends_a_write(kind: EventKind) -> bool {
    matches!(
        kind,
        EventKind::Access(AccessKind::Close(AccessMode::Write)) | EventKind::Modify(ModifyKind::Name(RenameMode::To))
    )
}

/// Not our own reading, an editor's swap files, or a log that our output is sent to.
fn matters(event: &Event) -> bool {
    let is_cache = |part: &OsStr| part.to_str().is_some_and(|part| !part.starts_with('.') && litter::is_litter(part));
    let is_input = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_litter = name.starts_with(['.', '#']) || name.ends_with('~') || path.iter().rev().take(2).any(is_cache);
        let is_surely_input = language::of_file(&name).is_some()
            || [".yaml", ".yml", ".in", ".ans", ".zip", ".tar", ".gz", ".tgz"]
                .iter()
                .any(|ending| name.ends_with(ending))
            || path.iter().any(|part| part == "provided")
            || path.is_dir();
        // Any other file may be the student's data. But unless we print to a terminal, it may as well be our own log.
        !is_litter && (is_surely_input || (std::io::stdout().is_terminal() && name.contains('.')))
    };
    (!event.kind.is_access() || ends_a_write(event.kind)) && event.paths.iter().any(is_input)
}
