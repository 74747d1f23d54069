//! The commands that there are, and running the one that was asked for.

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use super::exit::Exit;
use super::options::{Common, PROBLEMS_VARIABLE};
use super::{browse, check, class, console, doctor, export, grade, import, scaffold};
use crate::spec::file::ProblemFile;
use crate::spec::syllabus::SyllabusFile;

const EXAMPLES: &str = "\
Examples:
  grade init course && cd course      make an example course
  grade start sliding-window work     put a problem's starter in work/
  grade work                          grade it, rule by rule
  grade check --mutate                prove the problems; see what they miss
  grade class submissions --out out   grade a folder or a zip of students
  grade serve                         serve the course as an online judge

Exit status: 0 passed, 1 failed a rule, 2 no grade could be given.";

/// Grades code against named behaviour rules, and shows why each one fails.
#[derive(Parser, Default)]
#[command(version, after_help = EXAMPLES, max_term_width = 80, override_usage = "grade [OPTIONS] PATH\n       grade COMMAND ...")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    grade: grade::Args,
    #[command(flatten)]
    common: Common,
}

// Only the command that is run has its options built.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// List the problems
    List(browse::ListArgs),
    /// Show a problem's statement, examples and rules
    Show(browse::ShowArgs),
    /// Put a problem's starter in DIR/ID/
    Start(scaffold::StartArgs),
    /// Write a new problem to edit
    New(scaffold::NewArgs),
    /// Prove that right solutions pass and wrong ones fail
    Check(check::Args),
    /// Grade a folder or zip of students
    Class(class::Args),
    /// Join the results of several `class --shard` runs
    Merge(class::MergeArgs),
    /// Write a handout for students, or a Gradescope autograder
    Export(export::Args),
    /// Make a problem of a contest's package
    Import(import::Args),
    #[cfg(feature = "server")]
    #[command(flatten)]
    Online(super::online::Command),
    /// Write an example course
    Init(scaffold::InitArgs),
    /// Show the interpreters, tools and sandbox that will be used
    Doctor(doctor::Args),
    /// Print the JSON Schema of a problem file
    Schema {
        /// That of course.yaml instead
        #[arg(long)]
        course: bool,
    },
    /// Print a completion script for your shell
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let cli = parse();
    // A bug of ours is "no grade", like any other fault of ours.
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(&cli)));
    let exit = result.unwrap_or(Ok(Exit::NoGrade)).unwrap_or_else(|error| {
        console::complain(&error, &cli.common);
        Exit::NoGrade
    });
    ExitCode::from(exit as u8)
}

/// `grade PATH` with no option is spared the parser, which takes a fiftieth of the time that grading does.
fn parse() -> Cli {
    let is_a_path =
        |word: &str| !(word.is_empty() || word.starts_with('-') || word == "help" || Command::has_subcommand(word));
    match &std::env::args_os().collect::<Vec<_>>()[..] {
        [_, word] if word.to_str().is_some_and(is_a_path) && std::env::var_os(PROBLEMS_VARIABLE).is_none() => {
            Cli { grade: grade::Args::for_path(word.into()), ..Cli::default() }
        }
        _ => Cli::parse(),
    }
}

fn run(cli: &Cli) -> Result<Exit> {
    let common = &cli.common;
    common.interrupts.listen()?;
    match &cli.command {
        None => grade::run(&cli.grade, common, command_near),
        Some(_) if cli.grade != grade::Args::default() => {
            anyhow::bail!("a command's own options and paths go after its name\nhelp: see `grade --help`")
        }
        Some(Command::List(args)) => browse::list(args, common),
        Some(Command::Show(args)) => browse::show(args, common),
        Some(Command::Start(args)) => scaffold::start(args, common),
        Some(Command::New(args)) => scaffold::new(args, common),
        Some(Command::Init(args)) => scaffold::init(args),
        Some(Command::Check(args)) => check::run(args, common),
        Some(Command::Class(args)) => class::run(args, common),
        Some(Command::Merge(args)) => class::merge(args, common),
        Some(Command::Export(args)) => export::run(args, common),
        Some(Command::Import(args)) => import::run(args, common),
        #[cfg(feature = "server")]
        Some(Command::Online(command)) => super::online::run(command, common),
        Some(Command::Doctor(args)) => doctor::run(args, common),
        Some(Command::Schema { course: false }) => console::finish(&scaffold::schema::<ProblemFile>()),
        Some(Command::Schema { course: true }) => console::finish(&scaffold::schema::<SyllabusFile>()),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "grade", &mut script);
            console::finish(&String::from_utf8_lossy(&script))
        }
    }
}

fn command_near(word: &str) -> Option<String> {
    crate::text::near_match(word, Cli::command().get_subcommands().map(clap::Command::get_name)).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_the_parsers() {
        let Cli { grade, common, .. } = Cli::parse_from(["grade", "mine"]);
        assert!(grade == grade::Args::for_path("mine".into()));
        let settings =
            |Common { problems: _, seed, jobs, no_sandbox, color, interrupts: _ }| (seed, jobs, no_sandbox, color);
        assert_eq!(settings(common), settings(Common::default()));
    }
}
