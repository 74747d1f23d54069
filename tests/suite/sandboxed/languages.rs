//! One table of behaviour for every language, and then what is particular to each.

use crate::course::{Course, Run, one_rule};
use crate::samples::*;

/// A behaviour's verdict, whether its line is known in all languages, and a statement for each that does it.
const BEHAVIOURS: [(&str, bool, [&str; 3]); 7] = [
    ("wrong-answer", false, ["return 7", "return 7;", "return 7;"]),
    ("error", true, ["raise KeyError(key)", "throw new Error(key);", "panic!(\"{key}\");"]),
    ("error", true, ["exit(0)", "process.exit(0);", "std::process::exit(0);"]),
    ("error", false, ["return self.add_to(key, 99)", "return this.addTo(key, 99);", "return self.add_to(key, 99);"]),
    ("time-limit", true, ["any(iter(int, 1))", "for (;;);", "while key.len() > 0 {}"]),
    (
        "memory-limit",
        false,
        ["bytearray(1 << 30)", "Buffer.alloc(1 << 30);", "std::hint::black_box(vec![1u8; 1 << 30]);"],
    ),
    (
        "output-limit",
        false,
        ["print('x' * (2 << 20))", "console.log('x'.repeat(2 << 20));", "println!(\"{}\", \"x\".repeat(2 << 20));"],
    ),
];

fn behaves_like_the_others(position: usize, sample: &Sample) {
    let course = Course::new(TALLY);
    course.submit(sample.file, sample.source).expect(&[]);
    for (verdict, has_line, statements) in BEHAVIOURS {
        course.submit(sample.file, &sample.doing(statements[position])).expect(&[("Large", verdict)]);
        if has_line {
            course.grade().says(&[&sample.place()]);
        }
    }
    let noisy =
        ["print('note'); return 7", "console.log('note'); return 7;", "println!(\"note\"); return 7;"][position];
    course.submit(sample.file, &sample.doing(noisy)).grade().says(&["│ note"]);
    course.submit(sample.file, &sample.doing("(]")).expect(NOT_LOADED).grade().says(&[&sample.place()]);
    let misspelt = sample.source.replace("add_to", "add_too").replace("addTo", "addToo");
    let missing = ["Small", "Large", "Apart"].map(|rule| (rule, "error"));
    course.submit(sample.file, &misspelt).expect(&missing).grade().says(&["You wrote `add"]).omits(&["__grade"]);
    let [python, javascript, rust] = [
        ("self.sums = {}", "self.sums = SUMS", "SUMS = {}"),
        ("sums = new Map()", "sums = SUMS", "const SUMS = new Map();"),
        (
            "let sum = self.sums",
            "let mut all = SUMS.lock().unwrap(); let sum = all",
            "static SUMS: std::sync::Mutex<BTreeMap<String, i64>> = std::sync::Mutex::new(BTreeMap::new());",
        ),
    ];
    let (own, shared, declaration) = [python, javascript, rust][position];
    course.submit(sample.file, &format!("{declaration}\n{}", sample.source.replace(own, shared)));
    course.expect(&[("Apart", "shared-state")]).grade().says(&[&format!("SUMS ({}:1)", sample.file)]);
}

#[test]
fn python_behaves_like_the_others() {
    behaves_like_the_others(0, &PYTHON);
}

#[test]
fn javascript_behaves_like_the_others() {
    behaves_like_the_others(1, &JAVASCRIPT);
}

#[test]
fn rust_behaves_like_the_others() {
    behaves_like_the_others(2, &RUST);
}

const SHAPES: &str = r#"
languages: [python, rust, javascript]
interface: |
  class Stack:
      LIMIT: int
      size: int
      def __init__(self, start: int = 0)
      def __len__(self) -> int
      def push(self, text: str) -> None
  def tidy(xs: list[int], flip: bool = False) -> None
  def invert(counts: dict[str, int]) -> dict[int, set[str]]
  def first(xs: list[str]) -> tuple[str, float] | None
  def double(n: int) -> int
