//! Programs that an interactor talks to.

use crate::course::Course;

const WRONG: &[(&str, &str)] = &[("R", "wrong-answer")];

const GUESS: &str = r#"
def talk(program, input):
    for _ in range(7):
        said = program.receive()
        if said is None: return "It stopped guessing."
        if int(said) == int(input): return program.send("yes")
        program.send("higher" if int(said) < int(input) else "lower")
    return "It needed more than 7 guesses."
"#;
const GUESSER: &str = r#"
low, high = 1, 100
while True:
    middle = (low + high) // 2
    print(middle)
    answer = input()
    if answer == "yes": break
    low, high = (middle + 1, high) if answer == "higher" else (low, middle - 1)
"#;

/// Answers the second and third questions ahead, and waits for the end.
const GREET: &str = r#"
def talk(program, input):
    if (said := program.receive()) != "Name? ": return f"It asked {said!r}."
    program.send("Ada\n3\n4")
    if not (said := program.receive()).endswith("Hello Ada, 7"): return f"It said {said!r}."
    if program.receive() is not None: return "It went on."
"#;

/// With `keys` added to its one rule.
fn course(checks: &str, keys: &str) -> Course {
    let cases = if keys.contains("cases:") || keys.contains("data:") { "" } else { ", cases: {c: {stdin: '37'}}" };
    let course = Course::new(&format!("rules:\n  - {{name: R, interactor: talk{cases}, {keys}}}\n"));
    course.write("problems/p/checks.py", checks);
    course
}

#[test]
fn a_failure_shows_who_said_what() {
    let course = course(GUESS, "");
    course.expect_python(GUESSER, &[]);
    course.expect_python(&GUESSER.replace("(low + high) // 2", "low"), WRONG);
    course.grade().says(&["secret input:", "│ 37", "yours  │ 7", "grader │ higher", "more than 7"]);
    course.run(&["mine", "--format", "junit"]).says(&["grader │ higher"]);
    let failure = &course.json().result()["rules"][0]["failures"][0];
    assert_eq!(failure["conversation"][1]["grader"], "higher");
    assert_eq!(failure["secret_input"], "37");
}

#[test]
fn a_prompt_is_heard_once_the_program_waits_in_every_language() {
    let course = course(GREET, "");
    let problem = course.read("problems/p/problem.yaml");
    course.write("problems/p/problem.yaml", &format!("languages: [python, javascript, rust]\n{problem}"));
    let python = "import time\nprint('Na', end='', flush=True)\ntime.sleep(0.05)\nname = input('me? ')\n\
        print(f'Hello {name},', int(input('A? ')) + int(input('B? ')))";
    let reopened = "keys = open('/dev/stdin')\nprint('Name? ', end='', flush=True)\n\
        print(f'Hello {next(keys).strip()},', int(next(keys)) + int(next(keys)))";
    let questions = "import { createInterface } from 'node:readline/promises';\n\
        const reader = createInterface({ input: process.stdin, output: process.stdout });\n\
        process.stdout.write('Na');\nawait new Promise((wake) => setTimeout(wake, 50));\n\
        const name = await reader.question('me? ');\n\
        console.log(`Hello ${name},`, +(await reader.question('A? ')) + +(await reader.question('B? ')));\nreader.close();";
    // With enough on its heap for V8 to plan a collection.
    let events = "const lines = [], kept = Array.from({ length: 300000 }, (_, n) => ({ n }));\n\
        process.stdout.write('Na');\nsetTimeout(() => process.stdout.write('me? '), 50);\n\
        const reader = require('readline').createInterface({ input: process.stdin });\nreader.on('line', (line) => {\n\
        if (lines.push(line) < 3) return;\nconsole.log(`Hello ${lines[0]},`, +lines[1] + +lines[2]);\nreader.close(kept);\n});";
    let bytes = "const byte = Buffer.alloc(1);\n\
        const line = () => (require('fs').readSync(0, byte), byte[0] === 10 ? '' : byte.toString() + line());\n\
        process.stdout.write('Name? ');\nconsole.log(`Hello ${line()},`, +line() + +line());";
    let rust = "use std::io::*;\nfn main() {\nprint!(\"Name? \");\nstdout().flush().unwrap();\n\
        let lines: Vec<String> = stdin().lines().take(3).flatten().collect();\n\
        println!(\"Hello {}, {}\", lines[0], lines[1..].iter().flat_map(|n| n.parse::<i32>()).sum::<i32>());\n}";
    for (file, source) in [
        ("main.py", python),
        ("main.py", reopened),
        ("main.mjs", questions),
        ("main.js", events),
        ("main.js", bytes),
        ("main.rs", rust),
    ] {
        course.submit(file, source).expect(&[]);
    }
    for (file, source) in [
        ("main.py", "import sys\nprint('Name? ')\nsys.stdin.readline()"),
        ("main.js", "require('fs').readFileSync(0);"),
        ("main.mjs", &questions.replace("reader.close();", "")),
        ("main.rs", &rust.replace("stdout().flush().unwrap();", "")),
    ] {
        course.submit(file, source).expect(WRONG).grade().says(&["waiting for input", "flush"]);
    }
}

