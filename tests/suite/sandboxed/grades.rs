//! Kinds of wrong grade that belong to no one language.

use crate::course::{Course, one_rule};

const WRONG: &[(&str, &str)] = &[("R", "wrong-answer")];

fn program(keys: &str, stdin: &str, stdout: &str) -> Course {
    Course::new(&format!(
        "rules:\n  - name: R\n    {keys}\n    cases:\n      c: {{stdin: {stdin:?}, stdout: {stdout:?}}}\n"
    ))
}

#[test]
fn under_a_tolerance_a_number_is_found_wherever_it_stands() {
    for (expected, printed, passes) in [
        ("(1.50, 2.25)", "(1.5, 2.251)", true),
        ("x=0.333;y=[1e3]", "x=0.3333;y=[1000.0]", true),
        ("It costs $2.50.", "It costs $2.5.", true),
        ("12.5%", "12.50%", true),
        ("2.0", "2.", true),
        ("-0.0", "0", true),
        ("250000", "250000.0", true),
        ("250000", "250017", false),
        ("(250000,", "(250017,", false),
        ("Total: 250000.", "Total: 250017.", false),
        ("123456789012345678901234567890", "123456789012345678901234567891", false),
        ("(1.5, 2.25)", "[1.5, 2.25]", false),
        ("1.5-2.5", "1.5+2.5", false),
        ("1.5kg", "1.5", false),
        ("10.0.0.1", "10.001.0.1", false),
        ("07:05", "7:5", false),
    ] {
        let course = program("tolerance: 0.001", "", expected);
        course.expect_python(&format!("print({printed:?})"), if passes { &[] } else { WRONG });
    }
}

#[test]
fn data_may_have_any_line_ends() {
    let course = Course::new("rules:\n  - {name: R, data: data}\n");
    for (name, input, answer) in
        [("cr", "1\r2\r", "1\r3\r"), ("mended", "1\r2\n", "1\r3\n"), ("crlf", "1\r\n2", "1\r\n3")]
    {
        course
            .write(&format!("problems/p/data/{name}.in"), input)
            .write(&format!("problems/p/data/{name}.ans"), answer);
    }
    course.expect_python(
        "import os\na, b = os.read(0, 99).split(b'\\n')[:2]\nprint(int(a), int(a) + int(b), sep='\\n')",
        &[],
    );
}

#[test]
fn a_step_may_name_a_builtin() {
    let (steps, source) = (
        one_rule("g = count()\nnext(g) -> 0\nsorted(g, key=abs, reverse=True) -> [2, 1]"),
        "def count(): yield from range(3)",
    );
    Course::new(&format!("interface: def count()\n{steps}")).expect_python(&format!("next = None\n{source}"), &[]);

    // A reference tells as much as an interface does, and a handout has no reference.
    let course = Course::new(&steps);
    course.write("problems/p/reference/main.py", source).expect_python(source, &[]);
    course.run(&["export", "handout", "handout"]).exits(0);
    course.run(&["mine", "--problems", "handout/problems"]).exits(0);

    // With neither, it is not known whose `next` is meant, and that is no reason for a zero.
    Course::new(&steps).submit("main.py", source).grade().exits(2).says(&["`next`", "`interface`"]);
    let other_languages = Course::new(&format!("languages: [javascript]\ninterface: def count()\n{steps}"));
    other_languages.run(&["check"]).exits(2).says(&["problem.yaml:8", "it has no `next`"]);
}

#[test]
fn a_builtins_name_stays_the_submissions_if_the_problem_wants_one() {
    let steps = one_rule("sum([1, 2]) -> 3");
    let (declared, defined) = (Course::new(&format!("interface: def sum(xs)\n{steps}")), Course::new(&steps));
    defined.write("problems/p/reference/main.py", "def sum(xs): return 3");
    for course in [declared, defined, Course::new(&steps)] {
        course.expect_python("x = 1", &[("R", "error")]).expect_python("def sum(xs): return 0", WRONG);
    }
}

