//! A program's arguments, files, exit status and output patterns.

use crate::course::Course;

const WRONG: &[(&str, &str)] = &[("R", "wrong-answer")];
const ERROR: &[(&str, &str)] = &[("R", "error")];

fn case(options: &str, keys: &str) -> Course {
    Course::new(&format!(
        "languages: [python, javascript]\nrules:\n  - {{name: R, {options} cases: {{c: {{{keys}}}}}}}"
    ))
}

#[test]
fn arguments_and_files_reach_the_program_as_typed() {
    let course =
        case("", r#"args: [a b.txt, 010, --eval, ""], files: {a b.txt: 1.10}, writes: {sub/out: "1.10|010|--eval|"}"#);
    let python = "import os, sys\nos.mkdir('sub')\nopen('sub/out', 'w').write('|'.join([open(sys.argv[1]).read(), *sys.argv[2:]]))";
    let javascript = "const fs = require('fs'), [name, ...rest] = process.argv.slice(2);
        fs.mkdirSync('sub'); fs.writeFileSync('sub/out', [fs.readFileSync(name), ...rest].join('|'));";
    course.expect_python(python, &[]).submit("main.js", javascript).expect(&[]);
    course.expect_python(&python.replace("'|'", "','"), WRONG);
    course.grade().says(&["$ python3 main.py 'a b.txt' 010 --eval ''", "a b.txt: │ 1.10", "The file sub/out differs"]);
}

#[test]
fn a_file_that_was_handed_in_is_not_one_that_was_written() {
    let course = case("", "files: {in.txt: theirs}, writes: {out.txt: theirs+own}");
    let copies = "open('out.txt', 'w').write(open('in.txt').read() + open('own.txt').read())";
    for (source, failed) in [(copies, &[][..]), ("open('Out.txt', 'w')", WRONG)] {
        course.submit("main.py", source).write("mine/p/in.txt", "mine").write("mine/p/own.txt", "+own");
        course.write("mine/p/out.txt", "theirs+own").expect(failed);
    }
    course.grade().says(&["should have written the file out.txt", "There is a file called Out.txt"]);
}

#[test]
fn nothing_is_read_through_a_link_or_a_pipe() {
    let course = case("", "writes: {sub/out: x}");
    let secret = course.write("secret/out", "walrus").path("secret");
    for source in [
        format!("os.symlink({secret:?}, 'sub')"),
        format!("os.mkdir('sub'); os.symlink({:?}, 'sub/out')", secret.join("out")),
        "os.mkdir('sub'); os.mkfifo('sub/out')".to_owned(),
        "os.makedirs('sub/out')".to_owned(),
    ] {
        course.submit("main.py", &format!("import os\n{source}"));
        course.run(&["mine", "--no-sandbox"]).exits(1).says(&["should have written"]).omits(&["walrus"]);
    }
}

#[test]
fn the_exit_status_is_always_checked() {
    let course = case("", "exit: nonzero, stderr: {contains: Usage}");
    for source in
        ["exit('Usage: x')", "raise ValueError('Usage')", "import sys\nprint('Usage', file=sys.stderr)\nsys.exit(3)"]
    {
        course.expect_python(source, &[]);
    }
    for source in ["console.error('Usage'); process.exit(2)", "throw new Error('Usage')"] {
        course.submit("main.js", source).expect(&[]);
    }
    course
        .expect_python("print('Usage')\nexit(1)", WRONG)
        .grade()
        .says(&["(stderr) should contain \"Usage\". It is empty."]);
    course.expect_python("import sys\nprint('Usage', file=sys.stderr)", WRONG).grade().says(&["other than 0"]);
    course.expect_python("Usage", ERROR).expect_python("Usage(", &[("R", "not-loaded")]);
    let course = case("", "exit: nonzero, stderr: {lacks: Traceback}");
    course.expect_python("exit('No.')", &[]).expect_python("[][0]", WRONG).grade().says(&["main.py:1"]);
    case("", "exit: 2").expect_python("exit(2)", &[]).expect_python("exit(1)", WRONG).grade().says(&["with status 2"]);
    case("", "stdout: x").expect_python("print('x')\nexit(1)", ERROR);
}

#[test]
fn phrases_come_in_order() {
    let course = case("ignore_case: true,", r#"stdin: x, stdout: {contains: ["Name: ", hello], lacks: error}"#);
    course.expect_python("input('NAME: ')\nprint('Oh, Hello!')", &[]);
    course.expect_python("print('hello name: x')", WRONG).grade().says(&["should contain \"hello\" after \"Name: \""]);
    course.expect_python("print('name: hello ERROR')", WRONG).grade().says(&["should not contain \"error\""]);
    let course = case("ignore_prompts: true,", r"stdin: x, stdout: {matches: '\d+ ms'}");
    course.expect_python("input('? ')\nprint('12 ms ')", &[]).expect_python("print('12 ms later')", WRONG);
}

#[test]
fn steps_run_before_a_program() {
    let problem = "rules:\n  - name: R\n    cases:\n      c:\n        stdout: 4\n        before: |\n          import random\n          STEP";
    let course = Course::new(&problem.replace("STEP", "random.randint = lambda low, high: 4"));
    course.expect_python("from random import randint\nprint(randint(10, 20))", &[]);
    course.expect_python("print(5)", WRONG).grade().says(&["Before your program starts", "random.randint ="]);
    Course::new(&problem.replace("STEP", "random.nothing()")).submit("main.py", "print(4)").grade().exits(2);
}

#[test]
fn the_reference_gives_outputs_also_to_a_handout() {
    let course = case(
        "",
        "args: [x], files: {big: {from: data/big}}, stdout: {from: reference}, writes: {o: {from: reference}}",
    );
    let source = "import sys\nprint(sys.argv[1])\nopen('o', 'wb').write(open('big', 'rb').read()[::-1])";
    course.write_bytes("problems/p/data/big", &[0, 255, 1]).write("problems/p/reference/main.py", source);
    course.expect_python(source, &[]).run(&["export", "handout", "h"]).exits(0);
    course.expect_python(&source.replace("[::-1]", ""), WRONG).run(&["mine", "--problems", "h/problems"]).exits(1);
    course.write("problems/p/reference/main.py", "print(1)").grade().exits(2).says(&["it does not write o"]);
}

#[test]
fn files_go_with_steps_too() {
    let course = case("", "files: {in: '2'}, steps: 'double()', writes: {in: '4'}");
    let source = "n = int(open('in').read())\ndef double(): open('in', 'w').write(str(2 * n))";
    course.expect_python(source, &[]).expect_python("def double(): pass", WRONG);
}

#[test]
fn a_hidden_case_shows_no_argument_or_file() {
    let course = case("hidden: true,", "args: [okapi], files: {walrus: tapir}, writes: {ibex: gnu}");
    course.expect_python("", WRONG).json().omits(&["okapi", "walrus", "tapir", "ibex", "gnu"]);
}

#[test]
fn a_wrong_combination_is_a_located_error() {
    for (options, keys, words) in [
        ("", "args: [x]", "checks nothing"),
        ("", "args: a b, exit: 0", "`[a, b]`"),
        ("", "args: 5, exit: 0", "`[5]`"),
        ("", "args: --name 'Ada L' *.txt, exit: 0", r#"`[--name, "Ada L", "*.txt"]`"#),
        ("", "steps: 'f() -> 1', args: [x]", "either `steps` or `args`"),
        ("", "exit: 256", "not an exit status"),
        ("", "writes: {../x: y}", "not a file inside"),
        ("", "files: {main.py: x}, exit: 0", "own entry file"),
        ("", "files: {x: {from: nowhere}}, exit: 0", "nowhere"),
        ("", "stdout: {matches: '('}", "regular expression is broken"),
        ("", "stdout: {from: reference, lacks: x}", "stands alone"),
        ("", "before: 'x = 1', exit: 0", "Python-only"),
        ("ignore_case: true,", "exit: 0", "does nothing"),
        ("twice: true,", "steps: 'f()', writes: {x: y}", "a second run"),
    ] {
        case(options, keys).run(&["check"]).says(&[words, "problem.yaml:3"]);
    }
}
