//! Runs the named cases of `tests/conformance/` in every language.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::course::{Course, PROJECT, Run, failures, one_rule};
use crate::samples::*;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    problem: String,
    #[serde(default)]
    fails: BTreeMap<String, String>,
    #[serde(default)]
    says: Vec<String>,
    /// The languages that it cannot apply to, each with the reason.
    #[serde(default)]
    except: BTreeMap<String, String>,
}

fn suite() -> PathBuf {
    Path::new(PROJECT).join("tests/conformance")
}

/// As the product itself lists them.
fn languages() -> Vec<String> {
    let run = Course::new(&format!("languages: [none]\n{}", one_rule("f() -> 1"))).run(&["check"]);
    let listed = run.text.split_once("choose from: ").unwrap().1.lines().next().unwrap();
    listed.split(", ").map(str::to_owned).collect()
}

fn course_for(problem: &str, language: &str) -> Course {
    let rules = fs::read_to_string(suite().join(format!("problems/{problem}.yaml"))).unwrap();
    Course::new(&format!("languages: [{language}]\n{rules}"))
}

fn sample(language: &str, name: &str) -> Option<PathBuf> {
    let mut samples = fs::read_dir(suite().join(language)).unwrap().map(|entry| entry.unwrap().path());
    samples.find(|path| path.file_stem().unwrap() == name)
}

fn conforms(language: &str, name: &str, case: &Case) {
    let sample = sample(language, name).unwrap_or_else(|| panic!("no {language}/{name}"));
    let (source, file) =
        (fs::read_to_string(&sample).unwrap(), format!("main.{}", sample.extension().unwrap().display()));
    let course = course_for(&case.problem, language);
    let report = course.submit(&file, &source).grade();
    let failed: BTreeMap<String, String> = failures(&course.json().result()).into_iter().collect();
    assert_eq!(failed, case.fails, "{language}/{name}:\n{}", report.text);
    let mut phrases = case.says.clone();
    phrases.extend(source.lines().position(|line| line.contains("HERE")).map(|at| format!("{file}:{}", at + 1)));
    report.says(&phrases.iter().map(String::as_str).collect::<Vec<_>>()).omits(&["_grade", "/tmp"]);
}

fn cases() -> BTreeMap<String, Case> {
    serde_yaml::from_slice(&fs::read(suite().join("cases.yaml")).unwrap()).unwrap()
}

fn behaves_like_the_others(language: &str) {
    let mut cases = cases();
    cases.retain(|_, case| !case.except.contains_key(language));
    assert!(!cases.is_empty());
    for (name, case) in &cases {
        conforms(language, name, case);
    }
    let problems: BTreeSet<&str> = cases.values().map(|case| case.problem.as_str()).collect();
    for problem in problems {
        starter_loads_and_earns_nothing(language, problem);
    }
}

fn starter_loads_and_earns_nothing(language: &str, problem: &str) {
    let course = course_for(problem, language);
    course.run(&["start", "p", "mine"]).exits(0);
    let result = course.json().exits(1).result();
    assert!(result["score"] == 0 && result["fault"].is_null(), "{}", course.grade().text);
}

/// A test named after each language, and `TESTED`, the list of them.
macro_rules! test_each {
    ($($(#[$attribute:meta])* $language:ident,)*) => {
        const TESTED: &[&str] = &[$(stringify!($language)),*];
        $(
            #[test]
            $(#[$attribute])*
            fn $language() {
                behaves_like_the_others(stringify!($language));
            }
        )*
    };
}

test_each! {
    python,
    javascript,
    rust,
    typescript,
    #[ignore = "needs a JDK"]
    java,
    #[ignore = "needs g++ and its sanitisers"]
    cpp,
    #[ignore = "needs gcc's sanitisers"]
    c,
}

#[test]
fn every_language_has_a_test_and_a_sample_or_a_reason_for_each_case() {
    let (cases, languages) = (cases(), languages());
    assert!(languages.len() >= 3);
    for language in &languages {
        assert!(TESTED.contains(&language.as_str()), "add {language} to `test_each!`");
        for (name, case) in &cases {
            let has_reason = case.except.get(language).is_some_and(|reason| !reason.trim().is_empty());
            assert!(sample(language, name).is_some() != has_reason, "{language}/{name} needs a sample or a reason");
        }
    }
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
