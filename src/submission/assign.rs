//! Works out which problem each handed-in file answers.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::entry::without_copy_mark;
use super::{File, SubmissionError};
use crate::spec::Course;
use crate::text;

/// Loose files are read to see what they mention, so their number is bounded.
const MAX_LOOSE_FILES: usize = 200;

#[derive(Default)]
pub struct Assignment<'a> {
    /// By problem.
    pub groups: BTreeMap<&'a str, Vec<File>>,
    /// Files that belong to no problem in particular.
    pub unplaced: Vec<File>,
    /// The problems that those could be for.
    pub candidates: Vec<&'a str>,
}

impl Assignment<'_> {
    pub fn unclear(&self) -> SubmissionError {
        SubmissionError::UnknownProblem(
            text::listed(self.unplaced.iter().map(|file| &file.path)),
            text::listed(&self.candidates),
        )
    }
}

/// Sorts a student's files by problem. If `wanted` names any problems, only those are kept.
pub fn assign<'a>(course: &'a Course, wanted: &[&'a str], files: Vec<File>) -> Assignment<'a> {
    let mut assignment = Assignment::default();
    let mut loose = Vec::new();
    for file in files {
        // The outermost, since a package inside may be named after some other problem.
        match file
            .folder()
            .split('/')
            .find_map(|folder| course.named_like(folder).or_else(|| course.named_like(without_copy_mark(folder))))
        {
            Some(id) => assignment.groups.entry(id).or_default().push(file),
            None => loose.push(file),
        }
    }
    assignment.groups.retain(|id, _| wanted.is_empty() || wanted.contains(id));
    if loose.is_empty() {
        return assignment;
    }
    if !wanted.is_empty() && (2..MAX_LOOSE_FILES).contains(&loose.len()) {
        // Answers to the problems that were not asked for are no rivals.
        let all: Vec<&str> = course.ids().collect();
        let is_for_another = |file: &File| owner(course, &all, file).is_some_and(|id| !wanted.contains(&id));
        // A helper that is named like another problem stays, if anything here mentions it.
        let is_helper = |file: &File| {
            loose.iter().any(|other| other.path != file.path && !is_for_another(other) && other.imports(file.stem()))
        };
        let kept: Vec<File> = loose.iter().filter(|file| !is_for_another(file) || is_helper(file)).cloned().collect();
        if !kept.is_empty() {
            loose = kept;
        }
    }
    let choices: Vec<&str> = if wanted.is_empty() { course.ids().collect() } else { wanted.to_vec() };
    let placed = match choices[..] {
        [only] => BTreeMap::from([(only, loose.clone())]),
        _ => by_content(course, &choices, &loose),
    };
    if placed.is_empty() {
        let mentioned = mentioned(course, &choices, &loose);
        assignment.candidates = if mentioned.is_empty() { choices } else { mentioned };
        assignment.unplaced = loose;
    }
    for (id, files) in placed {
        let group = assignment.groups.entry(id).or_default();
        if group.iter().all(File::is_test) {
            group.extend(files);
        }
    }
    assignment
}

/// The problem for a file that was named on its own. `files` are it and its helpers.
pub fn assign_file<'a>(course: &'a Course, wanted: &[&'a str], path: &Path, files: Vec<File>) -> Assignment<'a> {
    let folders = std::path::absolute(path).unwrap_or_default();
    let by_folder =
        || folders.ancestors().skip(1).take(2).find_map(|folder| course.named_like(folder.file_name()?.to_str()?));
    let id = if wanted.is_empty() { by_folder() } else { wanted.first().copied() };
    let mut assignment = match id {
        Some(id) => Assignment { groups: [(id, Vec::new())].into(), ..Assignment::default() },
        None => assign(
            course,
            &[],
            files.iter().map(|file| File { path: file.name().to_owned(), ..file.clone() }).collect(),
        ),
    };
    assignment.groups.values_mut().for_each(|group| group.clone_from(&files));
    assignment
}

/// Gives each problem the files that point to it, and the unclaimed ones in their folders as helpers.
fn by_content<'a>(course: &'a Course, choices: &[&'a str], loose: &[File]) -> BTreeMap<&'a str, Vec<File>> {
    let owners: Vec<Option<&str>> = loose
        .iter()
        .enumerate()
        .map(|(at, file)| (at < MAX_LOOSE_FILES).then(|| owner(course, choices, file)).flatten())
        .collect();
    let mut groups = BTreeMap::new();
    for id in owners.iter().flatten() {
        let claimed = || loose.iter().zip(&owners).filter(|(_, owner)| **owner == Some(id));
        let near = |file: &File| claimed().any(|(other, _)| file.path.starts_with(other.folder()));
        let belongs = |(file, owner): &(&File, &Option<&str>)| owner.map_or_else(|| near(file), |owner| owner == *id);
        groups
            .entry(*id)
            .or_insert_with(|| loose.iter().zip(&owners).filter(belongs).map(|(file, _)| file.clone()).collect());
    }
    if groups.is_empty() {
        groups.extend(only(mentioned(course, choices, loose)).map(|id| (id, loose.to_vec())));
    }
    groups
}

/// The one problem that a file is named after, or whose interface it has.
fn owner<'a>(course: &'a Course, choices: &[&'a str], file: &File) -> Option<&'a str> {
    let by_name = course.named_like(file.stem()).or_else(|| course.named_like(without_copy_mark(file.stem())));
    by_name.filter(|id| choices.contains(id)).or_else(|| only(mentioned(course, choices, std::slice::from_ref(file))))
}

fn only(ids: Vec<&str>) -> Option<&str> {
    if let [id] = ids[..] { Some(id) } else { None }
}

/// The problems all of whose interface's names appear in `files`, in any style of capitals.
fn mentioned<'a>(course: &'a Course, choices: &[&'a str], files: &[File]) -> Vec<&'a str> {
    let fold = |word: &str| text::folded_chars(word).collect::<String>();
    let mut words = HashSet::new();
    for file in files.iter().take(MAX_LOOSE_FILES) {
        words.extend(text::words(&file.text()).map(fold));
    }
    let is_mentioned = |id: &&str| {
        let paths = course.outline(id).map(|problem| problem.interface.paths()).unwrap_or_default();
        let mut names = paths.iter().filter_map(|path| path.rsplit('.').next()).filter(|name| !name.starts_with("__"));
        !paths.is_empty() && names.all(|name| words.contains(&fold(name)))
    };
    choices.iter().copied().filter(is_mentioned).collect()
}
