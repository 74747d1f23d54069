//! Finds the files that may leave this computer: a student's own, and never a course's problems.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cli::console;
use crate::cli::options::Common;
use crate::language::litter;
use crate::spec::Course;
use crate::submission::{File, Files};

const PROBLEMS: &str = "problems";

pub fn at(path: &Path, common: &Common) -> Result<Files> {
    let Ok(whole) = path.canonicalize() else {
        bail!(
            "there is no file or folder {}\nhelp: name your source file, or the folder that it is in",
            path.display()
        );
    };
    let problems = problems_around(&whole, common);
    let is_the_courses =
        |problems: &PathBuf| whole == *problems || (whole.is_dir() && whole.parent() == Some(problems));
    if problems.as_ref().is_some_and(is_the_courses) {
        bail!(
            "{} is the course's own, and is never sent\nhelp: name the file or folder of your answer",
            path.display()
        );
    }
    let mut found = Files::at(path, problems.as_deref())?;
    if let Some(entry) = found.entry.as_ref().filter(|entry| litter::is_litter(entry)) {
        bail!("{entry} is a hidden file, and those are never sent\nhelp: rename it");
    }
    let is_among_problems = |file: &mut File| file.folder().split('/').any(|folder| folder == PROBLEMS);
    let withheld: Vec<File> = found.files.extract_if(.., is_among_problems).collect();
    if withheld.iter().any(File::is_source) {
        console::warn("a folder named problems/ is never sent, so the sources in it were left out", common);
    }
    Ok(found)
}

/// The course's problems, if they were named, or if `whole` lies among them or holds them.
fn problems_around(whole: &Path, common: &Common) -> Option<PathBuf> {
    if let Some(named) = &common.problems {
        return named.canonicalize().ok();
    }
    let has_problems = |folder: &PathBuf| Course::open(folder).is_ok_and(|course| course.ids().next().is_some());
    whole.ancestors().map(|folder| folder.join(PROBLEMS)).find(has_problems)
}
