//! A submission's sources: which include which, and so which are to be compiled.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::outline::{self, Declaration};
use super::tokens::{Directive, Lexed};
use crate::language::code::Code;
use crate::text;

pub struct Sources<'s> {
    pub files: &'s [Lexed<'s>],
    pub entry: &'s str,
    /// Those that the entry file can see come first.
    pub declarations: Vec<Declaration<'s>>,
    /// The entry file, and all that it includes, however indirectly.
    pub seen: Vec<&'s str>,
}

pub fn with_sources<T>(code: &Code, action: impl FnOnce(&Sources) -> T) -> T {
    let texts: Vec<(&str, Cow<str>)> = code.sources().map(|file| (&*file.path, text::decode(&file.bytes))).collect();
    let files: Vec<Lexed> = texts.iter().map(|(path, source)| Lexed::new(path, source)).collect();
    let mut sources = Sources { files: &files, entry: &code.entry, declarations: Vec::new(), seen: Vec::new() };
    sources.seen = sources.seen_from(&[&code.entry]);
    let mut declarations: Vec<Declaration> = files.iter().flat_map(outline::declarations).collect();
    declarations.sort_by_key(|declaration| !sources.seen.contains(&declaration.file));
    action(&Sources { declarations, ..sources })
}

impl<'s> Sources<'s> {
    pub fn file(&self, path: &str) -> Option<&'s Lexed<'s>> {
        self.files.iter().find(|file| file.path == path)
    }

    /// Those of the submission's files that the one at `path` names.
    fn included_by(&self, path: &str) -> Vec<&'s str> {
        let names = self.file(path).into_iter().flat_map(|file| &file.directives).filter_map(Directive::included);
        let find = |name: &str| {
            let beside = tidied(&format!("{}{name}", folder_of(path)));
            let anywhere = || self.files.iter().find(|file| is_end_of(name, file.path));
            Some(self.file(&beside).or_else(anywhere)?.path)
        };
        names.filter_map(find).collect()
    }

    pub fn seen_from(&self, paths: &[&'s str]) -> Vec<&'s str> {
        let (mut seen, mut next) = (paths.to_vec(), 0);
        while let Some(path) = seen.get(next) {
            for included in self.included_by(path) {
                if !seen.contains(&included) {
                    seen.push(included);
                }
            }
            next += 1;
        }
        seen
    }

    /// What to include for the entry file. A template's header may itself include the file with its methods.
    pub fn root(&self) -> &'s str {
        let includes_the_entry = |path: &&&str| is_header(path) && self.included_by(path).contains(&self.entry);
        self.seen.iter().find(includes_the_entry).map_or(self.entry, |header| header)
    }

    pub fn main_in(&self, path: &str) -> Option<&Declaration<'s>> {
        self.declarations.iter().find(|declaration| declaration.is_main() && declaration.file == path)
    }

    /// The files that could be compiled on their own, beside those that are `seen` already.
    pub fn other_units(&self, seen: &[&str]) -> Vec<&'s str> {
        let candidates =
            self.files.iter().map(|file| file.path).filter(|path| !is_header(path) && !seen.contains(path));
        let candidates: Vec<&str> = candidates.collect();
        // What only another program includes is still needed by this one.
        let helpers = candidates.iter().filter(|path| self.main_in(path).is_none());
        let included: BTreeSet<&str> = helpers.flat_map(|path| self.seen_from(&[path]).split_off(1)).collect();
        // Beyond the entry file's folder there may be other work altogether.
        let is_near =
            |path: &str| !path.starts_with("../") || self.included_by(path).iter().any(|it| seen.contains(it));
        candidates.into_iter().filter(|path| !included.contains(path) && is_near(path)).collect()
    }

    /// Where a makefile would have told the compiler to look.
    pub fn include_folders(&self) -> BTreeSet<&'s str> {
        let names: BTreeSet<&str> =
            self.files.iter().flat_map(|file| &file.directives).filter_map(Directive::included).collect();
        let mut folders = BTreeSet::new();
        for path in self.files.iter().map(|file| file.path) {
            let tails = path.match_indices('/').map(|(at, _)| path.split_at(at + 1)).chain([("./", path)]);
            folders.extend(tails.filter(|(_, tail)| names.contains(tail)).map(|(folder, _)| folder));
        }
        folders
    }
}

pub fn is_header(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["h", "hpp", "hh", "hxx", "tpp"].iter().any(|header| header.eq_ignore_ascii_case(extension))
}

fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

fn is_end_of(name: &str, path: &str) -> bool {
    path.strip_suffix(name).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}

/// With no `./`, and no `../` but at its start.
pub fn tidied(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "." => {}
            "" if !parts.is_empty() => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
