//! GitHub shows only so many annotations.

use crate::course::{Course, Run};

#[test]
fn it_says_when_github_will_drop_errors() {
    let rules = |count| (0..count).map(|n| format!("  - {{name: R{n}, cases: {{a: f() -> 1}}}}\n")).collect::<String>();
    let course = Course::new(&format!("rules:\n{}", rules(10)));
    course.submit("main.py", "def f(): return 2").run(&["mine", "--format", "github"]).exits(1).omits(&["::notice"]);
    course.write("problems/p/problem.yaml", &format!("rules:\n{}", rules(12)));
    Run::of(course.command(&["mine", "--format", "github"]).env("GITHUB_STEP_SUMMARY", course.path("summary.md")))
        .says(&["::notice title=More errors::GitHub shows only 10 of these 12 errors", "for 2 more"]);
    assert!(course.read("summary.md").starts_with("GitHub shows only 10"));
}

#[test]
fn check_says_so_of_errors_and_of_warnings() {
    let course = Course::empty();
    for n in 0..11 {
        let problem = "rules: [{name: R, cases: {a: f() -> 1}}]";
        course.write(&format!("problems/no-reference-{n}.yaml"), problem);
        course.write(&format!("problems/p{n}/problem.yaml"), problem);
        course.write(&format!("problems/p{n}/reference/main.py"), "def f(): return 1");
    }
    course
        .run(&["check", "--format", "github"])
        .says(&["::notice title=More errors::", "::notice title=More warnings::"]);
}

#[test]
fn a_mistake_in_a_problem_file_is_shown_at_its_line() {
    let course = Course::new("rules:\n  - name: R\n    hnt: x\n");
    let run = course.run(&["check", "--format", "github"]);
    run.exits(2).says(&["::error file=problems/p/problem.yaml,line=3"]).omits(&["error: error"]);
}
