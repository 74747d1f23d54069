//! Points a few calls at the harness's `Hooks`: an exit, so that it has a line, and chance, so that it follows the seed.

use std::ops::Range;

use super::outline::{Token, tokens};

pub const HOOKS: &str = "_grade.Hooks";
/// A `Random` whose constructor follows the seed.
const SEEDED_RANDOM: &str = "_grade.Hooks.SeededRandom";
/// Those of `java.time` whose `now` can be given a clock.
const TIME_TYPES: [&str; 6] = ["Instant", "LocalDate", "LocalTime", "LocalDateTime", "ZonedDateTime", "OffsetDateTime"];

/// What holds of all of a submission's files together.
pub struct Context<'a> {
    /// A class among these is not the JDK's, and is left alone.
    pub own_types: Vec<&'a str>,
    pub reads_the_clock: bool,
}

/// Every line keeps its number.
pub fn redirected(source: &str, context: &Context) -> String {
    let tokens = tokens(source);
    let mut editor = Editor { tokens: &tokens, context, edits: Vec::new(), seed_end: 0 };
    for at in 0..tokens.len() {
        editor.hook_method(at);
        editor.seed_new_random(at);
        if context.reads_the_clock {
            editor.note_seed(at);
            editor.stop_clock_in_seed(at);
        }
    }
    let mut edits = editor.edits;
    edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    let (mut out, mut copied) = (String::new(), 0);
    for (bytes, text) in edits {
        // Only in code that does not compile can two overlap.
        let Some(kept) = source.get(copied..bytes.start) else { continue };
        out += kept;
        out += &text;
        out.extend(source[bytes.clone()].matches('\n'));
        copied = bytes.end;
    }
    out + &source[copied..]
}

/// Its methods take positions among the `tokens`.
struct Editor<'a> {
    tokens: &'a [Token<'a>],
    context: &'a Context<'a>,
    /// Bytes of the source, and what takes their place.
    edits: Vec<(Range<usize>, String)>,
    /// Where the latest expression ends that makes a seed.
    seed_end: usize,
}

impl Editor<'_> {
    fn hook_method(&mut self, at: usize) {
        let (package, method) = match self.word(at) {
            "System" => ("lang", "exit"),
            "UUID" => ("util", "randomUUID"),
            _ => return,
        };
        if (self.reads(at + 1, &[".", method, "("]) || self.reads(at + 1, &[":", ":", method]))
            && let Some(start) = self.start_of_jdk_name(at, package)
        {
            self.replace(start, at, HOOKS);
        }
    }

    /// The JDK's other generators have a source of seeds that the harness can reach. This one asks the clock.
    fn seed_new_random(&mut self, at: usize) {
        if self.word(at) != "Random" {
            return;
        }
        let Some(start) = self.start_of_jdk_name(at, "util") else { return };
        let is_superclass =
            self.before(start, 1) == "extends" && (self.before(start, 2) == ">" || self.before(start, 3) == "class");
        if self.before(start, 1) == "new" && self.reads(at + 1, &["(", ")"]) {
            self.insert(at + 2, format!("{HOOKS}.seed()"));
        } else if self.reads(at + 1, &[":", ":", "new"]) {
            self.replace(start, at + 3, &format!("{HOOKS}::newRandom"));
        } else if is_superclass {
            self.replace(start, at, SEEDED_RANDOM);
        }
    }

    /// A seed is what a generator is given, or a variable that is named for one.
    fn note_seed(&mut self, at: usize) {
        if at < self.seed_end {
            return;
        }
        let word = self.word(at);
        let takes_seed = match word {
            "Random" | "SplittableRandom" => {
                self.start_of_jdk_name(at, "util").is_some_and(|start| self.before(start, 1) == "new")
            }
            "setSeed" => self.before(at, 1) == ".",
            _ => false,
        };
        if takes_seed && self.word(at + 1) == "(" {
            self.seed_end = self.end_of_expression(at + 2);
            if self.seed_end > at + 2 && self.word(self.seed_end) == ")" {
                // The time may have come by way of a variable, which only its value shows.
                self.insert(at + 2, format!("{HOOKS}.unlessTime("));
                self.insert(self.seed_end, ")".to_owned());
            }
        } else if word.to_lowercase().ends_with("seed") {
            let sign = if matches!(self.word(at + 1), "^" | "+" | "*") { at + 2 } else { at + 1 };
            if self.word(sign) == "=" && self.word(sign + 1) != "=" {
                self.seed_end = self.end_of_expression(sign + 1);
            }
        }
    }

    /// Anywhere else the clock is left to run, as code may be timing itself.
    fn stop_clock_in_seed(&mut self, at: usize) {
        if at >= self.seed_end || !self.reads(at + 1, &["(", ")"]) {
            return;
        }
        let is_member = self.before(at, 1) == ".";
        let owner = if is_member { self.before(at, 2) } else { "" };
        let is_of_jdk = !self.context.own_types.contains(&owner);
        match self.word(at) {
            "currentTimeMillis" | "nanoTime" if !is_member => self.replace(at, at, &format!("{HOOKS}.someTime")),
            "currentTimeMillis" | "nanoTime" if owner == "System" => {
                if let Some(start) = self.start_of_jdk_name(at - 2, "lang") {
                    self.replace(start, at, &format!("{HOOKS}.someTime"));
                }
            }
            "now" if is_of_jdk && TIME_TYPES.contains(&owner) => self.insert(at + 2, format!("{HOOKS}.someClock()")),
            "Date" if self.start_of_jdk_name(at, "util").is_some() => {
                self.insert(at + 2, format!("{HOOKS}.someTime()"))
            }
            _ => {}
        }
    }

    /// Where the class's name starts, with its package if that is written. `None` if it is another of that name.
    fn start_of_jdk_name(&self, at: usize, package: &str) -> Option<usize> {
        if self.before(at, 1) == "." {
            at.checked_sub(4).filter(|&start| self.reads(start, &["java", ".", package]))
        } else {
            Some(at).filter(|_| !self.context.own_types.contains(&self.word(at)))
        }
    }

    fn end_of_expression(&self, start: usize) -> usize {
        let mut depth = 0;
        for at in start..self.tokens.len() {
            match self.word(at) {
                ")" | "]" | "}" | "," | ";" if depth == 0 => return at,
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
        }
        self.tokens.len()
    }

    fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn before(&self, at: usize, distance: usize) -> &str {
        at.checked_sub(distance).map_or("", |earlier| self.word(earlier))
    }

    fn reads(&self, start: usize, words: &[&str]) -> bool {
        (start..).zip(words).all(|(at, word)| self.word(at) == *word)
    }

    fn insert(&mut self, before: usize, text: String) {
        let start = self.tokens[before].start;
        self.edits.push((start..start, text));
    }

    fn replace(&mut self, first: usize, last: usize, text: &str) {
        let end = self.tokens[last].start + self.tokens[last].text.len();
        self.edits.push((self.tokens[first].start..end, text.to_owned()));
    }
}
