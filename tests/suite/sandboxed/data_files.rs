//! A student's own data files, and their files outside the entry file's folder.

use super::class::{GOOD, TWICE, rows};
use crate::course::{Course, one_rule, zipped};

/// Its `f()` gives every file that lies with it.
const LISTING: &str = "import glob\ndef f(): return sorted(glob.glob('**/*.*', recursive=True))\n";

fn expecting(files: &str) -> Course {
    Course::new(&one_rule(&format!("f() -> {files}")))
}

#[test]
fn data_lies_beside_the_sources_however_it_was_handed_in() {
    let course = Course::new(&one_rule("f() -> 'own given'"));
    let main = b"def f(): return open('own.txt').read() + open('given.txt').read()";
    let files = [("main.py", &main[..]), ("own.txt", b"own"), ("given.txt", b" stale")];
    course.write("problems/p/provided/given.txt", "").write_bytes("problems/p/provided/given.txt", b" given");
    for (number, (name, content)) in files.iter().enumerate() {
        course.write_bytes(&format!("class/a/p/{name}"), content);
        course.write_bytes(&format!("class/c_3_{number}_{}", name.replace('.', "-1.")), content);
        course.write_bytes(&format!("class/d_4_assignsubmission_file_{name}"), content);
    }
    course.write_bytes("class/b.zip", &zipped(&files)).write("class/marks.csv", "").write("class/marks.csv.gz", "");
    assert_eq!(rows(&course, &["class", "class"]), ["a", "b", "c", "d"].map(|name| format!("{name} passed 1")));
    for path in ["class/a", "class/a/p/main.py", "class/b.zip"] {
        course.run(&[path]).exits(0);
    }
}

#[test]
fn strays_fail_nothing_and_documents_come_only_if_named() {
    let course = expecting("['cat.png', 'main.py', 'notes.txt']");
    course.submit("main.py", &format!("{LISTING}PICTURES = '*.png'"));
    for name in ["cat.png", "notes.txt", "report.pdf", "main.pyc", "film.bin"] {
        course.write(&format!("mine/p/{name}"), "");
    }
    std::fs::File::create(course.path("mine/p/film.bin")).unwrap().set_len(1 << 32).unwrap();
    course.grade().exits(0).says(&["64 MB", "left out: p/film.bin"]);

    let names: Vec<String> = (0..20_001).map(|n| format!("logs/{n}.txt")).collect();
    let mut files: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    files.extend([("main.py", &b"def twice(n): return n * int(open('z.txt').read())"[..]), ("z.txt", b"2")]);
    Course::new(TWICE).write_bytes("many.zip", &zipped(&files)).run(&["many.zip"]).exits(0).says(&["left out"]);
}

#[test]
fn a_file_on_its_own_brings_only_the_data_that_it_names() {
    let course = expecting("['data/words.txt', 'main.py']");
    let names = "NAMES = ['data', 'words.txt', 'problems/p/problem.yaml', 'link.txt', '../outside.txt']";
    course.write("main.py", &format!("{LISTING}{names}")).write("data/words.txt", "").write("data/other.txt", "");
    std::os::unix::fs::symlink("problems/p/problem.yaml", course.path("link.txt")).unwrap();
    course.write("diary.txt", "").run(&["main.py", "--problems", "problems"]).exits(0);
}

#[test]
fn data_never_brings_in_a_problems_files() {
    let course = expecting("['main.py']");
    course
        .write("problems/p/main.py", &format!("{LISTING}NAMES = ['problem.yaml', 'data/1.ans']"))
        .write("problems/p/data/1.ans", "");
    for path in ["problems/p", "problems/p/main.py"] {
        course.run(&[path, "--problems", "problems"]).exits(0);
    }
    course.write("main.py", LISTING).write("out/results.json", "").write("out/.grade-files", "");
    std::os::unix::fs::symlink("problems/p/data/1.ans", course.path("link.txt")).unwrap();
    course.run(&[".", "--problems", "problems"]).exits(0);
}

#[test]
fn data_is_no_answer() {
    let course = Course::new(TWICE);
    course.write("problems/q.yaml", &one_rule("f() -> 1"));
    course.write_bytes("class/s1/main.py", GOOD).write("class/s1/q/notes.txt", "").write("class/s1/q.txt", "");
    course.write_bytes("class/s2/p/answer.txt", GOOD);
    assert_eq!(rows(&course, &["class", "class"]), ["s1 passed 10", "s2 missing 0"]);
    course.run(&["start", "p", "class/s2"]).exits(0);
}

#[test]
fn a_students_settings_do_not_steer_the_tests() {
    let course = Course::new("rules: [{name: R, pytest: test_it.py}]");
    course.write("problems/p/test_it.py", "import main\ndef test_a(): pass\ndef test_b(): assert main.twice(2) == 4");
    course.submit("main.py", "def twice(n): return 0").write("mine/p/pytest.ini", "[pytest]\naddopts = -k test_a");
    course.write("mine/p/pyproject.toml", "not toml").expect(&[("R", "wrong-answer")]);
}

#[test]
fn files_outside_the_entrys_folder_keep_their_places() {
    let course = Course::new(&format!("languages: [javascript]\n{TWICE}"));
    course.write("problems/q.yaml", &format!("languages: [javascript]\n{}", TWICE.replace("twice", "thrice")));
    let main = "const { times } = require('../lib/util.js');\nconst twice = (n) => times(n);";
    let util = "const by = Number(require('fs').readFileSync('../by.txt', 'utf8'));\nexports.times = (n) => n * by;";
    for folder in ["class/a", "class/b/p"] {
        course.write(&format!("{folder}/src/answer.js"), main).write(&format!("{folder}/lib/util.js"), util);
        course.write(&format!("{folder}/by.txt"), "2");
    }
    std::fs::rename(course.path("class/b/p/src/answer.js"), course.path("class/b/p/src/main.js")).unwrap();
    course.write("class/a/old/draft.js", "");
    assert_eq!(rows(&course, &["class", "class"]), ["a passed 10", "b passed 10"]);
    assert!(
        course.read("out/results.json").contains("../lib/util.js")
            && !course.read("out/results.json").contains("draft")
    );
    course.run(&["class/a"]).exits(0);
}

#[test]
fn a_folder_keeps_its_name_and_sees_no_other_problems() {
    let course = expecting("['mine/p/calc/main.py', 'mine/p/notes.txt']");
    course.write("problems/q.yaml", TWICE).write_bytes("mine/q/main.py", GOOD).write("mine/q/notes.txt", "");
    let main = "import glob\ndef f(): return sorted(glob.glob('mine/**/*.*', root_dir='../../..', recursive=True))";
    course.write("mine/p/calc/main.py", main).write("mine/p/notes.txt", "").grade().exits(0);
}