#[test]
fn a_default_that_could_be_either_classs_is_an_error_in_the_problem() {
    let classes = "class A:\n      def f(self, n: int = 1)\n  class B:\n      def f(self, n: int = 2)\n  class C(B)\n  def make()";
    let course =
        |steps| Course::new(&format!("languages: [javascript]\ninterface: |\n  {classes}\n{}", one_rule(steps)));
    let source =
        "class A { f(n) { return n } }\nclass B extends A {}\nclass C extends B {}\nconst make = () => new B();";
    course("C().f() -> 2\nmake().f(3) -> 3").submit("main.js", source).expect(&[]);
    course("make().f() -> 2").submit("main.js", source).grade().exits(2).says(&["different defaults"]);
}

#[test]
fn a_starter_earns_nothing_and_check_says_what_it_would_pass() {
    let problem = "
        interface: |
          @dataclass
          class Point:
              x: int
          def far(p: Point) -> bool
        rules:
          - {name: Holds, cases: {c: Point(1).x -> 1}}
          - {name: Declared, declares: [Point]}
          - {name: Far, cases: {c: far(Point(9)) -> True}}
          - {name: Plain, forbids: [abs]}
    ";
    let course = Course::new(problem);
    course.run(&["start", "p", "mine"]).exits(0);
    let starter = course.read("mine/p/main.py");
    let run = course.submit("main.py", &format!("# s001\n\n{starter}")).json();
    assert_eq!(run.result()["score"], 0);
    course.grade().says(&["still the starter"]);
    let right = starter.replace("raise NotImplementedError", "return p.x > 5");
    course.expect_python(&right, &[]).write("problems/p/reference/main.py", &right);
    course.run(&["check"]).exits(0).says(&["passes `Holds` after any edit"]);

    let written = starter.replace("raise NotImplementedError", "return p.x < 0");
    course.write("problems/p/starter/main.py", &written).run(&["check"]).says(&["starter/main.py passes `Declared`"]);
    course.expect_python(&written, &[("Far", "wrong-answer"), ("Plain", "wrong-answer")]);
}

#[test]
fn a_failure_is_never_given_a_second_chance() {
    // The clock is the one kind of luck that no seed can fix. Half of these must fail, not a quarter.
    let rules: String = (0..300).map(|n| format!("  - {{name: R{n}, cases: {{c: f() -> 0}}}}\n")).collect();
    let course = Course::new(&format!("rules:\n{rules}"));
    let run = course.submit("main.py", "import time\ndef f(): return hash(str(time.time_ns())) % 2").json();
    let passes = run.result()["score"].as_u64().unwrap();
    assert!((100..=195).contains(&passes), "{passes}");
}

#[test]
fn a_character_that_cannot_be_seen_is_named() {
    for (escape, code) in [("\\xa0", "U+00A0"), ("\\u200b", "U+200B"), ("\\ufe0f", "U+FE0F"), ("\\u3164", "U+3164")] {
        program("", "", "done").submit("main.py", &format!("print('done{escape}')")).grade().says(&[code]);
        Course::new(&one_rule("f() -> 'done'"))
            .submit("main.py", &format!("def f(): return 'done{escape}'"))
            .grade()
            .says(&[code]);
    }
}

#[test]
fn advice_is_not_beside_the_point() {
    let with_language =
        |name: &str| Course::new(&format!("languages: [{name}]\n{}", one_rule("f() -> 1"))).run(&["check"]);
    with_language("go").says(&["choose from"]);
    with_language("java").omits(&["did you mean"]);
    with_language("pyhton").says(&["did you mean `python`?"]);
    with_language("js").says(&["did you mean `javascript`?"]);

    let course = Course::new(&one_rule("f() -> reference"));
    course.write("problems/p/reference/main.py", "def f(): return g()").submit("main.py", "def f(): return 1");
    course.grade().exits(2).says(&["`grade check`"]);
    course.run(&["check"]).exits(1).says(&["NameError"]).omits(&["grade check"]);
}
