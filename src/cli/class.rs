//! `grade class` and `grade merge`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::console;
use super::exit::Exit;
use super::options::{self, Common, Selection};
use crate::class::{Journal, Marker, Part};
use crate::outcome::{Class, FORMAT_VERSION, Status, Student};
use crate::report::gradebook::{Choices, Gradebook, Plan, Scaling};
use crate::report::{Page, Tone, class_folder, class_summary};
use crate::submission::Roster;
use crate::text;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grade class submissions.zip --out results\n  grade class class --out results --gradebook export.csv --column 'Lab 1'\n\nIf it is interrupted, run the same command again: it goes on where it stopped."
)]
pub struct Args {
    /// A folder of students, or a Canvas, Moodle or Gradescope download, zipped or not
    path: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    selection: Selection,
    /// Grade only part K of N, counting from 1, for `grade merge` to join
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<Part>,
}

#[derive(clap::Args)]
pub struct MergeArgs {
    /// Each shard's results.json
    #[arg(required = true, value_name = "RESULTS.json")]
    results: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// Keep this problem only; may be repeated
    #[arg(long, value_name = "ID")]
    problem: Vec<String>,
}

#[derive(clap::Args)]
struct Outputs {
    /// Where to write results.json, grades.csv, report.html and feedback/
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// A Canvas export or Moodle worksheet to fill in, as DIR/gradebook.csv
    #[arg(long, value_name = "EXPORT.csv", requires = "column")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column to fill
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// Replace marks that are already in the column, but never EX
    #[arg(long, requires = "gradebook")]
    overwrite: bool,
    /// Scale the grades to the column's maximum
    #[arg(long, requires = "gradebook", conflicts_with = "no_scale")]
    scale: bool,
    /// Write the points as they are, though the column's maximum differs
    #[arg(long, requires = "gradebook")]
    no_scale: bool,
}

fn parse_shard(text: &str) -> Result<Part, &'static str> {
    let parse =
        |(number, of): (&str, &str)| Some(Part { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? });
    let part = text.split_once('/').and_then(parse);
    part.filter(|part| (1..=part.of).contains(&part.number)).ok_or("write K/N, with K from 1 to N")
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let (course, engine) = (common.course(Some(&args.path))?, common.engine()?);
    engine.keep_private(&[&course.root, &args.path, &args.outputs.out])?;
    engine.keep_private(args.outputs.gradebook.as_deref().as_slice())?;
    let wanted = args.selection.ids(&course)?;
    let ids = options::or_all(&course, wanted.clone())?;
    if !args.selection.rule.is_empty() {
        args.selection.check_rules(&ids.iter().filter_map(|id| course.outline(id).ok()).collect::<Vec<_>>())?;
    }
    let gradebook = args.outputs.read_gradebook()?;
    let known_users = gradebook.as_ref().map(Gradebook::canvas_users).unwrap_or_default();
    let roster = Roster::read(&args.path, &course, &[&course.root, &args.outputs.out], &known_users)?;
    ensure!(
        !roster.hand_ins.is_empty(),
        "there are no students in {}\nhelp: it should hold a folder, a zip or a source file for each",
        args.path.display()
    );
    for warning in &roster.warnings {
        console::warn(warning, common);
    }

    // All that can be refused is refused before any grading.
    let choices = args.outputs.choices(!wanted.is_empty());
    let marker = Marker::new(&engine, &course, wanted, args.selection.options(common));
    let scope = marker.scope(&roster, common.threads()?);
    let everyone: Vec<&Student> = roster.hand_ins.iter().map(|hand_in| &hand_in.student).collect();
    let plan = gradebook.map(|gradebook| gradebook.plan(&everyone, &scope.problems, choices)).transpose()?;
    let shard = args.shard.map(|part| marker.label(&roster, part)).transpose()?;
    let hand_ins = args.shard.unwrap_or(Part::WHOLE).of_roster(&roster);
    class_folder::check(&args.outputs.out, hand_ins.iter().map(|hand_in| &hand_in.student), plan.is_some())?;
    let journal = Journal::open(&args.outputs.out, &what_results_depend_on(args, common))?;

    let bar = ProgressBar::new(hand_ins.len() as u64)
        .with_style(ProgressStyle::with_template("Grading {bar:40} {pos}/{len} students, {eta} left")?);
    let graded = marker.grade(&hand_ins, scope, &journal, common.threads()?, &|| bar.inc(1));
    bar.finish_and_clear();
    let class = Class { shard, ..graded? };
    if journal.recalled() > 0 {
        let _ =
            writeln!(std::io::stderr(), "Kept {} from an interrupted run.", text::count(journal.recalled(), "result"));
    }
    for error in class.problems.iter().filter_map(|problem| course.problem(&problem.id).err()) {
        console::complain(&error.into(), common);
    }
    let summary = args.outputs.write(&class, plan, common)?;
    journal.discard();
    finish(&class, &summary)
}

