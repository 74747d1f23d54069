//! `grade class` and `grade merge`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::console;
use super::exit::Exit;
use super::options::{self, Common, Selection};
use crate::class::Marker;
use crate::outcome::{Class, FORMAT_VERSION, Status};
use crate::report::gradebook::Gradebook;
use crate::report::{Page, Tone, class_folder, class_summary};
use crate::submission::Roster;
use crate::text;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grade class submissions.zip --out results\n  grade class class --out results --gradebook export.csv --column 'Lab 1'"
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
    shard: Option<(usize, usize)>,
}

#[derive(clap::Args)]
pub struct MergeArgs {
    /// Each shard's results.json
    #[arg(required = true, value_name = "RESULTS.json")]
    results: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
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
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(number, of)| number.trim().parse().ok().zip(of.trim().parse().ok()));
    numbers.filter(|(number, of)| (1..=*of).contains(number)).ok_or("write K/N, with K from 1 to N")
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let (course, engine) = (common.course(Some(&args.path))?, common.engine()?);
    let wanted = args.selection.ids(&course)?;
    let ids = options::or_all(&course, wanted.clone())?;
    if !args.selection.rule.is_empty() {
        args.selection.check_rules(&ids.iter().filter_map(|id| course.outline(id).ok()).collect::<Vec<_>>())?;
    }
    let roster = Roster::read(&args.path, &course, &[&course.root, &args.outputs.out])?;
    ensure!(
        !roster.hand_ins.is_empty(),
        "there are no students in {}\nhelp: it should hold a folder, a zip or a source file for each",
        args.path.display()
    );
    if !roster.ignored.is_empty() {
        console::warn(&format!("these are no student's, and were left out: {}", text::listed(&roster.ignored)), common);
    }
    let gradebook = args.outputs.prepare()?;
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("Grading {bar:40} {pos}/{len} students, {eta} left")?);
    let marker = Marker::new(&engine, &course, wanted, args.selection.options(common));
    let class = marker.grade(&roster, args.shard, common.jobs, &|total| {
        bar.set_length(total as u64);
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    for problem in &class.problems {
        course.problem(&problem.id).err().into_iter().for_each(|error| console::complain(&error.into(), common));
    }
    args.outputs.write(&class, gradebook, common)
}

pub fn merge(args: &MergeArgs, common: &Common) -> Result<Exit> {
    let class = Class::merge(args.results.iter().map(|path| read_results(path)).collect::<Result<_>>()?)?;
    args.outputs.write(&class, args.outputs.prepare()?, common)
}

fn read_results(path: &Path) -> Result<Class> {
    let path = if path.is_dir() { &path.join("results.json") } else { path };
    let json = fs::read(path).map_err(|error| anyhow!("{} cannot be read: {error}", path.display()))?;
    let class: Class = serde_json::from_str(&text::decode(&json))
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

impl Outputs {
    /// Does all that can fail before any grading is done.
    fn prepare(&self) -> Result<Option<Gradebook>> {
        let read = |(path, column): (&PathBuf, &String)| -> Result<Gradebook> {
            Ok(Gradebook::read(
                fs::read(path).map_err(|error| anyhow!("{} cannot be read: {error}", path.display()))?,
                column,
            )?)
        };
        let gradebook = self.gradebook.as_ref().zip(self.column.as_ref()).map(read).transpose()?;
        class_folder::check(&self.out, gradebook.is_some())?;
        Ok(gradebook)
    }

    fn write(&self, class: &Class, gradebook: Option<Gradebook>, common: &Common) -> Result<Exit> {
        let filled = gradebook.map(|gradebook| gradebook.fill(class)).transpose()?;
        let running = common.interrupts.held_off();
        class_folder::write(&self.out, class, filled.as_ref().map(|filled| &filled.csv[..]))?;
        drop(running);
        let mut page = Page::new(console::style(common));
        if let Some(filled) = filled {
            page.blank();
            page.prose(
                0,
                Tone::Strong,
                &format!("{}: {} filled in", class_folder::GRADEBOOK, text::count(filled.count, "grade")),
            );
            filled.remarks.iter().for_each(|remark| page.prose(2, Tone::Warning, remark));
        }
        page.blank();
        page.prose(
            0,
            Tone::Plain,
            &format!("Wrote results.json, grades.csv, report.html and feedback/ in {}", self.out.display()),
        );
        console::print(&(class_summary::text(class, page.style) + &page.take()))?;
        Ok(if class.results.iter().any(|outcome| outcome.status == Status::Ungraded) {
            Exit::NoGrade
        } else {
            Exit::Passed
        })
    }
}
