//! `grade PATH`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::options::{Common, Format, Selection};
use super::{Exit, command_near, console, watch};
use crate::judge::{self, Judge, Options, Progress};
use crate::outcome::{Outcome, ProblemSummary, Shown, Status, Verdict};
use crate::report::{Tone, github, gradescope, json, junit, text};
use crate::sandbox::Sandbox;
use crate::spec::{Course, Problem};
use crate::submission::{Assignment, Files, Submission, SubmissionError, assign, assign_file};

#[derive(clap::Args, Default, PartialEq)]
pub struct Args {
    /// A source file, one problem's folder, or a student's folder of them
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// Stop at the first rule that fails
    #[arg(long)]
    fail_fast: bool,
    /// Grade again on every save
    #[arg(long, short)]
    watch: bool,
    /// Also name the cases that pass, and show all the steps before a failure
    #[arg(long, short)]
    verbose: bool,
    /// Show the failures of hidden rules in full
    #[arg(long)]
    reveal: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let Some(path) = args.paths.first() else { return what_next(common) };
    if !path.exists() {
        let name = path.to_string_lossy();
        let problem = || {
            common
                .course(None)
                .ok()?
                .named_like(&name)
                .map(|id| format!("`{id}` is a problem; try `grade show {id}` or `grade start {id}`"))
        };
        let help = command_near(&name).map(|command| format!("did you mean `grade {command}`?")).or_else(problem);
        bail!(
            "there is no file or folder {name}\nhelp: {}",
            help.as_deref().unwrap_or("name your source file, or the folder that it is in")
        );
    } else if args.paths.len() > 1 {
        bail!("`grade` takes one PATH\nhelp: for many students, use `grade class FOLDER --out DIR`");
    }
    let sandbox = common.sandbox()?;
    let once = || Run { args, common, sandbox: &sandbox, path }.all();
    if args.watch { watch::run(path, common, &sandbox, once) } else { once() }
}

fn what_next(common: &Common) -> Result<Exit> {
    let mut page = crate::report::Page::new(console::style(common));
    let steps: &[(&str, &str)] = match common.course(None) {
        Ok(_) => &[
            ("grade list", "see the problems"),
            ("grade start ID", "begin one"),
            ("grade submissions/mine", "grade your work"),
        ],
        Err(_) => &[
            ("grade init course", "make an example course"),
            ("cd course", ""),
            ("grade submissions/mine", "grade its sample answers"),
        ],
    };
    page.prose(0, Tone::Plain, "grade needs a file or folder to grade. Try:\n ");
    for (command, purpose) in steps.iter().chain(&[("grade --help", "everything else")]) {
        page.line(
            2,
            &[
                (Tone::Accent, command),
                (Tone::Plain, format!("{}{purpose}", " ".repeat(26 - command.len())).trim_end()),
            ],
        );
    }
    console::print(&page.take())?;
    Ok(Exit::NoGrade)
}

struct Run<'a> {
    args: &'a Args,
    common: &'a Common,
    sandbox: &'a Sandbox,
    path: &'a Path,
}

