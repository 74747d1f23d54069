//! Submissions as people really save and name them.

use crate::course::{Course, Run, one_rule, zipped};
use crate::samples::*;

#[test]
fn any_ordinary_encoding_works_in_any_locale() {
    let course = Course::new(&one_rule("f() -> \"café\""));
    let utf16: Vec<u8> = "\u{feff}def f(): return 'café'".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for source in [
        "\u{feff}def f():\r\n    print('é')\r\n    return 'café'\r\n".as_bytes(),
        b"# coding: latin-1\ndef f(): return 'caf\xe9'",
        &utf16,
    ] {
        Run::of(course.write_bytes("mine/main.py", source).command(&["mine"]).env("LC_ALL", "POSIX")).exits(0);
    }
}

#[test]
fn the_only_source_file_is_used_and_named() {
    let course = Course::new(TALLY);
    for name in ["Main.py", "main (1).py", "homework 3/tally.PY", "random.py"] {
        course.submit(name, &format!("import random\n{}", PYTHON.source));
        for litter in ["__MACOSX/._main.py", ".git/hooks/main.py", "env/pyvenv.cfg", "env/bin/main.py", "notes.txt"] {
            course.write(&format!("mine/p/{litter}"), "raise SystemExit");
        }
        course.grade().exits(0).says(&[&format!("{} was graded", name.rsplit('/').next().unwrap())]);
    }
}

#[test]
fn it_never_chooses_between_two() {
    let course = Course::new(TALLY);
    for [first, second] in
        [["a.py", "b.py"], ["main (1).py", "main (2).py"], ["main.py", "main.rs"], ["v1/main.py", "v2/main.py"]]
    {
        course
            .submit(first, PYTHON.source)
            .write(&format!("mine/p/{second}"), PYTHON.source)
            .grade()
            .exits(2)
            .says(&[first, second]);
    }
}

#[test]
fn helpers_load_afresh_and_may_have_any_name() {
    let course = Course::new(TALLY);
    let main = format!(
        "import concurrent.futures.thread\nfrom queue import SUMS\n{}",
        PYTHON.source.replace("sums = {}", "sums = SUMS")
    );
    course
        .submit("main.py", &main)
        .write("mine/p/queue.py", "from store.inner import SUMS")
        .write("mine/p/store/inner.py", "SUMS = {}");
    course.write("mine/p/json.py", "raise SystemExit").write("mine/p/_grade.py", "raise SystemExit");
    course.expect(&[("Apart", "shared-state")]).grade().says(&["SUMS (store/inner.py:1)"]);
    course.run(&["mine/p/main.py"]).says(&["2 of 3 rules passed"]);
}

#[test]
fn the_entry_file_may_be_named_like_a_standard_module() {
    let source = "from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\nclass Q:\n    n: int";
    Course::new(&format!("file: queue\n{}", one_rule("Q(1).n -> 1"))).submit("queue.py", source).expect(&[]);
}

#[test]
fn a_submission_finds_its_problem() {
    let course = Course::new(TALLY);
    course.write("problems/double-it.yml", &format!("interface: 'def double(n)'\n{}", one_rule("double(2) -> 4")));
    course.submit("main.py", PYTHON.source).write("loose/main.py", PYTHON.source);
    course.write_bytes("work.zip", &zipped(&[("work/main.py", PYTHON.source.as_bytes())]));
    for path in ["mine", "mine/", "mine/p", "mine/p/main.py", "loose", "loose/main.py", "work.zip"] {
        assert_eq!(course.run(&[path, "--format", "json"]).exits(0).result()["problem"], "p", "{path}");
    }
    course
        .write("mine/Double_It/main.py", "def double(n): return n")
        .grade()
        .exits(1)
        .says(&["3 of 3 rules", "0 of 1 rule"]);
    course.run(&["mine", "--problem", "p"]).exits(0);
    course.write("loose/main.py", "x = 1").run(&["loose"]).exits(2).says(&["double-it, p", "--problem"]);
    course.write("empty/notes.txt", "").run(&["empty"]).exits(2);
    course.run(&["nowhere"]).exits(2);
}

#[test]
fn problems_that_a_student_handed_in_are_never_used() {
    let course = Course::new(&one_rule("f() -> 1"));
    course
        .write("submissions/s1/p/main.py", "def f(): return 2")
        .write("submissions/s1/problems/p.yaml", &one_rule("f() -> 2"));
    for path in [".", "p", "p/main.py"] {
        Run::of(course.command(&[path]).current_dir(course.path("submissions/s1"))).exits(1);
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let course = Course::new(TALLY);
    std::fs::File::create(course.submit("main.py", "").path("mine/p/main.py")).unwrap().set_len(1 << 30).unwrap();
    course.grade().exits(2).says(&["too large", "4 MB"]);
}

#[test]
fn loose_answers_to_several_problems_do_not_get_in_each_others_way() {
    let course = Course::new(TALLY);
    course
        .write("problems/q.yaml", &one_rule("f() -> 1"))
        .write("flat/tally.py", PYTHON.source)
        .write("flat/q.py", "def f(): return 1");
    assert_eq!(course.run(&["flat", "--format", "json"]).exits(0).json()["results"].as_array().unwrap().len(), 2);
    for id in ["p", "q"] {
        assert_eq!(course.run(&["flat", "--problem", id, "--format", "json"]).exits(0).result()["problem"], id);
    }
}
