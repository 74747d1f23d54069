//! `grade check`.

use anyhow::{Result, bail};

use super::console;
use super::exit::Exit;
use super::options::{self, Common, Format};
use crate::check::{self, Checking};
use crate::outcome::Proof;
use crate::report::{Page, Tone, github, json, junit, proof};
use crate::spec::{Course, CourseError, Syllabus};
use crate::text;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 every problem holds, 1 one falls short, 2 one cannot be checked.")]
pub struct Args {
    /// The problems to check [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    #[arg(long, value_name = "ID", hide = true)]
    problem: Vec<String>,
    /// Also grade small changes to the reference, and show those that no rule notices
    #[arg(long)]
    mutate: bool,
    /// Also show how each wrong solution fails
    #[arg(long, short)]
    verbose: bool,
    /// How to print the results; any but gradescope
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    if args.format == Format::Gradescope {
        bail!("`grade check` has no gradescope format\nhelp: choose text, json, junit or github");
    }
    let (course, engine, style) = (common.course(None)?, common.engine()?, console::style(common));
    let mut proofs = Vec::new();
    for id in options::or_all(&course, options::resolve(&course, &[&args.ids[..], &args.problem].concat())?)? {
        proofs.push(match course.problem(id) {
            Ok(problem) => {
                let found = check::prove(
                    &engine,
                    problem,
                    Checking { seed: common.seed, mutate: args.mutate, jobs: common.threads()? },
                );
                if args.format == Format::Text {
                    console::print(&format!("{}\n\n", proof::text(&found, style, args.verbose).trim_end()))?;
                }
                found
            }
            Err(error) => unreadable(id, error, common),
        });
    }
    let problems = proofs.len();
    if args.ids.is_empty() && args.problem.is_empty() {
        proofs.extend(check_syllabus(&course, common));
    }
    match args.format {
        Format::Json => console::print(&json::proofs(&proofs))?,
        Format::Junit => console::print(&junit::proofs(&proofs)?)?,
        Format::Github => console::print_for_github(&github::proofs(&proofs))?,
        Format::Text | Format::Gradescope => {
            let short: Vec<&str> = proofs
                .iter()
                .filter(|proof| exit_of(proof) != Exit::Passed)
                .map(|proof| proof.problem.as_str())
                .collect();
            let proved = proofs[..problems].iter().filter(|proof| exit_of(proof) == Exit::Passed).count();
            let tally = format!("{proved} of {} proved", text::count(problems, "problem"));
            let mut page = Page::new(style);
            if short.is_empty() {
                page.prose(0, Tone::Good, &tally)
            } else {
                page.prose(0, Tone::Bad, &format!("{tally} · not: {}", text::listed(short)))
            }
            console::print(&page.take())?;
        }
    }
    Ok(proofs.iter().map(exit_of).max().unwrap_or(Exit::Passed))
}

/// Tells of anything amiss in `course.yaml`.
fn check_syllabus(course: &Course, common: &Common) -> Option<Proof> {
    let (ids, path) = (course.ids().collect::<Vec<_>>(), course.home().join(Syllabus::FILE));
    let sound = Syllabus::in_folder(&course.home()).and_then(|it| it.check_problems(&path, &ids).map(|()| it));
    match sound {
        Ok(syllabus) => {
            for warning in syllabus.warnings(&ids) {
                console::warn(&format!("{}: {warning}", Syllabus::FILE), common);
            }
            None
        }
        Err(mistake) => Some(unreadable(Syllabus::FILE, CourseError::Invalid(mistake), common)),
    }
}

/// Tells of `error`, and gives it as a proof that failed.
fn unreadable(name: &str, error: CourseError, common: &Common) -> Proof {
    let obstacle = error.to_string().trim_start_matches("error: ").to_owned();
    let mut proof = Proof { problem: name.to_owned(), obstacles: vec![obstacle], ..Proof::default() };
    if let CourseError::Invalid(mistake) = &error {
        proof.file = mistake.path.display().to_string();
        proof.line = mistake.place.as_ref().map(|place| place.line);
    }
    console::complain(&error.into(), common);
    proof
}

fn exit_of(proof: &Proof) -> Exit {
    if !proof.obstacles.is_empty() {
        Exit::NoGrade
    } else if proof.falls_short() {
        Exit::Failed
    } else {
        Exit::Passed
    }
}
