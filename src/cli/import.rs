//! `grade import`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::ValueEnum;

use super::console;
use super::exit::Exit;
use super::options::Common;
use crate::import::{self, Imported, Package};
use crate::report::{Page, Tone};
use crate::text;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grade import kattis ../contest/hello\n  grade import kattis hello.zip")]
pub struct Args {
    kind: Kind,
    /// The package's folder, or its zip
    package: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The ICPC problem package format, which Kattis and DOMjudge use
    Kattis,
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let Kind::Kattis = args.kind;
    let (engine, jobs) = (common.engine()?, common.threads()?);
    let package = Package::open(&args.package, &engine.leftovers().temporary_path()?)?;
    let place = || {
        common.place_for(&package.id).ok_or_else(|| {
            let help = "remove it, or rename the package's folder";
            anyhow!("there is already a problem {}, and it was left as it is\nhelp: {help}", package.id)
        })
    };
    place()?;
    let imported = import::import(&engine, &package, common.seed, jobs)?;

    let _running = common.interrupts.held_off();
    let root = place()?;
    let (folder, is_new) = (root.join(&package.id), !root.exists());
    let published = fs::create_dir_all(&root).and_then(|()| imported.publish(&root));
    if published.is_err() && is_new {
        let _ = fs::remove_dir(&root);
    }
    published.map_err(|error| anyhow!("{} cannot be written: {error}", folder.display()))?;
    console::finish(&summary(&imported, &folder, common))
}

fn summary(Imported { problem, remarks, .. }: &Imported, folder: &Path, common: &Common) -> String {
    let mut page = Page::new(console::style(common));
    let (cases, rules) = (text::count(problem.cases().count(), "case"), text::count(problem.rules.len(), "rule"));
    let (ms, mb) = (problem.limits.time.as_millis(), problem.limits.memory_mb);
    page.prose(0, Tone::Plain, &format!("Wrote {}: {cases} in {rules}, with {ms} ms and {mb} MB.", folder.display()));
    for note in &remarks.notes {
        page.labelled(0, (Tone::Accent, "note: "), Tone::Plain, note);
    }
    if !remarks.left_out.is_empty() {
        page.blank();
        page.prose(0, Tone::Strong, "Left out");
    }
    for (path, reason) in &remarks.left_out {
        page.labelled(2, (Tone::Quiet, "• "), Tone::Plain, &format!("{path}: {reason}"));
    }
    page.blank();
    page.labelled(0, (Tone::Strong, "Next: "), Tone::Accent, &format!("grade check {}", problem.id));
    page.take()
}
