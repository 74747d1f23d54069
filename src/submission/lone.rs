//! A file that is named on its own. It may lie among anything at all, so only what it names is taken with it.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::error::SubmissionError;
use super::file::File;
use super::mentions::Mentions;
use super::{folder, limits, names};
use crate::language::{Language, Languages};

const MAX_IMPORTS_OF_A_FILE: usize = 2000;

pub struct Surroundings<'a> {
    pub folder: &'a Path,
    pub problems: Option<&'a Path>,
    pub language: &'static dyn Language,
}

impl Surroundings<'_> {
    /// `entry`, the sources that it leads to, and the data that they name.
    pub fn gather(&self, entry: File) -> Result<Vec<File>, SubmissionError> {
        let mut tried = HashSet::from([entry.stem().to_owned()]);
        let (mut files, mut mentions) = (vec![entry], Mentions::default());
        let mut next = 0;
        while next < files.len().min(limits::ENTRIES) {
            let source = files[next].text()?;
            next += 1;
            mentions.add(self.language, &source);
            for word in self.imports(&source) {
                if tried.insert(word.to_owned()) {
                    files.extend(self.module(word)?);
                    files.extend(self.package(word)?);
                }
            }
        }
        if !mentions.quotes_nothing() && !folder::holds_problems(self.folder, self.problems) {
            files.extend(self.named_data(&mentions, &files)?);
        }
        Ok(files)
    }

    fn imports<'s>(&self, source: &'s str) -> impl Iterator<Item = &'s str> {
        let hyphenated =
            source.split(['"', '\'']).filter_map(|quoted| quoted.strip_prefix("./")?.split(['.', '/']).next());
        let mut seen = HashSet::new();
        let words = self
            .language
            .imported(source)
            .chain(hyphenated)
            .filter(move |word| seen.insert(*word))
            .take(MAX_IMPORTS_OF_A_FILE);
        words.filter(|word| !word.is_empty() && !names::is_litter(word))
    }

    fn module(&self, stem: &str) -> Result<Vec<File>, SubmissionError> {
        let mut files = Vec::new();
        let languages = [self.language].into_iter().chain(self.language.compiles_to());
        for extension in languages.flat_map(|language| language.conventions().extensions) {
            let name = format!("{stem}.{extension}");
            let mut locations = vec![self.folder.join(&name)];
            if !name.is_ascii() {
                locations.push(self.folder.join(name.nfd().collect::<String>()));
            }
            if let Some(location) = locations.into_iter().find(|location| self.is_own_file(location)) {
                files.push(File::on_disk(name, location)?);
            }
        }
        Ok(files)
    }

    fn package(&self, name: &str) -> Result<Vec<File>, SubmissionError> {
        let location = self.folder.join(name);
        if !self.is_own_folder(&location) {
            return Ok(Vec::new());
        }
        let mut files = match folder::contents(&location, self.problems) {
            Ok(contents) => contents.files,
            Err(error) if error.is_our_trouble() => return Err(error),
            // A folder of that size only happens to have the name.
            Err(_) => Vec::new(),
        };
        files.retain(|file| self.language.can_import(file.name()));
        for file in &mut files {
            file.path = format!("{name}/{}", file.path);
        }
        Ok(files)
    }

    /// Looks beside the `sources`, and in the folders that they name.
    fn named_data(&self, mentions: &Mentions, sources: &[File]) -> Result<Vec<File>, SubmissionError> {
        let mut seen: HashSet<String> = sources.iter().map(|source| source.folder().to_owned()).collect();
        let mut pending: Vec<String> = seen.iter().cloned().collect();
        let is_source = |name: &str| Languages::taking(&[self.language]).of_file(name).is_some();
        let mut data = Vec::new();
        while let Some(inner) = pending.pop() {
            let place = self.folder.join(&inner);
            let unreadable = |error| SubmissionError::Unreadable(place.display().to_string(), error);
            for entry in fs::read_dir(&place).map_err(unreadable)? {
                let name = entry.map_err(unreadable)?.file_name().to_string_lossy().into_owned();
                let stem = names::split(&name).0;
                let is_named = mentions.quotes(&name) || (mentions.quotes(stem) && mentions.imports(stem));
                if !is_named || names::is_litter(&name) || is_source(&name) {
                    continue;
                }
                let (path, location) = (format!("{inner}{name}"), place.join(&name));
                if self.is_own_file(&location) {
                    data.push(File::on_disk(path, location)?);
                } else if self.is_own_folder(&location) && seen.insert(format!("{path}/")) {
                    pending.push(format!("{path}/"));
                }
            }
        }
        data.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(data)
    }

    fn is_own_file(&self, location: &Path) -> bool {
        folder::is_own_file(location, self.folder, self.problems)
    }

    fn is_own_folder(&self, location: &Path) -> bool {
        location.is_dir() && !location.is_symlink() && !folder::is_foreign(location, self.problems)
    }
}
