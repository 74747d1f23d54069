//! A small problem, and a right answer to it in each language.
#![cfg_attr(feature = "plain-unix", allow(dead_code))]

/// Only the rule `Large` adds 99.
pub const TALLY: &str = r#"
languages: [python, rust, javascript]
limits: {time_ms: 400}
interface: |
  class Tally:
      def add_to(self, key: str, amount: int) -> int
setup: tally = Tally()
examples: [two keys]
rules:
  - name: Small
    cases:
      two keys: |
        tally.add_to("a", 1) -> 1
        tally.add_to("b", 2) -> 2
        tally.add_to("a", 3) -> 4
      again: tally.add_to("a", 5) -> 5
  - name: Large
    points: 2
    hint: Large amounts count too.
    cases:
      ninety-nine: |
        tally.add_to("a", 1) -> 1
        tally.add_to("a", 99) -> 100
  - name: Apart
    twice: true
    cases:
      one: tally.add_to("a", 1) -> 1
"#;

pub const NOT_LOADED: &[(&str, &str)] = &[("Small", "not-loaded"), ("Large", "not-loaded"), ("Apart", "not-loaded")];

pub struct Sample {
    pub file: &'static str,
    pub source: &'static str,
    /// The line on which [`Sample::doing`] acts.
    pub line: usize,
}

pub const PYTHON: Sample = Sample {
    file: "main.py",
    line: 6,
    source: "\
class Tally:
    def __init__(self):
        self.sums = {}

    def add_to(self, key, amount):
        if amount == 99: pass
        self.sums[key] = self.sums.get(key, 0) + amount
        return self.sums[key]
",
};

pub const JAVASCRIPT: Sample = Sample {
    file: "main.js",
    line: 4,
    source: "\
class Tally {
  sums = new Map();
  addTo(key, amount) {
    if (amount === 99) { /* pass */ }
    this.sums.set(key, (this.sums.get(key) ?? 0) + amount);
    return this.sums.get(key);
  }
}
",
};

pub const RUST: Sample = Sample {
    file: "main.rs",
    line: 6,
    source: "\
use std::collections::BTreeMap;
pub struct Tally { sums: BTreeMap<String, i64> }
impl Tally {
    pub fn new() -> Self { Self { sums: BTreeMap::new() } }
    pub fn add_to(&mut self, key: &str, amount: i64) -> i64 {
        if amount == 99 { /* pass */ }
        let sum = self.sums.entry(key.to_string()).or_default();
        *sum += amount;
        *sum
    }
}
",
};

impl Sample {
    /// The right answer, but for one statement that only `Large` reaches.
    pub fn doing(&self, statement: &str) -> String {
        self.source.replace("/* pass */", "pass").replace("pass", statement)
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}

pub fn python_tally() -> String {
    TALLY.replace(", rust, javascript", "")
}
