//! Names what is being loaded or judged once that has taken a while, so that an endless loop is not met with silence.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::console;
use crate::report::{Page, Style, Tone};

const PATIENCE: Duration = Duration::from_secs(1);
const GLANCE: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\x1b[K";
/// A line that wrapped could not be erased.
const WRAP_OFF: &str = "\x1b[?7l";
const WRAP_ON: &str = "\x1b[?7h";

#[derive(Default)]
pub struct Pending(Arc<Mutex<Line>>);

#[derive(Default)]
struct Line {
    /// A rule's name or a file's, and when the wait for it began.
    awaited: Option<(String, Instant)>,
    is_shown: bool,
}

impl Pending {
    /// It shows nothing but at a terminal that takes escape codes.
    pub fn new(style: Style) -> Pending {
        let pending = Pending::default();
        if style.color && io::stdout().is_terminal() {
            let line = Arc::downgrade(&pending.0);
            let _ = thread::Builder::new().spawn(move || {
                while let Some(line) = line.upgrade() {
                    lock(&line).show(style);
                    thread::sleep(GLANCE);
                }
            });
        }
        pending
    }

    pub fn wait_for(&self, name: &str) {
        lock(&self.0).awaited = Some((name.to_owned(), Instant::now()));
    }

    /// Before anything else is printed.
    pub fn clear(&self) {
        if std::mem::take(&mut *lock(&self.0)).is_shown {
            let _ = console::print(ERASE_LINE);
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Line {
    fn show(&mut self, style: Style) {
        let Some((name, since)) = self.awaited.as_ref().filter(|(_, since)| since.elapsed() >= PATIENCE) else {
            return;
        };
        let words = format!("… {name} · running for {} s", since.elapsed().as_secs());
        let mut page = Page::new(style);
        page.line(2, &[(Tone::Quiet, &words)]);
        let _ = console::print(&format!("{WRAP_OFF}{}{ERASE_LINE}\r{WRAP_ON}", page.take().trim_end()));
        self.is_shown = true;
    }
}

fn lock(line: &Mutex<Line>) -> MutexGuard<'_, Line> {
    line.lock().unwrap_or_else(PoisonError::into_inner)
}
