//! Which problem one folder or file points to, by its name or by what it holds.

use std::collections::HashSet;

use super::error::SubmissionError;
use super::file::File;
use super::names;
use super::problems::Problems;
use crate::text;

/// Loose files are read to see what they mention, so their number is bounded.
pub const MAX_FILES_READ: usize = 200;

/// The problem that `name` is named after, or is a copy of what is.
pub fn named_after<'a>(problems: &'a dyn Problems, name: &str) -> Option<&'a str> {
    names::originals(name).find_map(|original| problems.named_like(original))
}

/// The one of `choices` that a source is named after, that asks for a file of its name, or whose interface it has.
pub fn of_file<'a>(
    problems: &'a dyn Problems,
    choices: &[&'a str],
    file: &File,
) -> Result<Option<&'a str>, SubmissionError> {
    if let Some(id) = named_after(problems, file.stem()).filter(|id| choices.contains(id)) {
        return Ok(Some(id));
    }
    let (asking, mentioned) = (asking_for(problems, choices, file), mentioned(problems, choices, &[file])?);
    let both: Vec<&str> = asking.iter().copied().filter(|id| mentioned.contains(id)).collect();
    // A name such as `solution.py` says less than an interface that is there in full.
    let lacks_interface = |id: &str| problems.outline(id).is_some_and(|problem| !problem.interface.items.is_empty());
    Ok(match (&both[..], &asking[..], &mentioned[..]) {
        ([id], _, _) => Some(id),
        (_, [asked], [other]) if lacks_interface(asked) => Some(other),
        (_, [id], _) | (_, _, [id]) => Some(id),
        _ => None,
    })
}

/// The problems whose `file` it is named as. `main` is what anyone calls anything, so that tells nothing.
fn asking_for<'a>(problems: &'a dyn Problems, choices: &[&'a str], file: &File) -> Vec<&'a str> {
    for stem in names::originals(file.stem()).filter(|stem| !text::are_alike(stem, "main")) {
        let asks = |id: &&str| problems.outline(id).is_some_and(|problem| text::are_alike(&problem.module, stem));
        let asking: Vec<&str> = choices.iter().copied().filter(asks).collect();
        if !asking.is_empty() {
            return asking;
        }
    }
    Vec::new()
}

/// The problems all of whose interface's names appear in `files`, in any style of capitals.
pub fn mentioned<'a>(
    problems: &'a dyn Problems,
    choices: &[&'a str],
    files: &[&File],
) -> Result<Vec<&'a str>, SubmissionError> {
    let fold = |word: &str| text::folded_chars(word).collect::<String>();
    let mut words = HashSet::new();
    for file in files.iter().take(MAX_FILES_READ) {
        words.extend(text::words(&file.text()?).map(fold));
    }
    let is_mentioned = |id: &&str| {
        let paths = problems.outline(id).map(|problem| problem.interface.paths()).unwrap_or_default();
        let mut names = paths.iter().filter_map(|path| path.rsplit('.').next()).filter(|name| !name.starts_with("__"));
        !paths.is_empty() && names.all(|name| words.contains(&fold(name)))
    };
    Ok(choices.iter().copied().filter(is_mentioned).collect())
}
