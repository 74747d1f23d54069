//! Asks for a line at the terminal, or reads it from a pipe.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anyhow::{Result, bail};
use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
use signal_hook::consts::SIGINT;

use crate::cli::interrupts::Interrupts;

const LONGEST_LINE: u64 = 4096;

/// `what` is a noun, with its capital.
pub fn ask(what: &str) -> Result<String> {
    if io::stdin().is_terminal() {
        write!(io::stderr(), "{what}: ")?;
    }
    let mut line = String::new();
    io::stdin().lock().take(LONGEST_LINE).read_line(&mut line)?;
    match line.trim_end_matches(['\r', '\n']) {
        "" => bail!("no {} was given", what.to_lowercase()),
        answer => Ok(answer.to_owned()),
    }
}

/// What is typed does not show.
pub fn ask_secret(what: &str, interrupts: &Interrupts) -> Result<String> {
    if !io::stdin().is_terminal() {
        return ask(what);
    }
    let usual = tcgetattr(io::stdin())?;
    let mut silent = usual.clone();
    silent.local_modes.remove(LocalModes::ECHO);
    silent.local_modes.insert(LocalModes::ECHONL);
    let restore = move || tcsetattr(io::stdin(), OptionalActions::Now, &usual);
    let restore_on_signal = restore.clone();
    interrupts.first_ask(move || {
        let _ = restore_on_signal();
        let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    });
    tcsetattr(io::stdin(), OptionalActions::Now, &silent)?;
    let answer = ask(what);
    restore()?;
    answer
}
