//! The build for systems other than Linux: `cargo test --features plain-unix`.

use crate::course::{Course, Run, failures, owned};
use crate::samples::*;

#[test]
fn it_refuses_until_told_that_the_code_is_trusted() {
    let course = Course::new(TALLY);
    course.submit("main.py", PYTHON.source).grade().exits(2).says(&["--no-sandbox"]);
    course.run(&["doctor"]).exits(2).says(&["needs Linux"]);
    course.run(&["mine", "--no-sandbox"]).exits(0);
    Run::of(course.command(&["mine"]).env("GRADE_NO_SANDBOX", "0")).exits(2);
}

#[test]
fn limits_still_apply_in_every_language() {
    let course = Course::new(TALLY);
    for (sample, statement, verdict) in [
        (PYTHON, "return 0", "wrong-answer"),
        (PYTHON, "any(iter(int, 1))", "time-limit"),
        (PYTHON, "bytearray(1 << 30)", "memory-limit"),
        (PYTHON, "print('x' * (2 << 20))", "output-limit"),
        (JAVASCRIPT, "for (;;);", "time-limit"),
        (RUST, "panic!()", "error"),
    ] {
        course.submit(sample.file, &sample.doing(statement));
        let run = Run::of(course.command(&["mine", "--format", "json"]).env("GRADE_NO_SANDBOX", "1"));
        assert_eq!(failures(&run.result()), owned(&[("Large", verdict)]), "{}", run.text);
    }
}

#[test]
fn it_may_ask_for_more_stack_and_copy_files() {
    let asking = "import resource as r; \
        r.setrlimit(r.RLIMIT_STACK, (-1, -1)); __import__('shutil').copy2(__file__, 'copy')";
    Course::new(TALLY).submit("main.py", &PYTHON.doing(asking)).run(&["mine", "--no-sandbox"]).exits(0);
}

#[test]
fn a_prompt_is_heard_after_a_silence() {
    let course = Course::new("rules:\n  - {name: R, interactor: talk, cases: {c: {stdout: '> hi'}}}\n");
    course.write("problems/p/checks.py", "def talk(program, input):\n    program.receive()\n    program.send('hi')");
    course.submit("main.py", "print(input('> '))").run(&["mine", "--no-sandbox"]).exits(0);
}
