//! `grade PATH`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::exit::Exit;
use super::options::{Common, Format, Selection};
use super::{console, watch};
use crate::engine::{Engine, Request};
use crate::judge::{Event, Options};
use crate::outcome::{ProblemSummary, Reader, Record, Status, Verdict};
use crate::report::{self, Detail, Tone, github, gradescope, json, junit, text};
use crate::sandbox::Cancel;
use crate::spec::{Course, Problem};
use crate::submission::{Assignment, File, Files, Submission, SubmissionError, assign, assign_file};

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

/// `command_near` gives the command that a word may be a misspelling of.
pub fn run(args: &Args, common: &Common, command_near: fn(&str) -> Option<String>) -> Result<Exit> {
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
    let engine = common.engine()?;
    let once = |cancel: &Cancel| Run { args, common, engine: &engine, cancel, path }.all();
    if args.watch { watch::run(path, common, once) } else { once(&Cancel::default()) }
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
    engine: &'a Engine,
    cancel: &'a Cancel,
    path: &'a Path,
}

impl Run<'_> {
    fn all(&self) -> Result<Exit> {
        let course = self.common.course(Some(self.path))?;
        self.engine.keep_private(&[&course.root, self.path])?;
        let (assignment, files, student) = match self.find(&course) {
            Err(error) if self.args.format == Format::Gradescope => {
                match error.downcast_ref::<SubmissionError>() {
                    Some(ours) if ours.is_our_trouble() => console::print(&gradescope::no_score(&ours.to_string()))?,
                    Some(theirs) => console::print(&gradescope::refusal(&theirs.to_string()))?,
                    None => {}
                }
                return Err(error);
            }
            found => found?,
        };
        let problems: Vec<&Problem> = assignment.groups.keys().filter_map(|id| course.outline(id).ok()).collect();
        self.args.selection.check_rules(&problems)?;
        let (mut results, mut exit) = (Vec::new(), Exit::Passed);
        for (id, group) in &assignment.groups {
            let Some(record) = self.one(&course, id, group, &files, !results.is_empty())? else { continue };
            exit = exit.max(match record.status {
                Status::Passed | Status::Missing => Exit::Passed,
                Status::Failed => Exit::Failed,
                Status::Ungraded => Exit::NoGrade,
            });
            results.push(Record { student: student.clone(), ..record }.redacted(self.reader()));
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
        let sources = || files.iter().filter(|file| file.is_source());
        let has_problem_folders =
            || sources().any(|file| file.folder().split('/').any(|folder| course.named_like(folder).is_some()));
        if wanted.is_empty() && found.entry.is_none() && !has_problem_folders() {
            wanted.extend(named);
        }
        let assignment = if found.entry.is_some() {
            assign_file(course, &wanted, self.path, files)?
        } else {
            assign(course, &wanted, files)?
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
            assignment.candidates.iter().try_for_each(|id| course.outline(id).map(drop))?;
            super::options::or_all(course, Vec::new())?;
            bail!(assignment.unclear());
        } else if !assignment.unplaced.is_empty() {
            console::warn(&assignment.unclear().to_string(), self.common);
        }
        Ok((assignment, found, student))
    }

    fn reader(&self) -> Reader {
        if self.args.reveal { Reader::Staff } else { Reader::Student }
    }

    /// Grades `group` as an answer to the problem `id`, unless none of its rules is wanted.
    fn one(
        &self,
        course: &Course,
        id: &str,
        group: &[File],
        found: &Files,
        follows_another: bool,
    ) -> Result<Option<Record>> {
        let problem = match course.problem(id) {
            Ok(problem) => problem.clone(),
            Err(error) => {
                console::complain(&error.into(), self.common);
                return Ok(Some(ProblemSummary::unknown(id).unreadable()));
            }
        };
        let options = Options {
            fail_fast: self.args.fail_fast,
            has_spare_cores: true,
            ..self.args.selection.options(self.common)
        };
        let summary = options.summary(&problem);
        if summary.rules.is_empty() {
            return Ok(None);
        }
        let mut submission = match Submission::new(&problem, group, found.entry.as_deref()) {
            Ok(submission) => submission,
            // On Gradescope, a student who can mend this needs to hear of it, and nobody else will.
            Err(error) if self.args.format == Format::Gradescope && !error.is_our_trouble() => {
                return Ok(Some(summary.unjudged(Verdict::NotLoaded, &error.to_string())));
            }
            Err(error) => {
                console::complain(&anyhow!("{id}: {error}"), self.common);
                return Ok(Some(summary.unjudged(Verdict::Ungraded, &error.to_string())));
            }
        };
        let path = if self.path.is_dir() { self.path.join(&submission.file) } else { self.path.to_owned() };
        submission.file = path.display().to_string();
        submission.notes.extend(found.notes.iter().cloned());
        self.judge(&Request { problem, submission, options }, follows_another).map(Some)
    }

    /// Prints the results as they come, if the format is text.
    fn judge(&self, request: &Request, follows_another: bool) -> Result<Record> {
        let detail = if self.args.verbose { Detail::Verbose } else { Detail::Usual };
        if self.args.format != Format::Text {
            return Ok(report::record(&self.engine.grade(request, self.cancel, &mut |_| {})?, detail));
        }
        let (mut page, mut printing) = (text::Report::new(console::style(self.common)), Ok(()));
        let outcome = self.engine.grade(request, self.cancel, &mut |event| {
            let lines = match event {
                Event::Opened(outcome) => {
                    let gap = if follows_another { "\n" } else { "" };
                    gap.to_owned() + &page.opening(&report::record(outcome, detail).redacted(self.reader()))
                }
                Event::Judged(rule) => page
                    .rule(&report::rule_record(rule, &request.submission.code.entry, detail).redacted(self.reader())),
            };
            if printing.is_ok() {
                printing = console::print(&lines);
            }
        })?;
        printing?;
        let record = report::record(&outcome, detail);
        console::print(&page.closing(&record.redacted(self.reader())))?;
        Ok(record)
    }
}
