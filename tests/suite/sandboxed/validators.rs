//! A rule's `validator`: the default one, a program, and a program that holds a conversation.

use crate::course::Course;

const WRONG: &[(&str, &str)] = &[("R", "wrong-answer")];

fn with(validator: &str, input: &str, answer: &str) -> Course {
    let course =
        Course::new(&format!("limits: {{time_ms: 1000}}\nrules:\n  - {{name: R, data: data, validator: {validator}}}"));
    course
        .write_bytes("problems/p/data/1.in", input.as_bytes())
        .write_bytes("problems/p/data/1.ans", answer.as_bytes());
    course
}

#[test]
fn the_default_validator_means_what_its_format_says() {
    for (flags, answer, right, wrong) in [
        ("", "Yes é 1\n", " yES\x0bé\n\n1", "Yes É 1"),
        ("", "1\n", "1", "1.0"),
        ("case_sensitive", "Yes\n", "Yes", "yes"),
        ("space_change_sensitive", "a b\n", "A B\n", "a b"),
        ("float_absolute_tolerance, 1", "1000 inf\n", "1.001e3 INF", "1002 inf"),
        ("float_relative_tolerance, 1e-2", "1000 0\n", "1009 -0.", "1000 1e-9"),
        ("float_tolerance, 0.1", "(1.0) 0\n", "(1.0) .05", "(1.01) 0"),
    ] {
        let course = with(&format!("{{flags: [{flags}]}}"), "", answer);
        let printing = |text: &str| format!("print(bytes({:?}).decode(), end='')", text.as_bytes());
        course.expect_python(&printing(right), &[]).expect_python(&printing(wrong), WRONG);
    }
    let course = with("{flags: [space_change_sensitive, float_absolute_tolerance, 0.5]}", "", "a\nb\n");
    course.submit("main.py", "print('a\\nb ')").grade().says(&[r#"line 2 must be exact: expected "\n", got " \n""#]);
    course.run(&["show", "p"]).says(&["exact spacing, any case, numbers within 5e-1 absolute"]);
}

#[test]
fn a_wrong_combination_is_a_located_error() {
    for (validator, complaint) in [
        ("{flags: [case_sensitve]}", "did you mean `case_sensitive`"),
        ("{flags: [float_tolerance]}", "must be followed by a number"),
        ("{interactive: true}", "holds no conversation"),
        ("{}, tolerance: 1", "both `validator` and `tolerance`"),
        ("{program: v/none.py}", "was not found"),
        ("{program: data/1.in}", "not a source file"),
        ("{program: v.py}", "shares its folder"),
    ] {
        let course = with(validator, "", "");
        course.write("problems/p/v.py", "").run(&["show", "p"]).exits(2).says(&[complaint, "problem.yaml:3:"]);
    }
    let course = Course::new("rules:\n  - {name: R, validator: {}, cases: {c: {stdout: x}}}");
    course.run(&["show", "p"]).exits(2).says(&["it goes with `data`"]);
}

#[test]
fn a_validator_accepts_rejects_or_leaves_the_rule_ungraded() {
    let course = with("{program: v/check.py, flags: [010]}", "15\n", "3\n");
    course.write(
        "problems/p/v/check.py",
        r#"
        import sys
        assert open(sys.argv[2]).read() == "3\n" and sys.argv[4:] == ["010"]
        n, factor = int(open(sys.argv[1]).read()), int(input())
        message = open(sys.argv[3] + ("score.txt" if factor == 1 else "judgemessage.txt"), "w")
        message.write(f"{factor} does not divide {n}")
        sys.exit(0 if factor == 0 else 43 if n % factor else 42)
        "#,
    );
    course.expect_python("import os\nassert os.listdir() == ['main.py']\nprint(5)", &[]);
    course.expect_python("print(4)", WRONG).grade().says(&["4 does not divide 15"]);
    for (printed, reason) in [("0", "status 0"), ("'x'", "ValueError"), ("1", "score.txt")] {
        course.submit("main.py", &format!("print({printed})")).grade().exits(2).says(&["validator failed", reason]);
    }
}

const GUESSING: &str = r#"
    import sys, time
    secret, pause = map(int, open(sys.argv[1]).read().split())
    def reject(why):
        open(sys.argv[3] + "judgemessage.txt", "w").write(why)
        print("bye", flush=True)
        sys.exit(43)
    print(100, flush=True)
    for _ in range(7):
        line = sys.stdin.readline()
        if not line.strip().isdigit():
            reject("no guess")
        time.sleep(pause / 1000)
        print("=" if int(line) == secret else "<" if secret < int(line) else ">", flush=True)
        if int(line) == secret:
            sys.exit(43 if sys.stdin.read().strip() else 42)
    reject("too many guesses")
"#;
const BISECTING: &str = "low, high = 1, int(input())
while True:
    print(guess := (low + high) // 2)
    reply = input()
    if reply == '=': break
    low, high = (low, guess - 1) if reply == '<' else (guess + 1, high)
";

fn guessing(input: &str) -> Course {
    let course = with("{program: v/talk.py, interactive: true}", input, "");
    course.write("problems/p/v/talk.py", GUESSING);
    course
}

#[test]
fn an_interactive_validator_talks_to_the_program() {
    let course = guessing("37 0\n");
    course.expect_python(BISECTING, &[]).expect_python(&format!("{BISECTING}print('more')"), WRONG);
    course.expect_python("input()", WRONG).grade().says(&["no guess"]);
    course.expect_python("input(); input()", WRONG).grade().says(&["It is waiting for input"]);
    course.expect_python("input(); 1 / 0", &[("R", "error")]);
    course.expect_python("while True: pass", &[("R", "time-limit")]);
}

#[test]
fn a_rejection_outranks_what_the_program_does_next() {
    let course = guessing("37 0\n");
    for next in ["1 / 0", "int(input()); int(input())", "while True: pass"] {
        course.expect_python(&format!("print('x', flush=True)\n{next}"), WRONG).grade().says(&["no guess"]);
    }
}

#[test]
fn an_interactive_validators_time_is_not_the_programs() {
    guessing("25 700\n").expect_python(BISECTING, &[]);
}

#[test]
fn a_validator_that_closes_its_output_ends_the_programs_input() {
    let course = guessing("0 0\n");
    let validator = "import os, sys\nprint(1, 2, flush=True)\nos.close(1)\nos._exit(42 if input() == '3' else 43)";
    course.write("problems/p/v/talk.py", validator);
    course.expect_python("import sys\nprint(sum(map(int, sys.stdin.read().split())))", &[]);
    course.expect_python("import sys\nprint(len(sys.stdin.read()))", WRONG);
}
