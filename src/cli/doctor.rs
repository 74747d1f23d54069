//! `grade doctor`.

use std::collections::BTreeSet;

use anyhow::Result;

use super::console;
use super::exit::Exit;
use super::options::Common;
use crate::language::{self, Language, Package, Requirement, Runner};
use crate::report::{Page, Tone};
use crate::sandbox::{self, Cancel, Confinement, SandboxError};
use crate::spec::Course;
use crate::{parallel, text};

#[derive(clap::Args)]
pub struct Args {
    /// Fetch mypy, pytest, esbuild and the problems' packages now, so that they work offline
    #[arg(long)]
    install: bool,
}

enum Health {
    Good,
    /// Only some courses need it.
    Lacking,
    Bad,
}

/// A part of the set-up, how it is, and what to say of it.
type Line = (&'static str, Health, String);

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let mut lines = vec![("grade", Health::Good, env!("CARGO_PKG_VERSION").to_owned())];
    let (health, detail, confinement) = match sandbox::describe() {
        _ if !common.is_confined() => {
            (Health::Lacking, "switched off; only limits apply".to_owned(), Confinement::LimitsOnly)
        }
        Ok(means) => (Health::Good, means, Confinement::Full),
        Err(reason) => (Health::Bad, SandboxError::Unavailable(reason).to_string(), Confinement::LimitsOnly),
    };
    lines.push(("sandbox", health, detail));
    let (engine, cancel) = (common.engine_with(confinement)?, Cancel::default());
    let runner = engine.runner(&cancel);
    let course = common.course(None);
    let compilers: Vec<Line> = language::ALL
        .iter()
        .filter_map(|language| of_compiler(runner, *language, course.as_ref().ok(), args.install))
        .collect();
    lines.extend(parallel::map(&language::ALL, None, |language| of_language(runner, *language)));
    lines.extend(compilers);
    for package in language::ALL.iter().flat_map(|language| language.packages()) {
        lines.push(of_package(runner, package, args.install));
    }
    for packages in course.iter().flat_map(package_lists) {
        lines.push(of_listed_packages(runner, &packages, args.install));
    }
    lines.push(of_cache(runner));
    lines.push(match course {
        Ok(course) => {
            let found = format!("{} in {}", text::count(course.ids().count(), "problem"), course.root.display());
            match engine.keep_private(&[&course.root]) {
                Ok(()) => ("problems", Health::Good, found),
                Err(error) => ("problems", Health::Bad, format!("{found}\n{error}")),
            }
        }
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

/// A toolchain that is there is good only once it has run something in the sandbox.
fn of_language(runner: Runner, language: &'static dyn Language) -> Line {
    let toolchain = match language.toolchain(runner) {
        Ok(toolchain) => toolchain,
        Err(error) if language == language::default() => return (language.name(), Health::Bad, error.to_string()),
        Err(error) => return (language.name(), Health::Lacking, error.to_string()),
    };
    let found = format!("{}\n{}", toolchain.version, toolchain.program.display());
    // To try it out would fetch that.
    if language.compiler().is_some_and(|compiler| !compiler.is_installed(runner)) {
        return (language.name(), Health::Good, found);
    }
    match language::try_out(runner, language) {
        Ok(()) => (language.name(), Health::Good, found),
        Err(error) => (language.name(), Health::Bad, format!("{found}\ncannot grade anything: {error}")),
    }
}

/// To fail to fetch one is bad only for a course that takes its language.
fn of_compiler(
    runner: Runner,
    language: &'static dyn Language,
    course: Option<&Course>,
    install: bool,
) -> Option<Line> {
    let takes_it = |course: &Course| {
        course.ids().filter_map(|id| course.outline(id).ok()).any(|problem| problem.languages.contains(&language))
    };
    Some(match of_package(runner, language.compiler()?, install) {
        (name, Health::Bad, detail) if !course.is_some_and(takes_it) => (name, Health::Lacking, detail),
        line => line,
    })
}

fn of_package(runner: Runner, package: &dyn Package, install: bool) -> Line {
    let (name, version) = (package.name(), package.version());
    if !install && !package.is_installed(runner) {
        let detail =
            format!("{version} is fetched when a rule first needs it\nhelp: `grade doctor --install` fetches it now");
        return (name, Health::Lacking, detail);
    }
    match package.install(runner) {
        Ok(()) => (name, Health::Good, version.to_owned()),
        Err(error) => (name, Health::Bad, error.to_string()),
    }
}

/// Each list that some problem has. One that cannot be read is left for `grade check` to report.
fn package_lists(course: &Course) -> BTreeSet<Vec<Requirement>> {
    let problems = course.ids().filter_map(|id| course.outline(id).ok());
    problems.map(|problem| problem.packages.clone()).filter(|packages| !packages.is_empty()).collect()
}

fn of_listed_packages(runner: Runner, packages: &[Requirement], install: bool) -> Line {
    let listed = Requirement::listed(packages);
    if !install && !language::are_packages_installed(runner, packages) {
        let detail = format!("{listed}: fetched on first use\nhelp: `grade doctor --install` fetches them now");
        return ("packages", Health::Lacking, detail);
    }
    match language::install_packages(runner, packages) {
        Ok(_) => ("packages", Health::Good, listed),
        Err(error) => ("packages", Health::Bad, error.to_string()),
    }
}

fn of_cache(runner: Runner) -> Line {
    let cache = &runner.runtimes.cache;
    match (cache.root(), cache.writable("toolchains")) {
        (Some(root), Ok(folder)) if folder.starts_with(root) => ("cache", Health::Good, root.display().to_string()),
        _ => {
            let detail = "cannot be written, so every run starts cold\nhelp: set GRADE_CACHE to a folder of your own";
            ("cache", Health::Lacking, detail.to_owned())
        }
    }
}
