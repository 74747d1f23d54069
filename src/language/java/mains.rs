//! Which of several files with a `main` is the program.

use std::collections::{HashMap, HashSet};

use super::outline::{Outline, tokens};

/// Words in the name of a class that only tries something out.
#[rustfmt::skip]
const TRIAL_WORDS: [&str; 16] = [
    "test", "tests", "tester", "testing", "demo", "demos", "example", "examples", "sample", "scratch", "playground",
    "benchmark", "debug", "draft", "old", "backup",
];

struct Unit<'a> {
    outline: Outline<'a>,
    words: Vec<&'a str>,
}

/// The position of the one among the first `rivals` of `sources`, unless a reader would be in doubt.
pub fn the_program(sources: &[String], rivals: usize) -> Option<usize> {
    let units: Vec<Unit> = sources.iter().map(|source| Unit::of(source)).collect();
    let mut left: Vec<usize> = (0..rivals).collect();
    if !left.iter().all(|&at| units[at].outline.declares("main")) {
        return None;
    }
    let uses = uses(&units);
    let reach: Vec<HashSet<usize>> = left.iter().map(|&at| reached_from(at, &uses)).collect();

    drop_unless_all(&mut left, |at, _| units[at].body_of_main().is_empty());
    drop_unless_all(&mut left, |at, left| {
        let takes_input = |other: usize| reach[other].iter().any(|&used| reads_input(&units[used].words));
        // Courses do call a program `ShapeDemo`. Then it is the one that reads the input.
        let is_needed = reads_input(&units[at].words)
            && !left.iter().any(|&other| !units[other].is_named_as_a_trial() && takes_input(other));
        units[at].is_named_as_a_trial() && !is_needed
    });
    drop_unless_all(&mut left, |at, left| {
        let is_part_of = |user: usize| reach[user].contains(&at) && !reach[at].contains(&user);
        left.iter().any(|&user| is_part_of(user) && !units[user].may_only_try_out(&units[at]))
    });
    if let [only] = left[..] { Some(only) } else { None }
}

fn drop_unless_all(left: &mut Vec<usize>, is_out: impl Fn(usize, &[usize]) -> bool) {
    let kept: Vec<usize> = left.iter().copied().filter(|&at| !is_out(at, left)).collect();
    if !kept.is_empty() {
        *left = kept;
    }
}

/// For each unit, those that declare a type that it names and does not declare itself.
fn uses(units: &[Unit]) -> Vec<HashSet<usize>> {
    let mut homes: HashMap<&str, Vec<usize>> = HashMap::new();
    for (at, unit) in units.iter().enumerate() {
        for name in &unit.outline.top_types {
            homes.entry(name).or_default().push(at);
        }
    }
    let used_by = |unit: &Unit| {
        let mut names: HashSet<&str> = unit.words.iter().copied().collect();
        for own in &unit.outline.types {
            names.remove(own);
        }
        names.iter().filter_map(|name| homes.get(name)).flatten().copied().collect()
    };
    units.iter().map(used_by).collect()
}

/// With `start` itself.
fn reached_from(start: usize, uses: &[HashSet<usize>]) -> HashSet<usize> {
    let (mut reached, mut pending) = (HashSet::new(), vec![start]);
    while let Some(at) = pending.pop() {
        if reached.insert(at) {
            pending.extend(&uses[at]);
        }
    }
    reached
}

fn reads_input(words: &[&str]) -> bool {
    words.windows(3).any(|three| matches!(three, ["System", ".", "in" | "console"] | ["IO", ".", "readln"]))
}

impl<'a> Unit<'a> {
    fn of(source: &'a str) -> Unit<'a> {
        Unit { outline: Outline::of(source), words: tokens(source).iter().map(|token| token.text).collect() }
    }

    fn body_of_main(&self) -> &[&'a str] {
        let start = self.words.windows(3).position(|three| three == ["void", "main", "("]).unwrap_or_default();
        let (mut depth, mut opening) = (0, start);
        for (at, word) in self.words.iter().enumerate().skip(start) {
            match *word {
                "{" if depth == 0 => (depth, opening) = (1, at),
                "{" => depth += 1,
                "}" if depth == 1 => return &self.words[opening + 1..at],
                "}" => depth -= 1,
                _ => {}
            }
        }
        &self.words[start..]
    }

    /// Whether `used` looks like a whole program, of which this only calls some parts.
    fn may_only_try_out(&self, used: &Unit) -> bool {
        let calls_a_main = self.words.windows(3).any(|three| three == [".", "main", "("]);
        reads_input(used.body_of_main()) && !reads_input(&self.words) && !calls_a_main
    }

    fn is_named_as_a_trial(&self) -> bool {
        let is_a_trial = |name: &&str| {
            let spaced: String = name.chars().map(spelled_apart).collect();
            spaced.split(' ').any(|word| TRIAL_WORDS.contains(&word))
        };
        self.outline.top_types.iter().all(is_a_trial) && !self.outline.top_types.is_empty()
    }
}

/// In lower case, with a space wherever a word of a name ends.
fn spelled_apart(letter: char) -> String {
    match letter {
        'A'..='Z' => format!(" {}", letter.to_ascii_lowercase()),
        'a'..='z' => letter.to_string(),
        _ => " ".to_owned(),
    }
}
