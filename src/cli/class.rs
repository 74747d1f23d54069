//! `grade class` and `grade merge`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::class_outputs::{Outputs, read_results};
use super::console;
use super::exit::Exit;
use super::options::{self, Common, Selection};
use crate::class::marks::{Known, Marks};
use crate::class::{Journal, Marker, Part};
use crate::judge::Options;
use crate::outcome::{Class, ProblemSummary, Status, Student};
use crate::report::gradebook::Gradebook;
use crate::spec::Course;
use crate::submission::Roster;
use crate::text;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grade class submissions.zip --out results\n  grade class class --out results --gradebook export.csv --column 'Lab 1'\n\nIf it is interrupted, run the same command again: it goes on where it stopped."
)]
pub struct Args {
    /// A folder of students, or a Canvas, Moodle, Blackboard, Brightspace or Gradescope download, zipped or not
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
    engine.keep_private(&args.outputs.marks.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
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
    let marks = read_marks(&args.outputs.marks, &course, &everyone, &scope.problems)?;
    let shard = args.shard.map(|part| marker.label(&roster, part)).transpose()?;
    let hand_ins = args.shard.unwrap_or(Part::WHOLE).of_roster(&roster);
    args.outputs.check(&hand_ins.iter().map(|hand_in| &hand_in.student).collect::<Vec<_>>(), &scope.problems)?;
    let journal = Journal::open(&args.outputs.out, &what_results_depend_on(args, common))?;

    let bar = ProgressBar::new(hand_ins.len() as u64)
        .with_style(ProgressStyle::with_template("Grading {bar:40} {pos}/{len} students, {eta} left")?);
    let graded = marker.grade(&hand_ins, scope, &journal, common.threads()?, &|| bar.inc(1));
    bar.finish_and_clear();
    let mut class = Class { shard, ..graded? };
    if journal.recalled() > 0 {
        let _ =
            writeln!(std::io::stderr(), "Kept {} from an interrupted run.", text::count(journal.recalled(), "result"));
    }
    for error in class.problems.iter().filter_map(|problem| course.problem(&problem.id).err()) {
        console::complain(&error.into(), common);
    }
    let summary = args.outputs.write(&mut class, &marks, plan, common)?;
    journal.discard();
    finish(&class, &summary)
}

/// One sheet may hold a whole term's marks, so it may name any rule of the course.
fn read_marks(files: &[PathBuf], course: &Course, students: &[&Student], graded: &[ProblemSummary]) -> Result<Marks> {
    if files.is_empty() {
        return Ok(Marks::default());
    }
    let summary =
        |id| course.outline(id).map_or_else(|_| ProblemSummary::unknown(id), |it| Options::default().summary(it));
    let problems: Vec<ProblemSummary> = course.ids().map(summary).collect();
    let graded: Vec<&str> = graded.iter().map(|problem| problem.id.as_str()).collect();
    Ok(Marks::read(files, &Known { students, problems: &problems, graded: &graded })?)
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
    let problems = class.problems.clone();
    if !args.problem.is_empty() {
        let ids: Vec<String> = args.problem.iter().map(|name| problem_in(&class, name)).collect::<Result<_>>()?;
        class.keep_problems(&ids);
    }
    let choices = args.outputs.choices(were_chosen || !args.problem.is_empty());
    let students: Vec<&Student> = class.students.iter().collect();
    let plan = args.outputs.read_gradebook()?.map(|gradebook| gradebook.plan(&students, &class.problems, choices));
    let graded: Vec<&str> = class.problems.iter().map(|problem| problem.id.as_str()).collect();
    let marks = Marks::read(&args.outputs.marks, &Known { students: &students, problems: &problems, graded: &graded })?;
    args.outputs.check(&students, &class.problems)?;
    let summary = args.outputs.write(&mut class, &marks, plan.transpose()?, common)?;
    finish(&class, &summary)
}

/// `name` as the class's results spell it.
fn problem_in(class: &Class, name: &str) -> Result<String> {
    let ids = class.problems.iter().map(|problem| problem.id.as_str());
    let is_alike = |id: &&str| text::are_alike(id, name);
    match ids.clone().find(|id| *id == name).or_else(|| ids.clone().find(is_alike)) {
        Some(id) => Ok(id.to_owned()),
        None => bail!("these shards have no problem `{name}`\nhelp: {}", text::suggest(name, ids)),
    }
}

fn finish(class: &Class, summary: &str) -> Result<Exit> {
    console::print(summary)?;
    let is_any_ungraded = class.results.iter().any(|outcome| outcome.status == Status::Ungraded);
    Ok(if is_any_ungraded { Exit::NoGrade } else { Exit::Passed })
}