/// The options and variables that can change a result. Those that only choose what to grade or write cannot.
fn what_results_depend_on(args: &Args, common: &Common) -> String {
    let is_setting = |name: &std::ffi::OsString| name.as_encoded_bytes().starts_with(b"GRADE_");
    let mut variables: Vec<_> = std::env::vars_os().filter(|(name, _)| is_setting(name)).collect();
    variables.sort();
    format!("{} {} {:?} {variables:?}", common.seed, common.is_confined(), args.selection.rule)
}

pub fn merge(args: &MergeArgs, common: &Common) -> Result<Exit> {
    let shards: Vec<Class> = args.results.iter().map(|path| read_results(path)).collect::<Result<_>>()?;
    let were_chosen = shards.iter().all(|class| class.shard.as_ref().is_some_and(|shard| shard.chosen));
    let mut class = Class::merge(shards)?;
    if !args.problem.is_empty() {
        let ids: Vec<String> = args.problem.iter().map(|name| problem_in(&class, name)).collect::<Result<_>>()?;
        class.keep_problems(&ids);
    }
    let choices = args.outputs.choices(were_chosen || !args.problem.is_empty());
    let students: Vec<&Student> = class.students.iter().collect();
    let plan = args.outputs.read_gradebook()?.map(|gradebook| gradebook.plan(&students, &class.problems, choices));
    finish(&class, &args.outputs.write(&class, plan.transpose()?, common)?)
}

/// `name` as the class's results spell it.
fn problem_in(class: &Class, name: &str) -> Result<String> {
    let ids = class.problems.iter().map(|problem| problem.id.as_str());
    let is_alike = |id: &&str| text::folded_chars(id).eq(text::folded_chars(name));
    match ids.clone().find(|id| *id == name).or_else(|| ids.clone().find(is_alike)) {
        Some(id) => Ok(id.to_owned()),
        None => bail!("these shards have no problem `{name}`\nhelp: {}", text::suggest(name, ids)),
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| anyhow!("{} cannot be read: {error}", path.display()))
}

fn read_results(path: &Path) -> Result<Class> {
    let path = if path.is_dir() { &path.join("results.json") } else { path };
    let class: Class = serde_json::from_str(&text::decode(&read(path)?))
        .map_err(|error| anyhow!("{} is not the results.json of a class: {error}", path.display()))?;
    if class.version != FORMAT_VERSION {
        bail!(
            "{} is in format {}, and this grade reads format {FORMAT_VERSION}\nhelp: use a newer grade",
            path.display(),
            class.version
        );
    }
    ensure!(
        class.results.len() == class.students.len() * class.problems.len(),
        "{} lacks results for some of its students",
        path.display()
    );
    Ok(class)
}

fn finish(class: &Class, summary: &str) -> Result<Exit> {
    console::print(summary)?;
    let is_any_ungraded = class.results.iter().any(|outcome| outcome.status == Status::Ungraded);
    Ok(if is_any_ungraded { Exit::NoGrade } else { Exit::Passed })
}

impl Outputs {
    fn read_gradebook(&self) -> Result<Option<Gradebook>> {
        let (Some(path), Some(column)) = (&self.gradebook, &self.column) else { return Ok(None) };
        Ok(Some(Gradebook::read(read(path)?, column)?))
    }

    fn choices(&self, named_problems: bool) -> Choices {
        let scaling = if self.scale {
            Scaling::Scale
        } else if self.no_scale {
            Scaling::AsTheyAre
        } else {
            Scaling::Undecided
        };
        Choices { overwrite: self.overwrite, scaling, named_problems }
    }

    /// Gives the summary to print.
    fn write(&self, class: &Class, plan: Option<Plan>, common: &Common) -> Result<String> {
        let filled = plan.map(|plan| plan.fill(class)).transpose()?;
        let running = common.interrupts.held_off();
        class_folder::write(&self.out, class, filled.as_ref().map(|filled| &filled.csv[..]))?;
        drop(running);
        let mut page = Page::new(console::style(common));
        if let Some(filled) = filled {
            let heading = format!("{}: {} filled in", class_folder::GRADEBOOK, text::count(filled.count, "grade"));
            page.blank();
            page.prose(0, Tone::Strong, &heading);
            for remark in &filled.remarks {
                page.prose(2, Tone::Warning, remark);
            }
        }
        let wrote = format!("Wrote results.json, grades.csv, report.html and feedback/ in {}", self.out.display());
        page.blank();
        page.prose(0, Tone::Plain, &wrote);
        Ok(class_summary::text(class, page.style) + &page.take())
    }
}
