//! Runs the named cases of `tests/conformance/` in every language.

use std::collections::BTreeMap;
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

fn conforms(language: &str, name: &str, case: &Case) {
    let mut samples = fs::read_dir(suite().join(language)).unwrap().map(|entry| entry.unwrap().path());
    let sample =
        samples.find(|path| path.file_stem().unwrap() == name).unwrap_or_else(|| panic!("no {language}/{name}"));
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

#[test]
fn every_language_behaves_alike() {
    let cases: BTreeMap<String, Case> = serde_yaml::from_slice(&fs::read(suite().join("cases.yaml")).unwrap()).unwrap();
    let (cases, languages) = (&cases, languages());
    assert!(languages.len() >= 3 && !cases.is_empty());
    std::thread::scope(|scope| {
        for language in &languages {
            scope.spawn(move || cases.iter().for_each(|(name, case)| conforms(language, name, case)));
        }
    });
}

#[test]
fn every_languages_starter_loads_and_earns_nothing() {
    for language in languages() {
        for problem in fs::read_dir(suite().join("problems")).unwrap() {
            let course = course_for(problem.unwrap().path().file_stem().unwrap().to_str().unwrap(), &language);
            course.run(&["start", "p", "mine"]).exits(0);
            let result = course.json().exits(1).result();
            assert!(result["score"] == 0 && result["fault"].is_null(), "{}", course.grade().text);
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