impl Run<'_> {
    fn all(&self) -> Result<Exit> {
        let course = self.common.course(Some(self.path))?;
        let (assignment, files, student) = match self.find(&course) {
            Err(error) if self.args.format == Format::Gradescope && error.is::<SubmissionError>() => {
                console::print(&gradescope::refusal(&error.to_string()))?;
                return Err(error);
            }
            found => found?,
        };
        let problems: Vec<&Problem> = assignment.groups.keys().filter_map(|id| course.problem(id).ok()).collect();
        self.args.selection.check_rules(&problems)?;
        let options =
            Options { fail_fast: self.args.fail_fast, verbose: self.args.verbose, ..self.args.selection.options() };
        let (mut results, mut exit) = (Vec::<Shown<Outcome>>::new(), Exit::Passed);
        for (id, group) in &assignment.groups {
            let outcome = match course
                .problem(id)
                .map(|problem| (problem, Submission::new(problem, group, files.entry.as_deref())))
            {
                Ok((problem, _)) if judge::summary(problem, &options).rules.is_empty() => continue,
                Ok((problem, Ok(mut submission))) => {
                    submission.file =
                        if self.path.is_dir() { self.path.join(&submission.file) } else { self.path.to_owned() }
                            .display()
                            .to_string();
                    submission.notes.extend(files.notes.iter().cloned());
                    self.judge(problem, &submission, &options, !results.is_empty())?
                }
                // On Gradescope, a student who can mend this needs to hear of it, and nobody else will.
                Ok((problem, Err(error))) if self.args.format == Format::Gradescope => {
                    judge::summary(problem, &options).unjudged(Verdict::NotLoaded, &error.to_string())
                }
                Ok((problem, Err(error))) => {
                    console::complain(&anyhow!("{id}: {error}"), self.common);
                    judge::summary(problem, &options).unjudged(Verdict::Ungraded, &error.to_string())
                }
                Err(error) => {
                    console::complain(&error.into(), self.common);
                    ProblemSummary::unknown(id).unreadable()
                }
            };
            exit = exit.max(match outcome.status {
                Status::Passed | Status::Missing => Exit::Passed,
                Status::Failed => Exit::Failed,
                Status::Ungraded => Exit::NoGrade,
            });
            results.push(Outcome { student: student.clone(), ..outcome }.shown(self.args.reveal));
            if exit == Exit::Failed && self.args.fail_fast {
                break;
            }
        }
        match self.args.format {
            Format::Text => {}
            Format::Json => console::print(&json::results(&results))?,
            Format::Junit => console::print(&junit::results(&results)?)?,
            Format::Github => console::print_for_github(&github::results(&results))?,
            Format::Gradescope => console::print(&gradescope::results(&results))?,
        }
        Ok(exit)
    }

    /// The files by problem, what else was learnt in finding them, and the student's name.
    fn find<'c>(&self, course: &'c Course) -> Result<(Assignment<'c>, Files, String)> {
        let mut wanted = self.args.selection.ids(course)?;
        let mut found = Files::at(self.path, Some(&course.root))?;
        let files = std::mem::take(&mut found.files);
        let whole = self.path.canonicalize()?;
        let mut folders = whole
            .ancestors()
            .skip(usize::from(found.entry.is_some()))
            .filter_map(|folder| folder.file_name()?.to_str());
        let nearest = folders.next().unwrap_or_default();
        let named = course.named_like(nearest);
        let student = if named.is_some() { folders.next().unwrap_or(nearest) } else { nearest }.to_owned();
        // A student's own folder can be named like a problem, and still have folders for others.
        let has_problem_folders =
            || files.iter().any(|file| file.folder().split('/').any(|folder| course.named_like(folder).is_some()));
        if wanted.is_empty() && found.entry.is_none() && !has_problem_folders() {
            wanted.extend(named);
        }
        let assignment = if found.entry.is_some() {
            assign_file(course, &wanted, self.path, files)
        } else {
            assign(course, &wanted, files)
        };
        if assignment.groups.is_empty() {
            if assignment.unplaced.is_empty() {
                found.notes.iter().for_each(|note| console::warn(note, self.common));
                if !found.others.is_empty() {
                    console::warn(
                        &format!("these are not source files: {}", crate::text::listed(&found.others)),
                        self.common,
                    );
                }
                bail!(SubmissionError::Nothing(self.path.display().to_string()));
            }
            // The one that this was meant for may be among the broken.
            assignment.candidates.iter().try_for_each(|id| course.problem(id).map(drop))?;
            super::options::or_all(course, Vec::new())?;
            bail!(assignment.unclear());
        } else if !assignment.unplaced.is_empty() {
            console::warn(&assignment.unclear().to_string(), self.common);
        }
        Ok((assignment, found, student))
    }

    /// Prints the results as they come, if the format is text.
    fn judge(
        &self,
        problem: &Problem,
        submission: &Submission,
        options: &Options,
        follows_another: bool,
    ) -> Result<Outcome> {
        let judge = Judge::new(self.sandbox, problem, self.common.seed);
        let (is_live, reveal) = (self.args.format == Format::Text, self.args.reveal);
        let (mut report, mut printing) = (text::Report::new(console::style(self.common)), Ok(()));
        let mut show = |progress: Progress| match progress {
            _ if !is_live || printing.is_err() || self.sandbox.go_on().is_err() => {}
            Progress::Opened(outcome) => {
                printing = console::print(&format!(
                    "{}{}",
                    if follows_another { "\n" } else { "" },
                    report.opening(&outcome.shown(reveal))
                ))
            }
            Progress::Judged(rule) => printing = console::print(&report.rule(&rule.shown(reveal))),
        };
        let outcome = judge.grade_alone(submission, options, &mut show);
        printing.and(self.sandbox.go_on())?;
        if is_live {
            console::print(&report.closing(&outcome.shown(reveal)))?;
        }
        Ok(outcome)
    }
}
