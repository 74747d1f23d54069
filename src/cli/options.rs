//! The options that several commands share.

use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{ColorChoice, ValueEnum};

use super::interrupts::Interrupts;
use crate::engine::{Engine, Settings};
use crate::export::is_vacant;
use crate::judge::Options;
use crate::sandbox::Confinement;
use crate::spec::{Course, Problem};
use crate::text;

pub const PROBLEMS_VARIABLE: &str = "GRADE_PROBLEMS";

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// The course's problems [default: the nearest problems/ at or above here]
    #[arg(long, value_name = "DIR", env = PROBLEMS_VARIABLE, global = true, hide_env_values = true)]
    pub problems: Option<PathBuf>,
    /// Draw other generated cases, and other random numbers for the submission
    #[arg(long, value_name = "N", default_value_t = 0, global = true)]
    pub seed: u64,
    /// How many cores to grade on [default: all]
    #[arg(long, short, value_name = "N", global = true)]
    pub jobs: Option<usize>,
    /// Run code that you trust without the sandbox; limits still apply [env: GRADE_NO_SANDBOX=1]
    #[arg(long, global = true)]
    pub no_sandbox: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto", default_missing_value = "always", num_args = 0..=1, global = true)]
    pub color: ColorChoice,
    #[arg(skip)]
    pub interrupts: Interrupts,
}

// Which problems and rules to grade. As a doc comment, it would become the command's help.
#[derive(clap::Args, Default, PartialEq)]
pub struct Selection {
    /// Grade this problem only; may be repeated
    #[arg(long, value_name = "ID")]
    pub problem: Vec<String>,
    /// Judge this rule only; may be repeated
    #[arg(long, value_name = "NAME")]
    pub rule: Vec<String>,
    /// Start a new process for every case. It is slower, and should change no verdict
    #[arg(long, hide = true)]
    new_processes: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Github,
    Gradescope,
}

impl Common {
    /// Never one that lies inside `graded`, unless it was named.
    pub fn course(&self, graded: Option<&Path>) -> Result<Course> {
        Ok(Course::open(&self.problems.clone().map_or_else(|| Course::nearest(graded), Ok)?)?)
    }

    /// The folder of problems, which need not exist yet, provided that a new one can be called `id`.
    pub fn place_for(&self, id: &str) -> Option<PathBuf> {
        let root = self.problems.clone().or_else(|| Course::nearest(None).ok()).unwrap_or_else(|| "problems".into());
        let is_taken = Course::open(&root).is_ok_and(|course| course.named_like(id).is_some());
        (!is_taken && is_vacant(&root.join(id))).then_some(root)
    }

    /// For a command that has nobody else to leave the work to.
    pub fn threads(&self) -> Result<Option<NonZero<usize>>> {
        match self.jobs {
            Some(0) => bail!("--jobs must be at least 1"),
            jobs => Ok(jobs.and_then(NonZero::new)),
        }
    }

    pub fn is_confined(&self) -> bool {
        !self.no_sandbox
            && !std::env::var("GRADE_NO_SANDBOX").is_ok_and(|value| matches!(value.as_str(), "1" | "true" | "yes"))
    }

    pub fn engine(&self) -> Result<Engine> {
        self.engine_with(if self.is_confined() { Confinement::Full } else { Confinement::LimitsOnly })
    }

    pub fn engine_with(&self, confinement: Confinement) -> Result<Engine> {
        let announce = |news: &str| _ = writeln!(std::io::stderr(), "{news}");
        let engine = Engine::new(Settings { confinement, announce, ..Settings::default() })?;
        self.interrupts.watch(engine.leftovers());
        Ok(engine)
    }
}

impl Selection {
    pub fn ids<'a>(&self, course: &'a Course) -> Result<Vec<&'a str>> {
        resolve(course, &self.problem)
    }

    pub fn options(&self, common: &Common) -> Options {
        Options { rules: self.rule.clone(), seed: common.seed, new_processes: self.new_processes, ..Options::default() }
    }

    /// Fails if a rule that was asked for is in none of `problems`.
    pub fn check_rules(&self, problems: &[&Problem]) -> Result<()> {
        let rules = || problems.iter().flat_map(|problem| &problem.rules);
        for name in self.rule.iter().filter(|_| !problems.is_empty()) {
            let only = Options { rules: vec![name.clone()], ..Options::default() };
            if problems.iter().all(|problem| only.selected(problem).next().is_none()) {
                bail!(
                    "there is no rule `{name}`\nhelp: {}",
                    text::suggest(name, rules().map(|rule| rule.name.as_str()))
                );
            }
        }
        Ok(())
    }
}

/// `ids` as the course spells them, in order and once each.
pub fn resolve<'a>(course: &'a Course, ids: &[String]) -> Result<Vec<&'a str>> {
    let found: std::collections::BTreeSet<&str> = ids.iter().map(|id| course.id(id)).collect::<Result<_, _>>()?;
    Ok(found.into_iter().collect())
}

/// `ids`, or all of the course's problems if there are none.
pub fn or_all<'a>(course: &'a Course, ids: Vec<&'a str>) -> Result<Vec<&'a str>> {
    let ids = if ids.is_empty() { course.ids().collect() } else { ids };
    if ids.is_empty() {
        bail!("there are no problems in {}\nhelp: write one with `grade new ID`", course.root.display());
    }
    Ok(ids)
}
