//! Points a few calls at the harness's `Hooks`: an exit, so that it has a line, and the time, where it makes a seed.

use std::ops::Range;

use super::outline::{Token, tokens};

const HOOKS: &str = "_grade.Hooks";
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
        editor.hook_exit(at);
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
    fn hook_exit(&mut self, at: usize) {
        if (self.reads(at, &["System", ".", "exit", "("]) || self.reads(at, &["System", ":", ":", "exit"]))
            && let Some(start) = self.start_of_jdk_name(at, "lang")
        {
            self.replace(start, at, HOOKS);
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
            "super" => (0..at).any(|earlier| self.reads(earlier, &["extends", "Random", "{"])),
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
