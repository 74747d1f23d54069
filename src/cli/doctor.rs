//! `grade doctor`.

use anyhow::Result;

use super::options::Common;
use super::{Exit, console};
use crate::language::{self, cache, tools};
use crate::report::{Page, Tone};
use crate::sandbox::{self, SandboxError};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// Fetch mypy and pytest now, so that they work offline
    #[arg(long)]
    install: bool,
}

enum Health {
    Good,
    /// Only some courses need it.
    Lacking,
    Bad,
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let mut lines = vec![("grade", Health::Good, env!("CARGO_PKG_VERSION").to_owned())];
    lines.push(match sandbox::describe() {
        _ if !common.is_confined() => ("sandbox", Health::Lacking, "switched off; only limits apply".to_owned()),
        Ok(means) => ("sandbox", Health::Good, means),
        Err(reason) => ("sandbox", Health::Bad, SandboxError::Unavailable(reason).to_string()),
    });
    for language in language::ALL {
        lines.push(match language.toolchain() {
            Ok(toolchain) => {
                (language.name(), Health::Good, format!("{}\n{}", toolchain.version, toolchain.program.display()))
            }
            Err(error) => (
                language.name(),
                if language == language::default() { Health::Bad } else { Health::Lacking },
                error.to_string(),
            ),
        });
    }
    for package in [&tools::MYPY, &tools::PYTEST] {
        lines.push(match (args.install || package.is_installed()).then(|| package.install()) {
            Some(Ok(_)) => (package.name, Health::Good, package.version.to_owned()),
            Some(Err(error)) => (package.name, Health::Bad, error.to_string()),
            None => (
                package.name,
                Health::Lacking,
                format!(
                    "{} is fetched when a rule first needs it\nhelp: `grade doctor --install` fetches it now",
                    package.version
                ),
            ),
        });
    }
    lines.push(match (cache::location(), cache::writable("toolchains")) {
        (Some(root), Ok(folder)) if folder.starts_with(root) => ("cache", Health::Good, root.display().to_string()),
        _ => (
            "cache",
            Health::Lacking,
            "cannot be written, so every run starts cold\nhelp: set GRADE_CACHE to a folder of your own".to_owned(),
        ),
    });
    lines.push(match common.course(None) {
        Ok(course) => (
            "problems",
            Health::Good,
            format!("{} in {}", text::count(course.ids().count(), "problem"), course.root.display()),
        ),
        Err(error) => ("problems", Health::Lacking, error.to_string()),
    });
    let mut page = Page::new(console::style(common));
    for (name, health, detail) in &lines {
        let (tone, mark) = match health {
            Health::Good => (Tone::Good, "✓"),
            Health::Lacking => (Tone::Warning, "·"),
            Health::Bad => (Tone::Bad, "✗"),
        };
        page.labelled(0, (tone, &format!("{mark} {name:<11} ")), Tone::Plain, detail);
    }
    console::print(&page.take())?;
    Ok(if lines.iter().any(|line| matches!(line.1, Health::Bad)) { Exit::NoGrade } else { Exit::Passed })
}
