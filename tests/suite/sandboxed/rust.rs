//! What is particular to Rust.

use crate::course::{Course, failures, one_rule};
use crate::samples::*;

/// A problem in which each of `rules` is a name and the steps of its one case.
pub fn problem(interface: &str, rules: &[(&str, &str)]) -> Course {
    let indented = |text: &str, by: usize| textwrap::indent(textwrap::dedent(text).trim(), &" ".repeat(by));
    let mut yaml = format!("languages: [rust]\ninterface: |\n{}\nrules:\n", indented(interface, 2));
    for (name, steps) in rules {
        yaml += &format!("  - name: {name}\n    cases:\n      c: |\n{}\n", indented(&steps.replace("; ", "\n"), 8));
    }
    Course::new(&yaml)
}

fn program(keys: &str, stdin: &str, stdout: &str) -> Course {
    let case = format!("{{stdin: {stdin:?}, stdout: {stdout:?}}}");
    Course::new(&format!("languages: [rust]\nrules:\n  - name: R\n    {keys}\n    cases:\n      c: {case}\n"))
}

/// Makes `files` the submission.
fn submit<'a>(course: &'a Course, files: &[(&str, &str)]) -> &'a Course {
    course.submit(files[0].0, files[0].1);
    for (path, text) in &files[1..] {
        course.write(&format!("mine/p/{path}"), text);
    }
    course
}

#[test]
fn rust_takes_modules_and_checks_overflow() {
    let course = Course::new(TALLY);
    course
        .submit("main.rs", "mod tally;\nuse crate::tally::Tally;")
        .write("mine/p/tally.rs", &RUST.doing("return i64::MAX - 1 + amount;"));
    course.expect(&[("Large", "error")]).grade().says(&["overflow", "tally.rs:6"]);
    course.run(&["mine/p/main.rs"]).says(&["2 of 3"]);
}

#[test]
fn rust_takes_the_layouts_and_signatures_that_students_write() {
    let course = Course::new(TALLY);
    course.submit("src/lib.rs", RUST.source).write("mine/p/src/main.rs", "fn main() {}").expect(&[]);
    course
        .submit("main.rs", "mod tally;\nmod demo { pub fn main() {} }\npub(crate) fn main() { demo::main() }")
        .write("mine/p/tally.rs", RUST.source)
        .expect(&[]);
    course.write("mine/p/tally.rs", &RUST.source.replace("pub fn new", "fn new")).grade().says(&["needs `pub`"]);
    let keeping = RUST
        .source
        .replace("<String", "<&'static str")
        .replace("key: &str", "key: &'static str")
        .replace(".to_string()", "");
    course.submit("main.rs", &keeping).expect(&[]);

    let interface = "languages: [rust]\ninterface: |\n  class P:\n      def same(self, other: P) -> bool\n      def plus(self, other: P) -> P\n";
    let source = "#[derive(Clone, Default)] struct P; impl P { fn same(&self, _: &P) -> bool { true } fn plus(&self, other: P) -> P { other } }";
    Course::new(&format!("{interface}{}", one_rule("p = P()\np.plus(p).same(p) -> True\np.same(p) -> True")))
        .submit("main.rs", source)
        .expect(&[]);
}

