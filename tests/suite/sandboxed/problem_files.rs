//! Problem files from any editor, and each mistake in one shown with its line.

use crate::course::{Course, one_rule};

#[test]
fn any_editors_file_works() {
    let (course, clean) = (Course::empty(), one_rule("f('é') -> 'é'"));
    course.submit("main.py", "def f(x): return x");
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let forms = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        format!("---\ntitle: 2048\n{}...\n", clean.replace("c:", "1:")),
    ];
    for bytes in
        forms.iter().map(String::as_bytes).chain([&utf16[..], b"rules: [{name: R, cases: {c: [x = 1, f(x) -> 1]}}]"])
    {
        course.write_bytes("problems/p.yml", bytes).expect(&[]);
    }
}

#[test]
fn each_mistake_names_its_line_and_a_fix() {
    let base = one_rule("f(1) -> 1");
    let step = |step: &str| format!("{base}        {step}\n");
    let key = |key: &str| format!("{base}    {key}\n");
    for (problem, line, phrase) in [
        (base.replace("cases", "casse"), 3, "did you mean `cases`?"),
        (format!("{base}      c: f(2) -> 2\n"), 6, "repeated key `c`"),
        (format!("{base}rules: []\n"), 6, "repeated key `rules`"),
        (format!("{base}  - name: R\n    cases: {{c: f() -> 1}}\n"), 6, "another rule has this name"),
        (format!("{base}  - name: Empty\n"), 6, "has no cases"),
        (format!("{base}      d: f(2) -> {{'a': 1}}\n"), 6, "Write `|`"),
        (format!("{base}      d: f('a #1') -> 1\n"), 6, "Write `|`"),
        (format!("{base}      d: f(2)\n"), 6, "checks nothing"),
        (format!("{base}\tpoints: 1\n"), 6, "tabs"),
        (format!("languages: [pyhton]\n{base}"), 1, "did you mean `python`?"),
        (format!("limits: {{time_ms: 0}}\n{base}"), 1, "from 1 to"),
        (format!("interface: |\n  def g(n)\n  def h(n: int -> int\n{base}"), 3, "never closed"),
        (format!("interface: def ff(n)\n{base}"), 6, "`f` is not in the interface"),
        (
            format!("languages: [rust]\ninterface: |\n  def f(n: int) -> int\n{}", step("f('x') -> 1")),
            9,
            "cannot be run in rust",
        ),
        ("rules: []".to_owned(), 1, "at least one rule"),
        (key("points: -1"), 6, "number of points"),
        (key("forbids: [sorted]"), 6, "both `cases` and `forbids`"),
        (key("checker: fine"), 6, "does nothing"),
        (step("f(2) == 3"), 6, "EXPRESSION -> EXPECTED"),
        (step("assert f(2)"), 6, "EXPRESSION -> EXPECTED"),
        (step("f(2 -> 2"), 6, "never closed"),
        (step("f(“a”) -> 2"), 6, "curled"),
        (step("f(2) -> raises(ValueEror)"), 6, "did you mean `ValueError`?"),
        (format!("{base}      d:\n        stdout: Item #1\n"), 7, "for a comment"),
        (step("f(2) -> true"), 6, "write True"),
        (step("f(2) -> aprox(1, 2)"), 6, "approx(VALUE, TOLERANCE)"),
        (step("f(2) -> matches('(')"), 6, "regular expression"),
        (step("f(2) -> satisfies(good)"), 6, "checks.py"),
        (format!("languages: [javascript]\n{}", step("f(2) + 1 -> 3")), 7, "not a plain value"),
        (step("f(any.int(1, 2)) -> 3"), 6, "only in a `generate` rule"),
        (step("f([0] * 10 ** 12) -> 1"), 6, "too large"),
        (step("f(9 ** 9 ** 9) -> 1"), 6, "too large"),
        (step(&format!("f({}{}) -> 1", "[".repeat(5000), "]".repeat(5000))), 6, "nests"),
    ] {
        let course = Course::new(&problem);
        course
            .submit("main.py", "def f(n): return n")
            .grade()
            .exits(2)
            .says(&[&format!("problem.yaml:{line}:"), phrase]);
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    let aliases: String = (1..9).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(30))).collect();
    let wide = format!("a: &a {}\nb: [{}]\n", "x".repeat(100_000), "*a, ".repeat(9000));
    for problem in
        [format!("a0: &a0 x\n{aliases}"), wide, format!("rules: {}", "[".repeat(1_000_000)), "#".repeat(17 << 20)]
    {
        Course::new(&problem).run(&["check"]).exits(2).says(&["problem.yaml"]);
    }
}

#[test]
fn one_broken_problem_does_not_stop_another() {
    let course = Course::new(&one_rule("f() -> 1"));
    course.write("problems/q.yaml", "rules: [").submit("main.py", "def f(): return 1").expect(&[]);
    let results = course.write("mine/q/main.py", "").json().exits(2).json()["results"].take();
    assert_eq!((&results[0]["status"], &results[1]["status"]), (&"passed".into(), &"ungraded".into()));
}
