//! Second copies, such as the `lab-1.py` that Canvas makes of a second `lab.py`.

use std::collections::{BTreeSet, HashMap};

use super::error::SubmissionError;
use super::file::File;
use super::mentions::Mentions;
use super::{limits, names};
use crate::spec::Problem;
use crate::text;

/// `files`, but for each that a later upload is a copy of. A note names those.
pub fn newest<'a>(
    problem: &Problem,
    files: &'a [File],
    notes: &mut Vec<String>,
) -> Result<Vec<&'a File>, SubmissionError> {
    if files.iter().all(|file| file.upload == files[0].upload) {
        return Ok(files.iter().collect());
    }
    let mut mentions = Mentions::default();
    let sources = files.iter().filter_map(|file| Some((file, file.language()?)));
    for (file, language) in sources.take(limits::SOURCE_FILES) {
        mentions.add(language, &file.text()?);
    }
    let identities: Vec<String> = files.iter().map(|file| identity(problem, file, &mentions)).collect();
    let mut latest = HashMap::<&str, &File>::new();
    for (file, identity) in files.iter().zip(&identities) {
        let other = latest.entry(identity).or_insert(file);
        if file.upload > other.upload {
            *other = file;
        }
    }
    let (mut kept, mut replacements) = (Vec::new(), BTreeSet::new());
    for (file, identity) in files.iter().zip(&identities) {
        let latest = latest[identity.as_str()];
        if file.upload == latest.upload {
            kept.push(file);
        } else {
            replacements.insert((uploaded_as(latest), uploaded_as(file)));
        }
    }
    for (new, old) in replacements {
        notes.push(format!("{new} is the newest copy, so it was used in place of {old}."));
    }
    Ok(kept)
}

/// The file's name, or that of the archive that it came in, without the extension.
fn uploaded_as(file: &File) -> &str {
    file.path.split('/').next().unwrap_or_default()
}

/// What all copies of one upload have in common. A number that the problem or the code names is no copy mark.
fn identity<'f>(problem: &Problem, file: &'f File, mentions: &Mentions) -> String {
    let the_problems_name = |stem: &'f str| {
        let like = |name: &str| names::originals(stem).find(|original| text::are_alike(original, name));
        like(&problem.module).or_else(|| like(&problem.id))
    };
    let identity = if let Some((archive, _)) = file.path.split_once('/') {
        format!("{}/", the_problems_name(archive).unwrap_or(names::without_copy_marks(archive)))
    } else {
        let (stem, extension) = names::split(file.name());
        let named = names::originals(stem).find(|stem| mentions.names_file(&names::joined(stem, extension)));
        let original = if file.is_source() {
            named.or_else(|| the_problems_name(stem)).unwrap_or(names::without_copy_marks(stem))
        } else {
            // Data that nothing names may be a numbered series.
            named.unwrap_or(stem)
        };
        names::joined(original, extension)
    };
    names::composed(&identity).to_lowercase()
}

/// Gives helpers and data the names that they had before they were marked as copies.
pub struct Restorer<'a> {
    mentions: &'a Mentions,
    /// How many files have each path, or are marked as a copy of it.
    claims: HashMap<String, usize>,
}

impl<'a> Restorer<'a> {
    pub fn new(files: &[&File], mentions: &'a Mentions) -> Restorer<'a> {
        let mut claims = HashMap::new();
        for path in files.iter().flat_map(|file| original_paths(file)) {
            *claims.entry(path).or_default() += 1;
        }
        Restorer { mentions, claims }
    }

    /// The paths to lay `file` at. It loses a mark only if no other file could be what it is a copy of.
    pub fn paths_of(&self, file: &File) -> Vec<String> {
        let is_its_alone = |path: &String| self.claims.get(path) == Some(&1);
        let named = original_paths(file).find(|path| self.mentions.names_file(&path[file.folder().len()..]));
        let mut paths = vec![file.path.clone()];
        match named {
            Some(path) if is_its_alone(&path) => paths = vec![path],
            // The problem's steps may name it, or the code put its name together. Either name may be the right one.
            None if file.upload.is_some() && file.folder().is_empty() && !file.is_source() => {
                paths.extend(original_paths(file).skip(1).filter(is_its_alone));
            }
            _ => {}
        }
        paths
    }
}

/// Its own path comes first.
fn original_paths(file: &File) -> impl Iterator<Item = String> {
    let (stem, extension) = names::split(file.name());
    let originals = names::originals(stem).skip(1).filter(|stem| !stem.is_empty());
    let paths = originals.map(move |stem| format!("{}{}", file.folder(), names::joined(stem, extension)));
    [file.path.clone()].into_iter().chain(paths)
}
