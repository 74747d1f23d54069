//! Sorts a student's files by the problem that they answer.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::error::SubmissionError;
use super::file::{self, File};
use super::mentions::Mentions;
use super::names;
use super::owner::{self, MAX_FILES_READ};
use super::problems::Problems;
use crate::text;

#[derive(Default)]
pub struct Assignment<'a> {
    /// By problem. Each has a source.
    pub groups: BTreeMap<&'a str, Vec<File>>,
    /// Sources that belong to no problem in particular, with their data.
    pub unplaced: Vec<File>,
    /// The problems that those could be for.
    pub candidates: Vec<&'a str>,
}

/// A file outside any problem's folder, and the problem that it points to.
struct Loose<'a> {
    file: File,
    owner: Option<&'a str>,
}

impl Assignment<'_> {
    pub fn unclear(&self) -> SubmissionError {
        let sources = self.unplaced.iter().filter(|file| file.is_source()).map(|file| &file.path);
        SubmissionError::UnknownProblem(text::listed(sources), text::listed(&self.candidates))
    }
}

/// If `wanted` names any problems, only those are kept. It fails only if a file cannot be read.
pub fn assign<'a>(
    problems: &'a dyn Problems,
    wanted: &[&'a str],
    files: Vec<File>,
) -> Result<Assignment<'a>, SubmissionError> {
    if files.iter().all(|file| !file.is_source() || file.is_never_data()) {
        return sort(problems, wanted, files);
    }
    let narrowed = file::narrowed(&files, problems.languages(wanted));
    if !narrowed.iter().any(File::is_source) {
        return sort(problems, wanted, files);
    }
    let mut assignment = sort(problems, wanted, narrowed)?;
    // An answer in a language that is not taken is still one, and its author must be told.
    for file in files.into_iter().filter(|file| file.is_source() && !file.is_never_data()) {
        let named = file
            .folder()
            .split_terminator('/')
            .chain([file.stem()])
            .find_map(|name| owner::named_after(problems, name));
        if let Some(id) = named.filter(|id| (wanted.is_empty() || wanted.contains(id)) && !takes(problems, id, &file)) {
            assignment.groups.entry(id).or_insert_with(|| vec![file]);
        }
    }
    Ok(assignment)
}

/// Whether `file` is source to that problem.
fn takes(problems: &dyn Problems, id: &str, file: &File) -> bool {
    file.is_never_data() || (file.is_source() && problems.languages(&[id]).of_file(file.name()).is_some())
}

fn sort<'a>(
    problems: &'a dyn Problems,
    wanted: &[&'a str],
    files: Vec<File>,
) -> Result<Assignment<'a>, SubmissionError> {
    let (mut assignment, mut loose) = (Assignment::default(), Vec::new());
    let mut by_folder = HashMap::new();
    for file in files {
        // The outermost, since a package inside may be named after some other problem.
        let outermost = || file.folder().split_terminator('/').find_map(|folder| owner::named_after(problems, folder));
        match *by_folder.entry(file.folder().to_owned()).or_insert_with(outermost) {
            Some(id) => assignment.groups.entry(id).or_default().push(file),
            None => loose.push(file),
        }
    }
    assignment.groups.retain(|id, _| wanted.is_empty() || wanted.contains(id));
    if loose.iter().any(File::is_source) {
        let by_content = place_loose(problems, wanted, loose)?;
        for (id, files) in by_content.groups {
            let group = assignment.groups.entry(id).or_default();
            if group.iter().all(|file| !takes(problems, id, file) || file.is_test()) {
                group.extend(files);
            }
        }
        assignment = Assignment { groups: assignment.groups, ..by_content };
    }
    assignment.groups.retain(|_, files| files.iter().any(File::is_source));
    Ok(assignment)
}

/// The problem for a file that was named on its own. `files` are it and what it names.
pub fn assign_file<'a>(
    problems: &'a dyn Problems,
    wanted: &[&'a str],
    path: &Path,
    files: Vec<File>,
) -> Result<Assignment<'a>, SubmissionError> {
    let whole = std::path::absolute(path).unwrap_or_default();
    let by_folder =
        || whole.ancestors().skip(1).take(2).find_map(|folder| problems.named_like(folder.file_name()?.to_str()?));
    // What it imports may be named after some other problem.
    let by_name = || owner::named_after(problems, path.file_stem()?.to_str()?);
    let mut assignment = match wanted.first().copied().or_else(by_folder).or_else(by_name) {
        Some(id) => Assignment { groups: [(id, Vec::new())].into(), ..Assignment::default() },
        None => assign(problems, &[], files.iter().map(|file| file.clone().at(file.name().to_owned())).collect())?,
    };
    for group in assignment.groups.values_mut() {
        group.clone_from(&files);
    }
    Ok(assignment)
}

