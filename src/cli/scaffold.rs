//! `grade start`, `grade new` and `grade init`. None of them ever replaces a file.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use include_dir::{Dir, include_dir};

use super::console;
use super::exit::Exit;
use super::options::Common;
use crate::export::{create_all, is_vacant, starter};
use crate::language::{self, Language, litter};
use crate::report::json;
use crate::sandbox::SourceFile;
use crate::spec::Problem;
use crate::spec::file::ProblemFile;
use crate::submission::{File, Files};
use crate::text;

static NEW_PROBLEM: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/cli/templates/problem");
static PROBLEMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");
static SUBMISSIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/submissions");
/// Beside the problems, where each one's first line tells editors to look.
const SCHEMA_FILE: &str = "problem.schema.json";

#[derive(clap::Args)]
pub struct StartArgs {
    /// As `grade list` gives it
    id: String,
    /// Your folder [default: submissions/mine]
    dir: Option<PathBuf>,
    /// One of the problem's languages [default: its first]
    #[arg(long, short, value_name = "L")]
    language: Option<String>,
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// Letters, digits, `-` and `_`
    id: String,
}

#[derive(clap::Args)]
pub struct InitArgs {
    /// A new or empty folder
    dir: PathBuf,
}

pub fn start(args: &StartArgs, common: &Common) -> Result<Exit> {
    let course = common.course(None)?;
    let problem = course.outline(&args.id)?;
    let names = problem.languages.iter().map(|language| language.name());
    let wanted = args.language.as_deref().map(str::to_lowercase);
    let language = problem.languages.iter().find(|language| {
        wanted
            .as_deref()
            .is_none_or(|name| name == language.name() || language.conventions().extensions.contains(&name))
    });
    let wanted = wanted.unwrap_or_default();
    let language = language.ok_or_else(|| {
        anyhow!("{} cannot be answered in {wanted}\nhelp: choose from: {}", problem.id, text::listed(names))
    })?;
    let home = if common.problems.is_none() { course.home() } else { PathBuf::new() };
    let folder = args.dir.clone().unwrap_or_else(|| home.join("submissions/mine")).join(&problem.id);
    let is_work = |file: &File| file.among(problem.source_languages()).is_source();
    if let Some(work) = Files::at(&folder, None).ok().and_then(|found| found.files.into_iter().find(is_work)) {
        let (work, folder) = (folder.join(work.path), typed(&folder));
        bail!(
            "{} is already there, and was left as it is\nhelp: grade it with `grade {folder}`, or begin elsewhere with `grade start {} NEW_FOLDER{}`",
            work.display(),
            problem.id,
            if wanted.is_empty() { String::new() } else { format!(" --language {}", language.name()) }
        );
    }
    let mut files = starter(problem, *language);
    let entry = folder.join(first_to_edit(problem, *language, &files));
    let provided: Vec<SourceFile> =
        problem.provided.iter().filter(|file| files.iter().all(|own| own.path != file.path)).cloned().collect();
    files.extend(provided);
    files.retain(|file| !folder.join(&file.path).exists());
    create_all(&folder, &files)?;
    let problems =
        common.problems.as_ref().map_or_else(String::new, |problems| format!(" --problems {}", typed(problems)));
    console::finish(&format!(
        "Wrote {}. Edit it, and run:\n\n  grade {}{problems} --watch\n",
        entry.display(),
        typed(&folder)
    ))
}

pub fn new(args: &NewArgs, common: &Common) -> Result<Exit> {
    let id = &args.id;
    let is_plain =
        id.starts_with(char::is_alphanumeric) && id.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    ensure!(is_plain, "`{id}` cannot be a problem's id\nhelp: use letters, digits, `-` and `_`, as in two-sum");
    let root =
        common.place_for(id).ok_or_else(|| anyhow!("there is already a problem {id}, and it was left as it is"))?;
    let folder = root.join(id);
    create_all(&folder, &embedded(&NEW_PROBLEM, ""))?;
    if !root.join(SCHEMA_FILE).exists() {
        create_all(&root, &[SourceFile::new(SCHEMA_FILE, schema::<ProblemFile>())])?;
    }
    console::finish(&format!(
        "Wrote {}. Edit its problem.yaml, and run:\n\n  grade check {id} --mutate\n",
        folder.display()
    ))
}

pub fn init(args: &InitArgs) -> Result<Exit> {
    let mut files = [embedded(&PROBLEMS, "problems/"), embedded(&SUBMISSIONS, "submissions/")].concat();
    files.push(SourceFile::new(".github/workflows/check.yml", include_str!("templates/check.yml")));
    if !args.dir.join("README.md").exists() {
        files.push(SourceFile::new("README.md", include_str!("templates/course.md")));
    }
    let in_the_way = ["problems", "submissions", ".github/workflows/check.yml"]
        .into_iter()
        .map(|name| args.dir.join(name))
        .find(|path| !is_vacant(path));
    if let Some(path) = in_the_way {
        bail!("{} is already there, so nothing was written\nhelp: name a new folder", path.display());
    }
    create_all(&args.dir, &files)?;
    let next = "grade list\n  grade start sliding-window work";
    console::finish(&format!("Wrote an example course. Next:\n\n  cd {}\n  {next}\n", typed(&args.dir)))
}

pub fn schema<T: schemars::JsonSchema>() -> String {
    json::pretty(&schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<T>())
}

/// The files built into this program under `folder`, each with `prefix` before its path.
fn embedded(folder: &Dir, prefix: &str) -> Vec<SourceFile> {
    let mut files = Vec::new();
    for file in folder.files() {
        files.push(SourceFile::new(format!("{prefix}{}", file.path().display()), file.contents()));
    }
    let is_litter =
        |inner: &Dir| inner.path().file_name().is_some_and(|name| litter::is_litter(&name.to_string_lossy()));
    for inner in folder.dirs().filter(|inner| !is_litter(inner)) {
        files.extend(embedded(inner, prefix));
    }
    files
}

/// A path as it would be typed at a shell.
fn typed(path: &Path) -> String {
    let path = path.display().to_string();
    shlex::try_quote(&path).map_or_else(|_| path.clone(), Into::into)
}

/// The file of a `starter` that the student is pointed to.
fn first_to_edit(problem: &Problem, language: &'static dyn Language, starter: &[SourceFile]) -> String {
    let usual = language.file_name(&problem.module);
    let other = if problem.grades_only_tests() {
        starter.iter().find(|file| problem.is_own_test(&file.path, &language::source_of(file)))
    } else if starter.iter().any(|file| file.path == usual) {
        None
    } else {
        starter.iter().find(|file| language.notebook_format_of(&file.path).is_some())
    };
    other.map_or(usual, |file| file.path.clone())
}
