//! `grade submit`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use ureq::http::StatusCode;

use super::connection::RequestError;
use super::remote::Remote;
use super::{logins, own_files, prompt};
use crate::cli::answers::Answers;
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::cli::options::Common;
use crate::cli::results::{Output, Results};
use crate::outcome::{Record, Verdict};
use crate::server::{Work, WorkError};
use crate::submission::File;
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// A source file, one problem's folder, a student's folder of them, or a zip
    path: PathBuf,
    /// Hand in for this problem only; may be repeated
    #[arg(long, value_name = "ID")]
    problem: Vec<String>,
    /// Only try the visible rules, which counts for nothing
    #[arg(long)]
    run: bool,
    /// Do not ask before a late or a last attempt
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    output: Output,
    /// For how long to keep trying while the server is away or busy
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    retry_for: u64,
    /// Send GRADE_TOKEN even over plain http to another machine
    #[arg(long)]
    allow_http: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    if common.seed != 0 {
        bail!("the server chooses the seed\nhelp: leave out --seed");
    }
    submit(args, common).or_else(|error| {
        args.output.report(&error)?;
        Err(error)
    })
}

fn submit(args: &Args, common: &Common) -> Result<Exit> {
    let found = own_files::at(&args.path, common)?;
    let remote = Remote::open(logins::connect(args.allow_http, Duration::from_secs(args.retry_for))?)?;
    let wanted = args.problem.iter().map(|name| remote.id(name)).collect::<Result<_>>()?;
    let answers = Answers::sort(&args.path, found, &remote, wanted)?;
    answers.check(common)?;
    let errand = Errand { args, common, remote: &remote, answers: &answers };
    // All go before any is waited for, as a deadline may be near.
    let groups = answers.assignment.groups.iter();
    let sent: Vec<_> = groups.map(|(problem, files)| (*problem, errand.send(problem, files))).collect();
    let mut results = Results::new(&args.output, common);
    for (problem, handed_in) in sent {
        match handed_in.and_then(|handed_in| errand.wait_for(&handed_in, &mut results)) {
            Ok(record) => results.add(&record)?,
            Err(error) => results.add_unjudged(&errand.unjudged(problem, &error)),
        }
    }
    results.finish()
}

struct Errand<'a> {
    args: &'a Args,
    common: &'a Common,
    remote: &'a Remote,
    answers: &'a Answers<'a>,
}

struct HandedIn {
    id: u64,
    /// What the server cannot know of how the files were read.
    notes: Vec<String>,
}

impl Errand<'_> {
    fn send(&self, problem: &str, files: &[File]) -> Result<HandedIn> {
        let (work, notes) = Work::of_answer(files, self.answers.found.entry.as_deref())?;
        if !self.args.run {
            self.confirm(problem)?;
        }
        let id = self.remote.hand_in(problem, &work, self.args.run)?;
        if !self.args.run {
            let _ = writeln!(io::stderr(), "Handed in {}: {}", text::inert(problem), self.remote.page_of(id));
        }
        Ok(HandedIn { id, notes: [&self.answers.found.notes[..], &notes].concat() })
    }

    /// Only someone at a terminal can be asked. A script is told, and goes on.
    fn confirm(&self, problem: &str) -> Result<()> {
        let Some(warning) = self.remote.warning(problem)? else { return Ok(()) };
        console::warn(&format!("{problem}: {warning}"), self.common);
        if self.args.yes || !io::stdin().is_terminal() {
            return Ok(());
        }
        let answer = prompt::ask("Hand it in? [y/N]").unwrap_or_default();
        ensure!(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()), "nothing was handed in");
        Ok(())
    }

    fn wait_for(&self, handed_in: &HandedIn, results: &mut Results) -> Result<Record> {
        let followed =
            self.remote.follow(handed_in.id, &mut |so_far| results.show(&self.as_seen_here(so_far, handed_in)));
        let record = followed.map_err(|error| {
            let (cause, page) = (error.to_string(), self.remote.page_of(handed_in.id));
            let fate = if self.args.run { "the run was accepted" } else { "your work was handed in" };
            anyhow!("{}\nhelp: {fate}, and its result will be at {page}", cause.lines().next().unwrap_or_default())
        })?;
        Ok(self.as_seen_here(record, handed_in))
    }

    fn as_seen_here(&self, mut record: Record, handed_in: &HandedIn) -> Record {
        record.file = record.file.map(|file| self.answers.shown(&file));
        record.notes.retain(|note| !handed_in.notes.contains(note));
        record.notes.extend_from_slice(&handed_in.notes);
        record
    }

    /// Tells of the `error`, and gives the record that stands for it.
    fn unjudged(&self, problem: &str, error: &anyhow::Error) -> Record {
        let verdict = if self.args.output.scores_refusals() && is_the_authors_fault(error) {
            Verdict::NotLoaded
        } else {
            console::complain(&anyhow!("{problem}: {error}"), self.common);
            Verdict::Ungraded
        };
        Record {
            student: self.answers.student.clone(),
            ..self.remote.summary(problem).unjudged(verdict, &error.to_string())
        }
    }
}

fn is_the_authors_fault(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(WorkError::Submission(cause)) => !cause.is_our_trouble(),
        _ => error.downcast_ref().and_then(RequestError::status) == Some(StatusCode::UNPROCESSABLE_ENTITY),
    }
}
