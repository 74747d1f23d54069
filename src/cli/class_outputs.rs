//! What `grade class` and `grade merge` read beside the work, and what they write.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use super::console;
use super::options::Common;
use crate::class::marks::Marks;
use crate::outcome::{Class, FORMAT_VERSION, ProblemSummary, Student};
use crate::report::changes::{self, Changes};
use crate::report::class_folder::{self, Extra};
use crate::report::gradebook::{Choices, Filled, Gradebook, Plan, Scaling};
use crate::report::{Page, Tone, class_summary, csv, returns};
use crate::text;

#[derive(clap::Args)]
pub struct Outputs {
    /// Where to write results.json, grades.csv, report.html and feedback/
    #[arg(long, short, value_name = "DIR")]
    pub out: PathBuf,
    /// A CSV of student, problem, rule, points and comment, for manual rules and overrides; may be repeated
    #[arg(long, value_name = "FILE.csv")]
    pub marks: Vec<PathBuf>,
    /// A Canvas export or Moodle worksheet to fill in, as DIR/gradebook.csv
    #[arg(long, value_name = "EXPORT.csv", requires = "column")]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column to fill
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// Replace marks and earlier feedback, but never EX or staff's comments
    #[arg(long, requires = "gradebook")]
    overwrite: bool,
    /// Scale the grades to the column's maximum
    #[arg(long, requires = "gradebook", conflicts_with = "no_scale")]
    scale: bool,
    /// Write the points as they are, though the column's maximum differs
    #[arg(long, requires = "gradebook")]
    no_scale: bool,
}

impl Outputs {
    pub fn read_gradebook(&self) -> Result<Option<Gradebook>> {
        let (Some(path), Some(column)) = (&self.gradebook, &self.column) else { return Ok(None) };
        Ok(Some(Gradebook::read(read(path)?, column)?))
    }

    pub fn choices(&self, named_problems: bool) -> Choices {
        let scaling = if self.scale {
            Scaling::Scale
        } else if self.no_scale {
            Scaling::AsTheyAre
        } else {
            Scaling::Undecided
        };
        Choices { overwrite: self.overwrite, scaling, named_problems }
    }

    /// Fails now if [`Outputs::write`] would refuse later, so that no grading is wasted.
    pub fn check(&self, students: &[&Student], problems: &[ProblemSummary]) -> Result<()> {
        let (sheet, mut extras) = (class_folder::sheet_name(&self.out, &self.marks), Vec::new());
        if self.gradebook.is_some() {
            extras.push(class_folder::GRADEBOOK);
        }
        if problems.iter().flat_map(|problem| &problem.rules).any(|rule| rule.manual) {
            extras.push(&sheet);
        }
        if students.iter().any(|student| returns::can_reach(student)) {
            extras.push(returns::FILE);
        }
        if self.out.join("results.json").exists() {
            extras.push(changes::FILE);
        }
        Ok(class_folder::check(&self.out, students.iter().copied(), &extras)?)
    }

    /// Puts the `marks` into `class` first. Gives the summary to print.
    pub fn write(&self, class: &mut Class, marks: &Marks, plan: Option<Plan>, common: &Common) -> Result<String> {
        let (mut page, mut extras) = (Page::new(console::style(common)), Vec::new());
        let unused = marks.apply(class);
        if unused > 0 {
            let marks = text::count(unused, "mark");
            console::warn(&format!("passed over {marks}, for problems or rules that this run did not grade"), common);
        }
        let earlier = read_results(&self.out).ok();
        earlier.iter().try_for_each(|earlier| marks.check_none_is_forgotten(earlier, class))?;
        if let Some(changes) = earlier.as_ref().and_then(|earlier| Changes::between(earlier, class)) {
            changes.write(&mut page, class.problems.len() > 1);
            if changes.are_any() {
                extras.push(Extra { name: changes::FILE.to_owned(), content: changes.csv()? });
            } else if let Ok(content) = fs::read(self.out.join(changes::FILE)) {
                // It is the only record of the last regrade that did change a score.
                extras.push(Extra { name: changes::FILE.to_owned(), content });
            }
        }
        self.add_sheet(class, marks, &mut page, &mut extras)?;
        if let Some(plan) = plan {
            add_gradebook(plan.fill(class)?, &mut page, &mut extras);
        }
        if let Some(returns) = returns::of(class)? {
            add_returns(returns, &mut page, &mut extras);
        }
        let running = common.interrupts.held_off();
        class_folder::write(&self.out, class, &extras, &self.marks)?;
        drop(running);
        let mut names = vec!["results.json", "grades.csv", "report.html"];
        names.extend(extras.iter().map(|extra| extra.name.as_str()));
        page.blank();
        page.prose(0, Tone::Plain, &format!("Wrote {} and feedback/ in {}", names.join(", "), self.out.display()));
        Ok(class_summary::text(class, page.style) + &page.take())
    }

    /// Adds a sheet for what is unmarked, unless staff are already filling in one of ours that has it all.
    fn add_sheet(&self, class: &Class, marks: &Marks, page: &mut Page, extras: &mut Vec<Extra>) -> Result<()> {
        let mut sheets = Vec::new();
        for record in &class.results {
            sheets.extend(record.unmarked().map(|rule| marks.sheet_with(record, &rule.name)));
        }
        let Some(&first) = sheets.first() else { return Ok(()) };
        let has_them_all = |sheet: &&Path| sheets.iter().all(|other| *other == Some(sheet));
        let advice = match first.filter(has_them_all).filter(|sheet| class_folder::holds(&self.out, sheet)) {
            Some(sheet) => format!("Fill in the rest of {}, and run this again.", sheet.display()),
            None => {
                let name = class_folder::sheet_name(&self.out, &self.marks);
                let path = self.out.join(&name);
                extras.push(Extra { name, content: csv::unmarked(class)? });
                let too = if self.marks.is_empty() { "" } else { " too" };
                format!("Fill in {0}, and run this again with --marks {0}{too}.", path.display())
            }
        };
        let students = text::count(class.rows().filter(|row| row.is_unmarked()).count(), "student");
        page.blank();
        page.prose(0, Tone::Strong, &format!("Still to be marked: {students}"));
        page.prose(2, Tone::Warning, &advice);
        Ok(())
    }
}

fn add_gradebook(filled: Filled, page: &mut Page, extras: &mut Vec<Extra>) {
    page.blank();
    page.prose(
        0,
        Tone::Strong,
        &format!("{}: {} filled in", class_folder::GRADEBOOK, text::count(filled.count, "grade")),
    );
    for remark in &filled.remarks {
        page.prose(2, Tone::Warning, remark);
    }
    extras.push(Extra { name: class_folder::GRADEBOOK.to_owned(), content: filled.csv });
}

fn add_returns(returns: returns::Returns, page: &mut Page, extras: &mut Vec<Extra>) {
    page.blank();
    page.prose(0, Tone::Strong, &format!("{}: {} to upload", returns::FILE, text::count(returns.count, "file")));
    if !returns.left_out.is_empty() {
        let names = returns.left_out.join("; ");
        page.prose(2, Tone::Warning, &format!("Send these their file from feedback/, as an upload cannot: {names}"));
    }
    extras.push(Extra { name: returns::FILE.to_owned(), content: returns.zip });
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| anyhow!("{} cannot be read: {error}", path.display()))
}

pub fn read_results(path: &Path) -> Result<Class> {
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