#[test]
fn rust_runs_a_binary_that_uses_its_library() {
    let library = "pub mod sums { pub fn twice(n: i64) -> i64 { 2 * n } } pub use sums::twice;";
    let manifest = "[package]\nname = \"my-crate\"\nversion = \"1.2.3\"\nedition = \"2018\"\n";
    let course = program("points: 1", "", "4");
    let main = r#"fn main() { assert_eq!(env!("CARGO_PKG_VERSION"), "1.2.3"); println!("{}", my_crate::twice(2)) }"#;
    submit(&course, &[("src/main.rs", main), ("src/lib.rs", library), ("Cargo.toml", manifest)]).expect(&[]);
    let main = r#"use lab::{sums::twice}; fn main() { println!("{}", twice(2)) }"#;
    for binary in ["src/main.rs", "src/bin/main.rs", "src/bin/solve.rs", "src/bin/solve/main.rs"] {
        submit(&course, &[(binary, main), ("src/lib.rs", library)]).expect(&[]);
    }
    let (wrong, broken) = (library.replace("2 * n", "[0][n as usize]"), library.replace("2 * n", "true"));
    submit(&course, &[("src/main.rs", main), ("src/lib.rs", &wrong)]).grade().says(&["out of bounds", "lib.rs:1"]);
    submit(&course, &[("src/main.rs", main), ("src/lib.rs", &broken)]).grade().says(&["mismatched types", "lib.rs:1"]);

    let course = problem("def twice(n: int) -> int\ndef one() -> int", &[("R", "twice(one()) -> 2")]);
    let (twice, one) = ("pub fn twice(n: i64) -> i64 { 2 * n }", "pub fn one() -> u8 { 1 }");
    let modules = [
        ("src/lib.rs", "mod deep;"),
        ("src/deep/mod.rs", "pub mod er;"),
        ("src/deep/er.rs", &format!("{twice} {one}")),
    ];
    submit(&course, &modules).write("mine/p/src/main.rs", "fn main() {}").expect(&[]);
    let library = "mod inner; pub use inner::*;";
    submit(&course, &[("src/main.rs", one), ("src/lib.rs", library), ("src/inner.rs", twice)]).expect(&[]);
    let optional = format!("{twice} #[cfg(feature = \"b\")] {one}");
    for (default, failed) in [("[]", &[("R", "error")][..]), ("['a']", &[])] {
        let manifest = format!("[features]\ndefault = {default}\na = ['b']\nb = []");
        submit(&course, &[("src/lib.rs", &optional), ("Cargo.toml", &manifest)]).expect(failed);
    }
}