#[test]
fn what_came_first_decides() {
    let course = course(GUESS, "limits: {time_ms: 300, output_kb: 16}");
    course.expect_python("print('1\\n' * 7, flush=True)\nwhile True: pass", WRONG);
    course.expect_python("print('1\\n' * 7, flush=True)\n1 / 0", WRONG).grade().omits(&["ZeroDivision"]);
    course.expect_python("print(1)\ninput()\n1 / 0", &[("R", "error")]);
    course.grade().says(&["ZeroDivisionError", "main.py:3", "grader │ higher", "It stopped guessing."]);
    course.expect_python("print(1)", WRONG).grade().says(&["It stopped guessing."]);
    course
        .expect_python("print(37)\ninput()\ninput('Again? ')", &[("R", "error")])
        .grade()
        .says(&["yours  │ Again?", "no more input"]);
    for endless in ["while True: pass", "import time\nfor _ in range(30000): time.sleep(0.001)"] {
        course.expect_python(&format!("print(1)\ninput()\n{endless}"), &[("R", "time-limit")]);
    }
    course.expect_python("print('x' * 20000)\ninput()", &[("R", "output-limit")]);
}

#[test]
fn the_interactors_faults_are_ungraded() {
    let course = course(GUESS, "");
    course.submit("main.py", "print('hello')\ninput()").grade().exits(2).says(&["ValueError", "yours  │ hello"]);
    for (body, reason) in [("return True", "None or a message"), ("while True: pass", "did not finish")] {
        course.write("problems/p/checks.py", &format!("def talk(program, input):\n    {body}"));
        course.submit("main.py", GUESSER).grade().exits(2).says(&[reason]);
    }
}

#[test]
fn a_hidden_conversation_stays_hidden() {
    let course = course(GUESS, "hidden: true, partial: true, cases: {a: {stdin: '50'}, b: {stdin: '3737373'}}");
    course.expect_python("print(50)\ninput()", WRONG).grade().omits(&["3737373", "higher"]);
    assert_eq!(course.json().result()["score"], 0.5);
    course.submit("main.py", "print('hello')").grade().exits(2).omits(&["hello"]);
}

#[test]
fn a_long_talk_with_a_slow_interactor_is_not_charged() {
    let checks = r#"
import time
def talk(program, input):
    for n in range(2000):
        if program.receive() != "> ": return "No prompt."
        if n == 5: time.sleep(1.1)
        program.send(n)
        if program.receive() != str(n): return "No echo."
    program.send("x" * 2_000_000)
    for _ in range(30000): program.send("unread")
    if len(program.receive()) != 2_000_002: return "Cut short."
"#;
    let course = course(checks, "limits: {time_ms: 1000, output_kb: 4096}");
    course.expect_python("for _ in range(2001): print(input('> '))", &[]);
    course.expect_python("for n in range(2001): print(input('> ') * (n < 500))", WRONG);
    course.grade().says(&["yours  │ 0", "… 1483 more lines", "grader │ 500", "No echo."]);
}

#[test]
fn the_rest_of_a_case_holds_too_and_is_handed_out() {
    let case = "{stdin: '37', args: [n.txt], files: {n.txt: '30'}, before: \"import math\\nmath.tau = 7\", exit: 3, \
        stdout: {from: reference}, writes: {log: 'yes'}}";
    let course = course(GUESS, &format!("cases: {{c: {case}}}"));
    let source = "import math, sys\nprint(int(open(sys.argv[1]).read()) + math.tau)\n\
        with open('log', 'w') as log: log.write(input())\nprint('Bye')\nsys.exit(3)";
    course.write("problems/p/reference/main.py", source).expect_python(source, &[]);
    for (right, wrong) in [("Bye", "Ta"), ("exit(3)", "exit(0)"), ("input()", "input() * 2")] {
        course.expect_python(&source.replace(right, wrong), WRONG);
    }
    course.run(&["export", "handout", "out"]).exits(0);
    assert!(course.read("out/problems/p/checks.py").contains("def talk"));
}

#[test]
fn a_data_folder_needs_no_answers() {
    let course = course(GUESS, "data: data");
    course.write("problems/p/data/1.in", "37").write("problems/p/data/2.in", "50");
    course.expect_python(GUESSER, &[]).expect_python("print(50)\ninput()", WRONG);
}

#[test]
fn prompts_can_be_ignored_in_the_whole_output() {
    let checks = "def talk(program, input):\n    program.receive()\n    program.send('Ada')";
    course(checks, "ignore_prompts: true, cases: {c: {stdout: Ada}}").expect_python("print(input('Name? '))", &[]);
}

#[test]
fn a_misplaced_interactor_is_an_error_at_its_line() {
    for (checks, keys, error) in [
        (GUESS, "cases: {c: 'f() -> 1'}", "only to a whole program"),
        (GUESS, "checker: talk", "both `interactor` and `checker`"),
        ("def walk(program, input): pass", "", "has no `talk`"),
    ] {
        course(checks, keys).submit("main.py", GUESSER).grade().exits(2).says(&[error, "problem.yaml:2"]);
    }
    let generated = Course::new("rules:\n  - {name: R, interactor: talk, generate: {steps: 'f() -> 1'}}\n");
    generated.submit("main.py", GUESSER).grade().exits(2).says(&["only to a whole program"]);
}
