//! `grade PATH`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use super::answers::Answers;
use super::exit::Exit;
use super::options::{self, Common, Selection};
use super::pending::Pending;
use super::results::{Output, Results};
use super::{console, watch};
use crate::digest;
use crate::engine::{Engine, Request};
use crate::judge::{Event, Options};
use crate::outcome::{ProblemSummary, Record, Verdict};
use crate::report::{self, Detail, Tone};
use crate::sandbox::Cancel;
use crate::spec::{Course, DEFAULT_LIMITS, Problem};
use crate::submission::{File, Files, Glance, Submission};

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
    /// Run every rule, even after two have run out of time in the same place
    #[arg(long)]
    all_rules: bool,
    /// Grade again on every save
    #[arg(long, short)]
    watch: bool,
    /// Also name the cases that pass, and show all the steps before a failure
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn for_path(path: PathBuf) -> Args {
        Args { paths: vec![path], ..Args::default() }
    }
}

/// `command_near` gives the command that a word may be a misspelling of.
pub fn run(args: &Args, common: &Common, command_near: fn(&str) -> Option<String>) -> Result<Exit> {
    let Some(path) = args.paths.first() else {
        ensure!(!args.watch, "--watch needs a file or folder\nhelp: for this folder, use `grade . --watch`");
        return what_next(common);
    };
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
    if let Some(Glance { language, folder }) = Glance::at(path, &args.selection.problem) {
        // Its runtime starts while the problem is read.
        engine.runner(&Cancel::default()).expect(language, &folder, common.seed, DEFAULT_LIMITS);
    }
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

enum Prepared {
    Ready(Box<Request>),
    /// It cannot be judged, and this stands for its result.
    Refused(Box<Record>),
    NoRuleWanted,
}

struct Run<'a> {
    args: &'a Args,
    common: &'a Common,
    engine: &'a Engine,
    cancel: &'a Cancel,
    path: &'a Path,
}

impl<'a> Run<'a> {
    fn all(&self) -> Result<Exit> {
        let course = self.common.course(Some(self.path))?;
        self.engine.keep_private(&[&course.root, self.path])?;
        let answers = self.find(&course).or_else(|error| {
            self.args.output.report(&error)?;
            Err(error)
        })?;
        let groups = &answers.assignment.groups;
        let problems: Vec<&Problem> = groups.keys().filter_map(|id| course.outline(id).ok()).collect();
        self.args.selection.check_rules(&problems)?;
        let mut results = Results::new(&self.args.output, self.common);
        let named = |record| Record { student: answers.student.clone(), ..record };
        for (id, group) in groups {
            match self.prepare(&course, id, group, &answers) {
                Prepared::Ready(request) => {
                    let record = self.judge(&request, &mut results)?;
                    results.add(&named(record))?;
                }
                Prepared::Refused(record) => results.add_unjudged(&named(*record)),
                Prepared::NoRuleWanted => {}
            }
            if results.exit() == Exit::Failed && self.args.fail_fast {
                break;
            }
        }
        results.finish()
    }

    fn find<'c>(&self, course: &'c Course) -> Result<Answers<'c>>
    where
        'a: 'c,
    {
        let wanted = self.args.selection.ids(course)?;
        let answers = Answers::sort(self.path, Files::at(self.path, Some(&course.root))?, course, wanted)?;
        if answers.are_all_unclear() {
            // The one that this was meant for may be among the broken.
            answers.assignment.candidates.iter().try_for_each(|id| course.outline(id).map(drop))?;
            options::or_all(course, Vec::new())?;
        }
        answers.check(self.common)?;
        Ok(answers)
    }

    /// `group` as an answer to the problem `id`.
    fn prepare(&self, course: &Course, id: &str, group: &[File], answers: &Answers) -> Prepared {
        let problem = match course.problem(id) {
            Ok(problem) => problem.clone(),
            Err(error) => {
                console::complain(&error.into(), self.common);
                return Prepared::Refused(ProblemSummary::unknown(id).unreadable().into());
            }
        };
        let Args { fail_fast, all_rules, watch, ref output, .. } = *self.args;
        let options = Options {
            fail_fast,
            stops_at_endless_loop: !all_rules && (watch || output.is_for_a_terminal()),
            spare_cores: self.common.jobs.map_or(usize::MAX, |jobs| jobs.saturating_sub(1)),
            draft: self
                .path
                .canonicalize()
                .ok()
                .map(|path| digest::of([path.as_os_str().as_encoded_bytes(), id.as_bytes()])),
            ..self.args.selection.options(self.common)
        };
        let summary = options.summary(&problem);
        if summary.rules.is_empty() {
            return Prepared::NoRuleWanted;
        }
        let mut submission = match Submission::new(&problem, group, answers.found.entry.as_deref()) {
            Ok(submission) => submission,
            Err(error) if self.args.output.scores_refusals() && !error.is_our_trouble() => {
                return Prepared::Refused(summary.unjudged(Verdict::NotLoaded, &error.to_string()).into());
            }
            Err(error) => {
                console::complain(&anyhow!("{id}: {error}"), self.common);
                return Prepared::Refused(summary.unjudged(Verdict::Ungraded, &error.to_string()).into());
            }
        };
        submission.file = answers.shown(&submission.file);
        submission.notes.extend_from_slice(&answers.found.notes);
        Prepared::Ready(Request { problem, submission, options }.into())
    }

    /// Shows the rules as they are judged.
    fn judge(&self, request: &Request, results: &mut Results) -> Result<Record> {
        let detail = if self.args.verbose { Detail::Verbose } else { Detail::Usual };
        let mut printing = Ok(());
        let pending = Pending::new(console::style(self.common));
        pending.wait_for(&request.submission.code.entry);
        let mut rules = request.options.summary(&request.problem).rules.into_iter();
        let outcome = self.engine.grade(request, self.cancel, &mut |event| {
            if printing.is_err() || !results.are_printed_as_they_come() {
                return;
            }
            pending.clear();
            printing = match event {
                Event::Opened(outcome) => results.show(&report::record(outcome, detail)),
                Event::Judged(rule) => {
                    results.show_rule(&report::rule_record(rule, &request.submission.code.entry, detail))
                }
            };
            if let Some(next) = rules.next() {
                pending.wait_for(&next.name);
            }
        })?;
        printing?;
        Ok(report::record_with_remedy(&outcome, detail, "Add --all-rules to run them."))
    }
}
