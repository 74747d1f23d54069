//! The names of other files that some sources hold, going by their text alone.

use std::collections::{HashMap, HashSet};

use super::names;
use crate::language::Language;

const QUOTES: [char; 3] = ['"', '\'', '`'];
const MAX_NAME_BYTES: usize = 255;

#[derive(Default)]
pub struct Mentions {
    /// Each part of each string that could be a path: composed, and as the source spells it.
    quoted: HashMap<String, String>,
    /// The words of the lines that bring in other files.
    imported: HashSet<String>,
    /// Whatever follows a dot at the end of a string, in lower case.
    extensions: HashSet<String>,
}

impl Mentions {
    pub fn add(&mut self, language: &'static dyn Language, source: &str) {
        self.imported.extend(language.imported(source).map(names::composed));
        // All that lies between any two quotes, so that a stray apostrophe hides nothing.
        let strings = source.lines().filter_map(|line| Some(line.split_once(QUOTES)?.1.rsplit_once(QUOTES)?.0));
        let parts = strings.flat_map(|string| string.split(QUOTES)).flat_map(|string| string.split(['/', '\\']));
        for part in parts.filter(|part| (1..=MAX_NAME_BYTES).contains(&part.len())) {
            if let Some((_, extension)) = part.rsplit_once('.') {
                self.extensions.insert(extension.to_lowercase());
            }
            self.quoted.insert(names::composed(part), part.to_owned());
        }
    }

    pub fn quotes_nothing(&self) -> bool {
        self.quoted.is_empty()
    }

    pub fn quotes(&self, name: &str) -> bool {
        self.quoted.contains_key(&names::composed(name))
    }

    pub fn imports(&self, stem: &str) -> bool {
        self.imported.contains(&names::composed(stem))
    }

    /// Whether the file is named, with or without its extension.
    pub fn names_file(&self, name: &str) -> bool {
        let stem = names::split(name).0;
        self.quotes(name) || self.quotes(stem) || self.imports(stem)
    }

    /// As `*.png` does for `cat.png`.
    pub fn names_kind_of(&self, name: &str) -> bool {
        self.extensions.contains(&names::split(name).1.to_lowercase())
    }

    /// `path` in the Unicode form that the sources use, since their author's system may take either.
    pub fn spelling_of(&self, path: &str) -> String {
        let spelled = |part: &str| {
            let composed = names::composed(part);
            self.quoted.get(&composed).cloned().unwrap_or(composed)
        };
        path.split('/').map(spelled).collect::<Vec<_>>().join("/")
    }
}
