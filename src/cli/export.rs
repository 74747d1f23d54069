//! `grade export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use super::console;
use super::exit::Exit;
use super::options::{self, Common};
use crate::export::{gradescope, handout};
use crate::spec::Problem;
use crate::text;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grade export handout ../for-students\n  grade export gradescope lab1.zip --problem sliding-window"
)]
pub struct Args {
    kind: Kind,
    /// The new folder, or the new zip
    path: PathBuf,
    /// Export this problem only; may be repeated
    #[arg(long, value_name = "ID")]
    problem: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// A course folder without its secrets
    Handout,
    /// An autograder zip
    Gradescope,
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let course = common.course(None)?;
    let ids = options::or_all(&course, options::resolve(&course, &args.problem)?)?;
    let problems: Vec<&Problem> = ids.iter().map(|id| course.outline(id)).collect::<Result<_, _>>()?;
    match args.kind {
        Kind::Handout => {
            for id in handout::write(&common.engine()?, &problems, common.seed, &args.path)? {
                console::warn(&format!("{id} has no reference to check its handout against"), common);
            }
        }
        Kind::Gradescope => {
            if problems.len() > 1 {
                console::warn(
                    "students must name a folder or file after each problem\nhelp: for one problem, pass --problem ID",
                    common,
                );
            }
            // The flag alone: GRADE_NO_SANDBOX speaks of this machine, not of the one that runs students' code.
            if common.no_sandbox {
                console::warn(
                    "this autograder will run students' code without a sandbox, where it can read the problems",
                    common,
                );
            }
            let _running = common.interrupts.held_off();
            gradescope::write(
                &problems,
                &format!("--seed {}{}", common.seed, if common.no_sandbox { " --no-sandbox" } else { "" }),
                &args.path,
            )?;
        }
    }
    console::finish(&format!("Wrote {} with {}.\n", args.path.display(), text::count(problems.len(), "problem")))
}
