//! Whole programs, from standard input to standard output.

use crate::course::Course;

const SUM: &str = "languages: [python, rust, javascript]\nlimits: {output_kb: 60000, time_ms: 60000}\nrules:\n  - name: D\n    data: data\n";
/// It prints through a buffer of its own.
const OWN_STDOUT: &str = "\
import sys
class Out(list):
    write = list.append
    def flush(self):
        sys.__stdout__.write(''.join(self))
        self.clear()
sys.stdout = Out()
input()
print('1.10 x')";

#[test]
fn a_data_folder_works_in_every_language() {
    let course = Course::new(SUM);
    for (name, content) in
        [("1.in", "\u{feff}1 2\r\n"), ("1.ans", "3 \r\n\r\n"), ("deep/2.in", "5 5"), ("deep/2.ans", "10")]
    {
        course.write(&format!("problems/p/data/{name}"), content);
    }
    for (file, source) in [
        (
            "main.py",
            "import threading\nif __name__ == '__main__':\n    threading.Timer(0.01, lambda: print(sum(map(int, input().split(' '))))).start()\n    exit()",
        ),
        (
            "main.js",
            "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ');\nif (require.main === module) console.log(+a + +b);",
        ),
        (
            "main.mjs",
            "import { createInterface } from 'node:readline';\nfor await (const line of createInterface({ input: process.stdin })) console.log(eval(line.replace(' ', '+')));",
        ),
        (
            "main.rs",
            "fn main() -> std::io::Result<()> {\n    let text = std::io::read_to_string(std::io::stdin())?;\n    Ok(println!(\"{}\", text.split_whitespace().flat_map(str::parse::<i32>).sum::<i32>()))\n}",
        ),
    ] {
        course.submit(file, source).expect(&[]);
    }
    course.expect_python("print(3)", &[("D", "wrong-answer")]).grade().says(&["deep/2", "│ 5 5", "- 10", "+ 3"]);
    course.expect_python("print(", &[("D", "not-loaded")]);
    course.submit("main.rs", "fn mian() {}").expect(&[("D", "error")]).grade().says(&["fn main()"]);
    course.write("problems/p/data/3.in", "").grade().exits(2).says(&["3.ans"]);
}

#[test]
fn output_is_compared_as_the_rule_says() {
    for (keys, source, verdict) in [
        ("", "print('1.10 x  ')", "passed"),
        ("", "print('1.1 x')", "wrong-answer"),
        ("", "print(' 1.10 x')", "wrong-answer"),
        ("", "print('1.10 x\\nmore')", "wrong-answer"),
        ("", "print('1.10 x'); exit(3)", "error"),
        ("", "print('1.10 x'); __import__('os').abort()", "error"),
        ("", "input('n? '); print('1.10 x')", "wrong-answer"),
        ("ignore_prompts: true", "assert input('n? ') == '010'; print('1.10 x')", "passed"),
        ("ignore_prompts: true", OWN_STDOUT, "passed"),
        ("compare: tokens", "print('\\n 1.10\\v\\nx')", "passed"),
        ("compare: tokens", "print('1.10 X')", "wrong-answer"),
        ("tolerance: 0.01", "print('1.11e0 x')", "passed"),
        ("tolerance: 0.01", "print('1.12 x')", "wrong-answer"),
        ("tolerance: 0.01", "print('nan x')", "wrong-answer"),
        ("checker: same_length", "print('abcdef')", "passed"),
        ("checker: same_length", "print('abc')", "wrong-answer"),
    ] {
        let course = Course::new(&format!(
            "rules:\n  - name: R\n    {keys}\n    cases:\n      c: {{stdin: 010, stdout: 1.10 x}}\n"
        ));
        course.write("problems/p/checks.py", "def same_length(output, given, answer):\n    assert given == '010\\n'\n    return None if len(output.strip()) == len(answer) else 'no'");
        course.expect_python(source, &[("R", verdict)][..usize::from(verdict != "passed")]);
    }
}

#[test]
fn fifty_megabytes_go_in_and_come_out() {
    let (course, data) = (Course::new(SUM), format!("{}\n", "x".repeat(99)).repeat(500_000));
    course
        .write_bytes("problems/p/data/big.in", data.as_bytes())
        .write_bytes("problems/p/data/big.ans", data.as_bytes());
    course.expect_python("import sys\nsys.stdout.writelines(sys.stdin)", &[]);
    let run = course
        .submit(
            "main.py",
            "import sys\nfor n, line in enumerate(sys.stdin): sys.stdout.write('y\\n' if n == 4000 else line)",
        )
        .grade();
    assert!(run.exits(1).says(&["line 4001"]).text.len() < 4000);
}

#[test]
fn a_hidden_folder_inside_a_visible_one_stays_hidden() {
    let course =
        Course::new("rules:\n  - {name: Open, data: data}\n  - {name: Secret, data: data/secret, hidden: true}\n");
    for (name, content) in [("1.in", "1"), ("1.ans", "1"), ("secret/1.in", "7771"), ("secret/1.ans", "7771")] {
        course.write(&format!("problems/p/data/{name}"), content);
    }
    course.expect_python("print(1)", &[("Secret", "wrong-answer")]).grade().omits(&["7771"]);
    course.run(&["export", "handout", "handout"]).exits(0);
    assert!(!course.read_all("handout").contains("7771") && course.path("handout/problems/p/data/1.in").exists());
}
