//! Standard output for results, and standard error for everything else.

use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;

use anyhow::Result;
use clap::ColorChoice;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::exit::Exit;
use super::options::Common;
use crate::report::{Page, Style, Tone, github};
use crate::spec::CourseError;

/// A reader that leaves early, as `head` does, is no error: the exit status is still the true one.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

pub fn has_reader() -> bool {
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    let _ = poll(&mut watched, Some(&Timespec::default()));
    !watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Prints the last words of a command that went well.
pub fn finish(text: &str) -> Result<Exit> {
    print(text)?;
    Ok(Exit::Passed)
}

pub fn print_for_github(output: &github::Output) -> io::Result<()> {
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        std::fs::File::options().create(true).append(true).open(path)?.write_all(output.summary.as_bytes())?;
    }
    print(&output.log)
}

pub fn style(common: &Common) -> Style {
    style_of(&io::stdout(), common)
}

fn style_of(stream: &(impl IsTerminal + AsFd), common: &Common) -> Style {
    let is_set = |name, test: fn(&str) -> bool| std::env::var(name).is_ok_and(|value| test(&value));
    let color = match common.color {
        ColorChoice::Auto => {
            stream.is_terminal()
                && !is_set("NO_COLOR", |value| !value.is_empty())
                && !is_set("TERM", |value| value == "dumb")
        }
        choice => choice == ColorChoice::Always,
    };
    // Each page decides for itself.
    colored::control::set_override(true);
    let columns =
        rustix::termios::tcgetwinsize(stream).ok().map(|size| usize::from(size.ws_col)).filter(|columns| *columns > 0);
    Style { color, width: columns.map_or(Style::PLAIN.width, |columns| columns.clamp(40, Style::PLAIN.width)) }
}

pub fn complain(error: &anyhow::Error, common: &Common) {
    match error.downcast_ref() {
        Some(CourseError::Invalid(mistake)) => drop(writeln!(io::stderr(), "{mistake}")),
        _ => remark((Tone::Bad, "error: "), &error.to_string(), common),
    }
}

pub fn warn(message: &str, common: &Common) {
    remark((Tone::Warning, "warning: "), message, common);
}

fn remark(label: (Tone, &str), message: &str, common: &Common) {
    let mut page = Page::new(style_of(&io::stderr(), common));
    let (message, help) = message.split_once("\nhelp: ").unwrap_or((message, ""));
    page.labelled(0, label, Tone::Plain, message);
    if !help.is_empty() {
        page.labelled(0, (Tone::Accent, " help: "), Tone::Plain, help);
    }
    let _ = io::stderr().write_all(page.take().as_bytes());
}
