//! The modules and files that some Python source seems to need, going by its words and its strings.

use std::collections::BTreeSet;

use crate::text;

/// With fewer letters of its own, as in `f"{name}s"`, a string is no pattern for a file's name.
const MIN_FIXED_LETTERS: usize = 2;

#[derive(Default)]
pub struct Mentions {
    modules: BTreeSet<String>,
    /// Each part of each string, were it a path.
    names: BTreeSet<String>,
    /// Those that have gaps, as the fixed pieces around the gaps.
    patterns: BTreeSet<Vec<String>>,
}

impl Mentions {
    pub fn read(&mut self, source: &str) {
        for line in source.lines() {
            if line.contains("import") || line.contains("pytest_plugins") {
                self.modules.extend(text::words(line).map(str::to_owned));
            }
            let strings = ['"', '\''].into_iter().flat_map(|quote| line.split(quote).skip(1).step_by(2));
            for name in strings.flat_map(|string| string.split('/')) {
                self.names.insert(name.to_owned());
                self.patterns.extend(pattern(name));
            }
        }
    }

    pub fn imports(&self, module: &str) -> bool {
        self.modules.contains(module)
    }

    pub fn names(&self, file: &str) -> bool {
        self.names.contains(file)
    }

    /// Whether a string such as `"*.txt"`, `f"case{n}.txt"` or `".txt"` could make the name.
    pub fn could_name(&self, file: &str) -> bool {
        self.patterns.iter().any(|pieces| fits(file, pieces))
    }
}

fn pattern(name: &str) -> Option<Vec<String>> {
    let mut marked = name.replace("%s", "*").replace("%d", "*").replace('?', "*");
    if marked.starts_with('.') {
        marked.insert(0, '*');
    }
    // What lies between braces is a gap too.
    let outside_braces = marked.split(['{', '}']).step_by(2);
    let pieces: Vec<String> = outside_braces.flat_map(|part| part.split('*')).map(str::to_owned).collect();
    let letters = pieces.iter().flat_map(|piece| piece.chars()).filter(|c| c.is_alphanumeric()).count();
    (pieces.len() > 1 && letters >= MIN_FIXED_LETTERS).then_some(pieces)
}

fn fits(name: &str, pieces: &[String]) -> bool {
    let [first, between @ .., last] = pieces else { return false };
    let middle = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let after_all = |middle| between.iter().try_fold(middle, |rest: &str, piece| Some(rest.split_once(piece)?.1));
    middle.and_then(after_all).is_some()
}