#[test]
fn rust_takes_what_a_crate_may_start_with_and_bring() {
    let course = problem("def f() -> str", &[("R", r#"f() -> "hi""#)]);
    let f = r#"pub fn f() -> &'static str { "hi" }"#;
    for start in [
        "#!/usr/bin/env rust-script\n//! Notes.\n#![forbid(unsafe_code)]\n#![deny(warnings, missing_docs)]",
        "#![no_std]\nextern crate alloc; struct Vec; struct String; enum Option {} type Result = (); mod h {}",
        "/* fn f() /* { */ */ #[cfg(test)] mod tests { fn f(_: u8) {} use rand::Rng; } const BRACE: char = '{';",
    ] {
        course.submit("lib.rs", &format!("{start}\n{f}")).expect(&[]);
    }
    course.submit("lib.rs", "").expect(&[("R", "error")]);
    let including = r#"pub fn f() -> String { [include_str!("h.txt"), include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/i.txt"))].concat() }"#;
    let reading = r#"pub fn f() -> String { ["src/h.txt", "data/i.txt"].map(|it| std::fs::read_to_string(it).unwrap()).concat() }"#;
    submit(&course, &[("src/lib.rs", reading), ("src/h.txt", "h"), ("data/i.txt", "i")]).expect(&[]);
    let manifest = "[package]\nname = \"a\"\nedition = \"2015\"";
    submit(&course, &[("src/lib.rs", including), ("src/h.txt", "h"), ("data/i.txt", "i"), ("Cargo.toml", manifest)])
        .expect(&[]);
}

#[test]
fn rust_weighs_through_the_students_own_allocator() {
    let source = "
        use std::{alloc::*, sync::atomic::{AtomicBool, Ordering::Relaxed}};
        struct Mine(AtomicBool);
        unsafe impl GlobalAlloc for Mine {
            unsafe fn alloc(&self, layout: Layout) -> *mut u8 { self.0.store(true, Relaxed); unsafe { System.alloc(layout) } }
            unsafe fn dealloc(&self, at: *mut u8, layout: Layout) { unsafe { System.dealloc(at, layout) } }
        }
        #[global_allocator]
        static MINE: Mine = Mine(AtomicBool::new(false));
        struct Last<'a>(&'a str);
        impl<'a> Last<'a> { fn new() -> Self { Last(\"\") } fn see(&mut self, x: &'a str) -> bool { self.0 = x; /* leak */ MINE.0.load(Relaxed) } }
    ";
    let steps = format!("last = Last(){}", r#"; last.see("a fairly long text") -> True"#.repeat(2000));
    let course = problem("class Last:\n    def see(self, x: str) -> bool", &[("R\n    memory: bounded", &steps)]);
    course.submit("main.rs", source).expect(&[]);
    let leaking = source.replace("/* leak */", "x.repeat(9).leak();");
    course.submit("main.rs", &leaking).grade().exits(1).says(&["memory"]);
}

#[test]
fn rust_says_that_an_outside_crate_is_not_allowed() {
    let course = problem("def f() -> int", &[("R", "f() -> 1")]);
    for (outside, name) in [
        ("use rand::Rng;", "rand"),
        ("use rand::{prelude::*, Rng};", "rand"),
        ("extern crate serde;", "serde"),
        ("extern crate libc;", "libc"),
        ("fn g() -> u8 { rand::random() }", "rand"),
    ] {
        let told = format!("Only the standard library is allowed, and `{name}` is not part of it");
        course
            .submit("main.rs", &format!("{outside}\nfn f() -> u8 {{ 1 }}"))
            .grade()
            .says(&[&told, "main.rs:1"])
            .omits(&["no_main", "cargo add"]);
    }
    for own in ["fn f() -> u8 { io::stdin(); 1 }", "use helper::f;", "use std::colections::HashMap;"] {
        submit(&course, &[("main.rs", own), ("helper.rs", "")])
            .grade()
            .says(&["does not compile"])
            .omits(&["is allowed"]);
    }
}

#[test]
fn rust_tells_an_accident_from_an_error_that_was_meant() {
    const ANY: &str = "any";
    // What raises, and the error that it passes for.
    let raisers = [
        (r#"panic!("index out of bounds")"#, ANY),
        ("\tlet _ = \"漢e\u{301}\"; std::assert!(n > 0)", ANY),
        ("assert_eq!(n, 1)", ANY),
        ("unreachable!()", ANY),
        (r#"xs.first().expect("empty")"#, ANY),
        ("require!(n > 0)", ANY),
        ("refuse()", ANY),
        ("let _ = std::panic::catch_unwind(|| xs[0]); panic!()", ANY),
        ("xs[0]", "IndexError"),
        ("assert!(xs[0] > 0)", "IndexError"),
        ("&xs[1..]", "IndexError"),
        (r#"&"a"[2..]"#, "IndexError"),
        ("xs.remove(0)", "IndexError"),
        ("xs.swap(0, 1)", "IndexError"),
        ("VecDeque::<u8>::new()[0]", "IndexError"),
        ("head!(xs)", "IndexError"),
        ("HashMap::<i64, u8>::new()[&n]", "KeyError"),
        ("BTreeMap::<i64, u8>::new()[&n]", "KeyError"),
        ("1 / n", "ZeroDivisionError"),
        ("1 % n", "ZeroDivisionError"),
        ("xs.len() - 1", "OverflowError"),
        ("(n + 10).pow(99)", "OverflowError"),
        (r#""x".parse::<i64>().unwrap()"#, "ValueError"),
        ("xs.first().unwrap()", ""),
        (r#"Err::<u8, _>("out of range").unwrap()"#, ""),
        ("let cell = std::cell::RefCell::new(0); let _held = cell.borrow(); cell.borrow_mut()", ""),
        ("xs.chunks(0)", ""),
        ("todo!()", ""),
        (r#"unimplemented!("later")"#, ""),
    ];
    let mut source = r#"pub fn first() { panic!() } use std::collections::*;
        macro_rules! require { ($it:expr) => { if !$it { panic!("no") } } }
        macro_rules! head { ($it:expr) => { $it[0] } }
        #[track_caller] fn refuse() { panic!("no") }
        pub fn f(which: usize, n: i64, mut xs: Vec<u8>) { match which {"#
        .to_owned();
    let (mut rules, mut failed) = (vec![("First".to_owned(), "first() -> raises(ValueError)".to_owned())], Vec::new());
    for (at, (raiser, passes_for)) in raisers.into_iter().enumerate() {
        source += &format!("\n{at} => {{ {raiser}; }}");
        for error in ["Exception", "ValueError", if passes_for.ends_with("Error") { passes_for } else { "IndexError" }]
        {
            let name = format!("{error} {at}");
            if rules.iter().all(|(other, _)| *other != name) {
                rules.push((name.clone(), format!("f({at}, 0, []) -> raises({error})")));
                if passes_for != ANY && passes_for != error {
                    failed.push(name);
                }
            }
        }
    }
    let rules: Vec<(&str, &str)> = rules.iter().map(|(name, steps)| (name.as_str(), steps.as_str())).collect();
    let course = problem("def first() -> None\ndef f(which: int, n: int, xs: list[int]) -> None", &rules);
    let result = course.submit("lib.rs", &format!("{source} _ => {{}} }} }}")).json().result();
    assert_eq!(failures(&result).into_iter().map(|(name, _)| name).collect::<Vec<_>>(), failed);
}

#[test]
fn a_panic_in_the_students_own_index_was_meant() {
    let interface = "class Row:\n    def __getitem__(self, at: int) -> int\n    def twice(self, at: int) -> int";
    let source = r#"#[derive(Default)] struct Row([i32; 2]);
        impl Row { fn twice(&self, at: usize) -> i32 { 2 * self[at] } }
        impl std::ops::Index<usize> for Row {
            type Output = i32;
            fn index(&self, at: usize) -> &i32 {
                assert!(at < 5, "no such place");
                &self.0[at]
            }
        }"#;
    let rules = [
        ("By A Step", "Row()[5] -> raises(ValueError)"),
        ("By A Method", "Row().twice(5) -> raises(ValueError)"),
        ("By Accident", "Row()[3] -> raises(ValueError)"),
    ];
    let course = problem(interface, &rules);
    course.submit("lib.rs", source).expect(&[("By Accident", "wrong-answer")]).grade().says(&["lib.rs:7"]);
}

#[test]
fn rust_hash_order_comes_from_the_seed() {
    let order = r#"format!("{:?}", (0..40).collect::<std::collections::HashSet<u8>>())"#;
    let orders = |course: &Course, flags: &[&str]| {
        let text = course.run(&[&["mine", "--format", "json"], flags].concat()).text;
        let found = text.split("ORDER").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0.to_owned()));
        found.filter(|order| order.contains("39")).collect::<std::collections::BTreeSet<String>>()
    };
    // The first two rules leave their process fit to use again.
    let rules = [("A", "f(0) -> None"), ("B", "f(0); f(0) -> None"), ("C", "f(1) -> None"), ("D", "f(1) -> None")];
    let course = problem("def f(fails: int) -> None", &rules);
    course.submit(
        "lib.rs",
        &format!(r#"fn f(fails: u8) {{ let order = {order}; assert!(fails == 0, "ORDER{{order}}") }}"#),
    );
    let usual = orders(&course, &[]);
    assert_eq!(usual.len(), 1);
    assert_eq!(orders(&course, &["--new-processes"]), usual);
    assert_eq!(orders(&course, &["--rule", "D"]), usual);
    assert_ne!(orders(&course, &["--seed", "5"]), usual);

    let course = program("points: 1", "", "");
    let both = format!(
        r#"println!("ORDER{{}}", {order}); std::thread::spawn(|| panic!("ORDER{{}}", {order})).join().unwrap()"#
    );
    let usual = orders(course.submit("main.rs", &format!("fn main() {{ {both} }}")), &[]);
    assert_eq!(usual.len(), 2);
    assert_eq!(orders(&course, &[]), usual);
}

#[test]
fn rust_leaves_nothing_to_the_next_case() {
    let course = Course::new(
        r#"
        languages: [rust]
        limits: {memory_mb: 64}
        interface: |
          class Noisy: ...
          def hoard() -> None
          def quiet() -> None
        rules:
          - name: R
            cases:
              a: hoard() -> None
              b: hoard() -> None
              c: |
                noisy = Noisy()
                quiet() -> None
              d: quiet() -> prints("")
        "#,
    );
    let source = r#"
        struct Noisy;
        impl Drop for Noisy { fn drop(&mut self) { print!("gone") } }
        fn quiet() {}
        fn hoard() { Vec::<u8>::with_capacity(50 << 20).leak(); }
    "#;
    course.submit("lib.rs", source).expect(&[]);
}

#[test]
fn rust_prompts_are_ignored_whether_or_not_they_are_flushed() {
    let source = r#"
        use std::io::{self, Write};
        fn main() {
            let (mut name, mut age) = (String::new(), String::new());
            print!("Name: ");
            io::stdin().read_line(&mut name).unwrap();
            println!("Hi {}", name.trim());
            print!("Age: ");
            io::stdout().flush().unwrap();
            io::stdin().read_line(&mut age).unwrap();
            print!("{}", age.len());
        }
    "#;
    let input = format!("Al\n{}\n", "9".repeat(2999));
    program("ignore_prompts: true", &input, "Hi Al\n3000").submit("main.rs", source).expect(&[]);
    program("points: 1", &input, "Hi Al\n3000").submit("main.rs", source).expect(&[("R", "wrong-answer")]);
    let reading_aside = r#"fn main() {
        let _held = std::io::stdout().lock();
        println!("{}", std::thread::spawn(|| std::io::stdin().lines().count()).join().unwrap());
    }"#;
    program("ignore_prompts: true", &input, "2").submit("main.rs", reading_aside).expect(&[]);
}

#[test]
fn rusts_starter_compiles_whatever_the_interface_calls_things() {
    let interface = r#"
        class Vec:
            LIMIT: int
            def __init__(self, crate: int, box: list[str])
            def new(self) -> str | None
            def __len__(self) -> int
            def len(self) -> int
            def __str__(self) -> str
            @property
            def where(self) -> tuple[int]
        class Option:
            @staticmethod
            def struct(Some: dict[float, set[float]]) -> Vec
        def main(true: bool, super: Option) -> None:
            """Two
            lines."""
        PI: float
    "#;
    let course =
        problem(interface, &[("R", "Vec(1, []) -> raises(ValueError)"), ("S", "Option.struct({}).where -> (1,)")]);
    course.run(&["start", "p", "mine"]).exits(0);
    course.expect(&[("R", "error"), ("S", "error")]).grade().says(&["not yet implemented"]);
}

#[test]
fn overflow_wraps_where_a_problem_turns_the_checks_off() {
    let problem = format!("languages: [rust]\ninterface: 'def f(n: int) -> int'\n{}", one_rule("f(255) -> 0"));
    let source = "pub fn f(n: u8) -> u8 { n + 1 }";
    Course::new(&problem).submit("main.rs", source).grade().exits(1).says(&["overflow"]);
    let contest = Course::new(&format!("sanitize: false\n{problem}"));
    contest.submit("main.rs", source).expect(&[]).run(&["export", "handout", "out"]).exits(0);
    assert!(contest.read("out/problems/p/problem.yaml").contains("sanitize: false"));
}