fn place_loose<'a>(
    problems: &'a dyn Problems,
    wanted: &[&'a str],
    files: Vec<File>,
) -> Result<Assignment<'a>, SubmissionError> {
    let all = || problems.ids();
    let choices = if wanted.is_empty() { all() } else { wanted.to_vec() };
    let mut loose: Vec<Loose> = files.into_iter().map(|file| Loose { file, owner: None }).collect();
    let sources = loose.iter().filter(|each| each.file.is_source()).count();
    if !wanted.is_empty() && (2..MAX_FILES_READ).contains(&sources) {
        // Answers to the problems that were not asked for are no rivals, unless there is nothing else.
        find_owners(problems, &all(), &mut loose)?;
        let are_all_for_others = unowned_sources(&loose).is_empty()
            && loose.iter().filter_map(|each| each.owner).all(|id| !wanted.contains(&id));
        for each in &mut loose {
            each.owner = each.owner.filter(|id| !are_all_for_others && !wanted.contains(id));
        }
    }
    if choices.len() > 1 {
        find_owners(problems, &choices, &mut loose)?;
    }
    if problems.has_only_ids() && choices.len() > 1 && has_a_stranger(&loose)? {
        let unplaced = loose.into_iter().map(|each| each.file).collect();
        return Ok(Assignment { groups: BTreeMap::new(), unplaced, candidates: choices });
    }
    let mut answered: BTreeSet<&str> =
        loose.iter().filter_map(|each| each.owner).filter(|id| choices.contains(id)).collect();
    if answered.is_empty() {
        // No one file tells, but all of them together may.
        let mentioned = if choices.len() == 1 {
            choices.clone()
        } else {
            owner::mentioned(problems, &choices, &unowned_sources(&loose))?
        };
        let [only] = mentioned[..] else {
            let unplaced = loose.into_iter().filter(|each| each.owner.is_none()).map(|each| each.file).collect();
            let candidates = if mentioned.is_empty() { choices } else { mentioned };
            return Ok(Assignment { groups: BTreeMap::new(), unplaced, candidates });
        };
        for each in loose.iter_mut().filter(|each| each.file.is_source()) {
            each.owner.get_or_insert(only);
        }
        answered.insert(only);
    }
    let groups = answered.into_iter().map(|id| Ok((id, group_for(id, &loose)?))).collect::<Result<_, _>>()?;
    Ok(Assignment { groups, ..Assignment::default() })
}

/// Whether a source might answer a problem of its own: no name says which, it is no test, and no other source names it.
fn has_a_stranger(loose: &[Loose]) -> Result<bool, SubmissionError> {
    let mut mentions = Mentions::default();
    let sources = loose.iter().filter_map(|each| Some((&each.file, each.file.language()?)));
    for (file, language) in sources.filter(|(file, _)| !file.is_test()).take(MAX_FILES_READ) {
        mentions.add(language, &file.text()?);
    }
    let is_helper = |file: &File| {
        mentions.names_file(file.name()) || file.folder().split_terminator('/').any(|folder| mentions.imports(folder))
    };
    Ok(unowned_sources(loose).into_iter().any(|file| !file.is_test() && !is_helper(file)))
}

fn unowned_sources<'l>(loose: &'l [Loose]) -> Vec<&'l File> {
    loose.iter().filter(|each| each.owner.is_none() && each.file.is_source()).map(|each| &each.file).collect()
}

fn find_owners<'a>(
    problems: &'a dyn Problems,
    choices: &[&'a str],
    loose: &mut [Loose<'a>],
) -> Result<(), SubmissionError> {
    let has_a_taker = |file: &File| choices.iter().any(|id| takes(problems, id, file));
    let is_any_taken = loose.iter().any(|each| has_a_taker(&each.file));
    let unowned = loose.iter_mut().filter(|each| each.owner.is_none() && each.file.is_source());
    for each in unowned.take(MAX_FILES_READ) {
        let mut choices = choices.to_vec();
        choices.retain(|id| !is_any_taken || takes(problems, id, &each.file));
        each.owner = owner::of_file(problems, &choices, &each.file)?;
    }
    Ok(())
}

/// The files that point to `id`, what lies with them, and what they could use that lies with no other answer.
fn group_for(id: &str, loose: &[Loose]) -> Result<Vec<File>, SubmissionError> {
    let (mut its_folders, mut other_folders) = (BTreeSet::new(), BTreeSet::new());
    for Loose { file, owner } in loose {
        match owner {
            Some(owner) if *owner == id => its_folders.insert(file.folder()),
            Some(_) => other_folders.insert(file.folder()),
            None => continue,
        };
    }
    let is_in = |folders: &BTreeSet<&str>, file: &File| folders.iter().any(|folder| file.path.starts_with(folder));
    let borrowed = |file: &File| {
        let mut file = file.clone();
        file.is_borrowed = true;
        file
    };
    let (mut group, mut other_answers) = (Vec::new(), Vec::new());
    for Loose { file, owner } in loose {
        match owner {
            Some(owner) if *owner == id => group.push(file.clone()),
            Some(_) if is_in(&its_folders, file) => other_answers.push(file),
            None if is_in(&its_folders, file) => group.push(file.clone()),
            None if !is_in(&other_folders, file) => group.push(borrowed(file)),
            _ => {}
        }
    }
    // One answer may import another that lies with it, as part B does part A.
    let (mut mentions, mut next) = (Mentions::default(), 0);
    while let Some(file) = group.get(next).filter(|_| !other_answers.is_empty()) {
        next += 1;
        let Some(language) = file.language() else { continue };
        mentions.add(language, &file.text()?);
        let is_imported = |other: &mut &File| names::originals(other.stem()).any(|stem| mentions.names_file(stem));
        group.extend(other_answers.extract_if(.., is_imported).map(borrowed));
    }
    Ok(group)
}
