//! The formats for other programs.

use crate::course::{Course, Run};
use crate::samples::*;

fn failing() -> Course {
    let course = Course::new(&python_tally());
    course.submit("main.py", &PYTHON.doing("print('\\0\\n::warning::forged\\n```\\n]]><b>'); raise KeyError('100%')"));
    course.write("problems/p/reference/main.py", &PYTHON.doing("return 7"));
    course
}

/// What a real XML parser finds at `path`.
fn count_in_xml(course: &Course, xml: &str, path: &str) -> String {
    let script = format!("import xml.etree.ElementTree as x; print(len(x.parse('out.xml').findall({path:?})))");
    Run::of(
        std::process::Command::new("python3").args(["-c", &script]).current_dir(course.write("out.xml", xml).path("")),
    )
    .exits(0)
    .out
    .trim()
    .to_owned()
}

#[test]
fn junit_is_well_formed() {
    let course = failing();
    let xml = course.run(&["mine", "--format", "junit"]).exits(1).out.clone();
    assert_eq!([".//testcase", ".//failure"].map(|path| count_in_xml(&course, &xml, path)), ["3", "1"]);
    assert_eq!(count_in_xml(&course, &course.run(&["check", "--format", "junit"]).exits(1).out, ".//failure"), "1");
}

#[test]
fn github_gets_annotations_and_a_summary() {
    let course = failing();
    let run =
        Run::of(course.command(&["mine", "--format", "github"]).env("GITHUB_STEP_SUMMARY", course.path("summary.md")));
    let commands: Vec<&str> = run.exits(1).out.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert!(
        commands[0].starts_with("::error file=mine/p/main.py,line=6,title=p%3A Large::")
            && commands[0].contains("100%25"),
        "{commands:?}"
    );
    assert_eq!(commands[1..], [format!("::stop-commands::{}", commands[2].trim_matches(':')), commands[2].to_owned()]);
    assert!(course.read("summary.md").lines().skip(1).all(|line| line.is_empty() || line.starts_with("    ")));
    course.run(&["check", "--format", "github"]).exits(1).says(&["::error file=problems/p/problem.yaml"]);
}

#[test]
fn gradescope_gets_scores_or_else_none_at_all() {
    let course = failing();
    let results = course.run(&["mine", "--format", "gradescope"]).json();
    assert_eq!(
        (&results["score"], &results["tests"][1]["status"], &results["output_format"]),
        (&2.into(), &"failed".into(), &"text".into())
    );
    let results =
        Run::of(course.command(&["mine", "--format", "gradescope"]).env("GRADE_PYTHON", "no-python")).exits(2).json();
    assert!(results["score"].is_null() && results["tests"].is_null());
    assert_eq!(course.submit("essay.pdf", "").run(&["mine", "--format", "gradescope"]).json()["score"], 0);
}