rules:
  - name: Objects
    cases:
      c: |
        stack = Stack(start=2)
        stack.push("é\n") -> None
        stack.size -> 3
        len(Stack()) -> 0
        Stack.LIMIT -> 9
        Stack(-1) -> raises(ValueError, "negative")
  - name: Values
    cases:
      c: |
        xs = [3, 1, 2]
        tidy(xs)
        xs -> [1, 2, 3]
        tidy(xs, flip=True)
        xs[0] -> 3
        invert({"a": 1, "b": 1}) -> {1: {"a", "b"}}
        first(["x"]) -> ("x", 0.5)
        first([]) -> None
        double(2 ** 70) -> 2 ** 71
"#;

#[test]
fn the_same_values_reach_every_language() {
    let course = Course::new(SHAPES);
    let javascript = "
        class Stack {
          static LIMIT = 9;
          constructor(start) { if (start < 0) throw new RangeError('negative'); this.size = start; }
          async push(text) { await null; this.size += text.length - 1; }
        }
        const tidy = (xs, flip) => void xs.sort((a, b) => (flip ? b - a : a - b));
        function invert(counts) { const out = {}; for (const key in counts) (out[counts[key]] ??= new Set()).add(key); return out; }
        const first = (xs) => (xs.length ? [xs[0], 0.5] : undefined);
        const double = (n) => n * 2n;
    ";
    let rust = r#"
        use std::collections::{BTreeMap, HashMap, HashSet};
        struct Stack { count: usize }
        #[derive(Debug)] enum Bad { Start(&'static str) }
        impl Stack {
            const LIMIT: u8 = 9;
            fn new(start: i32) -> Result<Self, Bad> { Ok(Stack { count: start.try_into().map_err(|_| Bad::Start("negative"))? }) }
            fn size(&self) -> usize { self.count }
            fn len(&self) -> usize { self.count }
            fn push(&mut self, text: impl Into<String>) { self.count += text.into().chars().count() - 1 }
        }
        fn tidy<T: Ord>(xs: &mut [T], flip: bool) { xs.sort(); if flip { xs.reverse() } }
        fn invert(counts: &HashMap<String, u32>) -> BTreeMap<u32, HashSet<&str>> {
            let mut out = BTreeMap::<_, HashSet<_>>::new();
            for (key, count) in counts.iter().filter(|(_, &count)| count > 0) { out.entry(*count).or_default().insert(key.as_str()); }
            out
        }
        fn first<'a>(xs: &[&'a str]) -> Option<(&'a str, f64)> { Some((xs.first()?, 0.5)) }
        fn double(n: i128) -> i128 { n * 2 }
        fn main() { panic!() }
    "#;
    course.submit("main.js", javascript).expect(&[]);
    course.submit("lib.rs", rust).expect(&[]);
    // What does not fit costs only the rule that calls it.
    course
        .submit("lib.rs", &rust.replace("i128", "i64"))
        .expect(&[("Values", "error")])
        .grade()
        .says(&["`n` has the type `i64`, which cannot hold"]);
    course
        .submit("lib.rs", &rust.replace("(n: i128)", "(n: i128, m: u8)"))
        .expect(&[("Values", "error")])
        .grade()
        .says(&["fn double(n: i64) -> i64"]);
}

#[test]
fn only_the_language_in_use_needs_its_toolchain() {
    let course = Course::new(TALLY);
    let without_others =
        |args: &[&str]| Run::of(course.command(args).env("GRADE_RUSTC", "no-rustc").env("GRADE_NODE", "no-node"));
    course.submit("main.py", PYTHON.source);
    without_others(&["mine"]).exits(0);
    course.submit("main.rs", RUST.source);
    without_others(&["mine"]).exits(2).says(&["ungraded", "install Rust"]);
    Course::new(&one_rule("f() -> 1")).submit("main.js", "").grade().exits(2).says(&["takes main.py"]);
}
