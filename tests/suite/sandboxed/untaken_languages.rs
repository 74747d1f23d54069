//! To a problem that does not take their language, TypeScript, Java, C and C++ files are data.

use crate::course::{Course, one_rule, zipped};

const EXTENSIONS: [&str; 6] = ["ts", "java", "c", "h", "cpp", "cc"];
const RIGHT: &str = "def f():\n    return 'text'\n";

fn course() -> Course {
    Course::new(&one_rule("f() -> 'text'"))
}

fn reads(name: &str) -> String {
    format!("def f():\n    return open('{name}').read()\n")
}

#[test]
fn an_answer_reads_them_in_a_folder_or_named_on_its_own() {
    for extension in EXTENSIONS {
        let (course, name) = (course(), format!("main.{extension}"));
        course.submit("main.py", &reads(&name)).write(&format!("mine/p/{name}"), "text").expect(&[]);
        course.run(&["mine/p/main.py"]).exits(0);
    }
}

#[test]
fn they_are_data_even_where_the_problem_takes_both_languages() {
    let course = Course::new(&format!("languages: [python, typescript]\n{}", one_rule("f() -> 'text'")));
    course.submit("main.py", &reads("sample.ts")).write("mine/p/sample.ts", "text").expect(&[]);
}

#[test]
fn the_limits_on_source_do_not_hold_for_them() {
    let course = course();
    course.submit("main.py", "def f():\n    return open('big.ts').read()[-4:]\n");
    course.write("mine/p/big.ts", &"text".repeat(5 << 18)).expect(&[]);
}

#[test]
fn they_hide_no_answer_and_raise_no_doubt() {
    for extension in EXTENSIONS {
        let course = course();
        course.write("problems/q/problem.yaml", &one_rule("g() -> 1"));
        course.write("loose/p.py", RIGHT).write(&format!("loose/other-course/main.{extension}"), "");
        course.write(&format!("loose/p/notes.{extension}"), "");
        course.run(&["loose"]).exits(0).omits(&["not clear"]);
        course.write_bytes("packed/p/work.zip", &zipped(&[("main.py", RIGHT.as_bytes())]));
        course.write(&format!("packed/p/stray.{extension}"), "").run(&["packed"]).exits(0);
    }
}

#[test]
fn an_archive_of_them_stays_packed_within_an_answer() {
    let course = course();
    let source = "import zipfile\ndef f():\n    return zipfile.ZipFile('data/all.zip').read('a.ts').decode()\n";
    course.submit("main.py", source).write_bytes("mine/p/data/all.zip", &zipped(&[("a.ts", b"text")])).expect(&[]);
}

#[test]
fn a_problems_own_folders_and_cases_may_hold_them() {
    for extension in EXTENSIONS {
        let name = format!("main.{extension}");
        let case = format!("{{files: {{{name}: text}}, stdout: text}}");
        let course = Course::new(&format!("rules:\n  - name: R\n    cases:\n      c: {case}\n"));
        let program = format!("print(open('{name}').read() + open('own.{extension}').read())\n");
        course.write("problems/p/reference/main.py", &program);
        for folder in ["reference", "starter", "accepted", "wrong"] {
            course.write(&format!("problems/p/{folder}/own.{extension}"), "");
        }
        course.write(&format!("problems/p/provided/given.{extension}"), "given");
        course.run(&["check"]).exits(0).omits(&["own."]);
        course.write(&format!("mine/p/stray.{extension}"), "").run(&["start", "p", "mine"]).exits(0);
        assert!(course.path("mine/p/main.py").exists() && course.path(&format!("mine/p/own.{extension}")).exists());
    }
}

#[test]
fn one_among_the_students_folders_is_no_student() {
    let course = course();
    course.write("class/s1/p/main.py", RIGHT).write("class/s2/p/main.py", RIGHT).write("class/sample.ts", "");
    course.run(&["class", "class", "--out", "out"]).says(&["no student's", "sample.ts"]);
}

#[test]
fn work_in_only_such_a_language_is_told_what_the_problem_takes() {
    let course = course();
    course.submit("main.ts", "").grade().exits(2).says(&["main.ts is in typescript", "takes main.py"]);
    course.run(&["mine/p/main.ts"]).exits(2).says(&["takes main.py"]);
    course.write("problems/q/problem.yaml", &one_rule("f() -> 'text'")).write("mine/q/main.py", RIGHT);
    course.grade().says(&["takes main.py"]);
}
