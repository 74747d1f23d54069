//! One of the student's TypeScript files, and what a glance at its text tells.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};

use crate::sandbox::SourceFile;
use crate::text;

pub struct Source<'a> {
    pub path: &'a str,
    pub text: String,
    mentions: OnceCell<Mentions>,
}

/// esbuild knows each source by a number, so that neither its name nor a `package.json` means anything to it.
pub type Sources<'a> = BTreeMap<usize, Source<'a>>;

/// The stems of the files that a source asks for.
#[derive(Default)]
struct Mentions {
    imported: HashSet<String>,
    required: HashSet<String>,
}

impl Source<'_> {
    pub fn of(file: &SourceFile) -> Source<'_> {
        let mut text = text::decode(&file.bytes).into_owned();
        if text.starts_with("#!") {
            text.replace_range(..2, "//");
        }
        Source { path: &file.path, text, mentions: OnceCell::new() }
    }

    pub fn is_module(&self) -> bool {
        self.text.lines().any(|line| ["import ", "import{", "export "].iter().any(|start| line.starts_with(start)))
    }

    pub fn imports(&self, other: &Source) -> bool {
        other.is_among(&self.mentions().imported)
    }

    pub fn requires(&self, other: &Source) -> bool {
        other.is_among(&self.mentions().required)
    }

    /// An `index.ts` goes by its folder's name, or by dots alone.
    fn is_among(&self, stems: &HashSet<String>) -> bool {
        let own = stem(self.path);
        let folder = self.path.rsplit('/').nth(1).unwrap_or_default();
        stems.contains(own) || own == "index" && (stems.contains(folder) || stems.contains(""))
    }

    fn mentions(&self) -> &Mentions {
        self.mentions.get_or_init(|| {
            let mut mentions = Mentions::default();
            let pieces: Vec<&str> = self.text.split(['"', '\'', '`']).collect();
            for pair in pieces.windows(2) {
                let before = pair[0].trim_end_matches(|c: char| c.is_whitespace() || c == '(');
                if before.ends_with("require") {
                    mentions.required.insert(stem(pair[1]).to_owned());
                } else if before.ends_with("from") || before.ends_with("import") {
                    mentions.imported.insert(stem(pair[1]).to_owned());
                }
            }
            mentions
        })
    }
}

/// Its lines, each as far as a `//`.
pub fn uncommented(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| line.split_once("//").map_or(line, |(before, _)| before))
}

/// A path's last name, as far as its first dot.
fn stem(path: &str) -> &str {
    let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    name.split('.').next().unwrap_or_default()
}
