//! C and C++. Most cases are in `native_cases.yaml` and `native_luck.yaml`.

use std::collections::BTreeMap;

use crate::course::{Course, Run, failures};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    problem: String,
    checks: Option<String>,
    files: BTreeMap<String, String>,
    #[serde(default)]
    fails: BTreeMap<String, String>,
    #[serde(default)]
    says: Vec<String>,
}

const ECHO: &str = "rules: [{name: R, cases: {c: {stdin: '', stdout: x}}}]";

#[test]
#[ignore = "needs g++ and its sanitisers"]
fn each_case_is_graded_as_it_says() {
    grade_each(include_str!("native_cases.yaml"));
}

#[test]
#[ignore = "needs g++ and its sanitisers"]
fn luck_decides_nothing() {
    grade_each(include_str!("native_luck.yaml"));
}

fn grade_each(cases: &str) {
    let cases: BTreeMap<String, Case> = serde_yaml::from_str(cases).unwrap();
    for (name, mut case) in cases {
        let course = Course::new(&case.problem);
        if let Some(checks) = &case.checks {
            course.write("problems/p/checks.py", checks);
        }
        for (path, source) in &case.files {
            course.write(&format!("mine/{path}"), source);
            let marked = (1..).zip(source.lines()).filter(|(_, line)| line.contains("HERE"));
            case.says.extend(marked.map(|(number, _)| format!("{path}:{number}")));
        }
        let report = course.grade();
        let failed: BTreeMap<String, String> = failures(&course.json().result()).into_iter().collect();
        assert_eq!(failed, case.fails, "{name}:\n{}", report.text);
        report.says(&case.says.iter().map(String::as_str).collect::<Vec<_>>());
        report.omits(&["_grade", ".grade", "Sanitizer", "/usr/", "/tmp"]);
    }
}

#[test]
#[ignore = "needs g++ and its sanitisers"]
fn a_precompiled_header_changes_nothing() {
    let course = Course::new(&format!("languages: [cpp]\n{ECHO}"));
    let grade = |body: &str| {
        course.submit("main.cpp", &format!("#include <iostream>\nint main() {{ {body} }}"));
        Run::of(course.command(&["mine"]).env("GRADE_CACHE", course.path("cache")))
    };
    let precompiled = || {
        let files = walkdir::WalkDir::new(course.path("cache")).into_iter().flatten();
        files.filter(|file| file.path().extension().is_some_and(|extension| extension == "gch")).count()
    };
    grade("std::cout << 'x';").exits(0);
    assert_eq!(precompiled(), 0);
    grade("std::cout << \"x\";").exits(0);
    assert_eq!(precompiled(), 1);
    grade("std::map<int, int> m;").exits(1).says(&["#include <map>"]);
}

#[test]
#[ignore = "needs gcc's sanitisers"]
fn the_compiler_reads_no_problem() {
    let course = Course::new(&format!("languages: [c]\n{ECHO}"));
    course.write("problems/p/notes.txt", "walrus walrus;");
    course.submit("main.c", &format!("#include \"{}\"\n", course.path("problems/p/notes.txt").display()));
    course.grade().exits(1).says(&["Permission denied"]).omits(&["walrus"]);
}

#[test]
fn a_missing_compiler_leaves_the_work_ungraded() {
    let course = Course::new(&format!("languages: [cpp]\n{ECHO}"));
    course.submit("main.cpp", "int main() {}");
    Run::of(course.command(&["mine"]).env("GRADE_GXX", "no-g++")).exits(2).says(&["ungraded", "install g++"]);
}

#[test]
fn what_cannot_be_graded_is_an_error_in_the_problem() {
    let freed = ECHO.replace("R,", "R, memory: freed,");
    let calling = |interface: &str| format!("languages: [c]\ninterface: |\n  {interface}\n{ECHO}");
    for (problem, words) in [
        (freed.clone(), "frees memory by hand"),
        (format!("languages: [c]\nsanitize: false\n{freed}"), "frees memory by hand"),
        (calling("class C:\n      def f(self) -> int"), "`C.f` is no field"),
        (calling("def f() -> list[list[list[int]]]"), "`f` gives a list whose length"),
        (calling("class C:\n      rows: list[list[int]]"), "`C"),
        (calling("def f(d: dict[str, int]) -> int"), "`f` needs a full set of types"),
    ] {
        Course::new(&problem).run(&["check"]).says(&["problem.yaml:", words]);
    }
}

#[test]
fn a_header_alone_is_no_answer_in_c() {
    let course = Course::new(&format!("languages: [c]\n{ECHO}"));
    course.submit("main.h", "int main(void) {}").grade().exits(2).says(&["main.c"]);
}

#[test]
#[ignore = "needs g++ and its sanitisers"]
fn a_late_first_printf_is_no_growth() {
    let rule = format!("  - name: R\n    memory: bounded\n    cases:\n      c: |{}", "\n        f() -> 0".repeat(500));
    let course = Course::new(&format!("languages: [c]\ninterface: 'def f() -> int'\nrules:\n{rule}"));
    let source =
        "#include <stdio.h>\nint f(void) { static int n; if (++n == 250) printf(\"%d\", getchar()); return 0; }";
    course.submit("main.c", source).expect(&[]);
}
