//! Steps that are any Python.

use crate::course::{Course, one_rule};

const WRONG: &[(&str, &str)] = &[("R", "wrong-answer")];

#[test]
fn a_step_may_be_any_statement() {
    let steps = "\
import itertools
def square(x):
    return x * x * k
k = 1
apply(square, 3) -> 9
apply(lambda x: -x, 3) -> -3
first, *rest = itertools.islice(count(), 3)
[first + x for x in rest] -> [1, 2]
with open('f', 'w') as file: print(apply(str, 1), file=file)
for n in rest: print(n) -> prints('1\\n2')
class Odd(int): pass
apply(Odd, 1) > 0 -> True
del rest[5] -> raises(IndexError)
async def later(): return total
await later() -> 4";
    let source = "total = 0\ndef apply(f, x):\n    global total\n    total += 1\n    return f(x)\ndef count(): yield from range(9)";
    let course = Course::new(&one_rule(steps));
    course.expect_python(source, &[]).expect_python(&source.replace("range(9)", "range(1, 9)"), WRONG);
    course.grade().says(&["def square(x):", "- [first + x for x in rest] -> [1, 2]"]);
}

#[test]
fn mistakes_are_shown_at_their_line_before_anyone_is_graded() {
    for (step, words) in [
        ("for x in [1]\n    f(x)", "problem.yaml:8"),
        ("f(lambda x: x +) -> 1", "problem.yaml:8"),
        ("[g(x) for x in [1]] -> [1]", "`g`"),
        ("f(1) < 2", "->"),
        ("for x in [1]: f(x) == 7", "checks nothing"),
        ("all(f(x) for x in [1])", "checks nothing"),
        ("for x in [1, 2]: f(x) -> raises(KeyError)", "its later turns"),
        ("f([any.int(0, 9) for _ in [1, 2]]) -> 1", "drawn once"),
        ("import math -> 1", "a statement gives no value"),
        ("f(1) -> 1 and 2", "two checks of one kind"),
        ("f(1) -> date(2023, 2, 29)", "a day that exists"),
    ] {
        let problem = format!("interface: |\n  def f(x)\n{}", one_rule(&format!("f(0) -> 0\n{step}")));
        Course::new(&problem).run(&["check"]).says(&[words, "problem.yaml:8"]);
    }
    let problem = format!("languages: [python, javascript]\n{}", one_rule("f(lambda: 1) -> 1"));
    Course::new(&problem).submit("main.py", "").grade().exits(2).says(&["problem.yaml:6"]);
}

#[test]
fn a_builtin_gives_way_only_to_the_problems_own_names() {
    let steps = one_rule("sum(x for x in f()) -> 3\nmax(1, 2) + 0 -> 7");
    let source = "sum = None\ndef f(): return [1, 2]\ndef max(a, b): return 7";
    Course::new(&format!("interface: |\n  def f()\n  def max(a, b)\n{steps}")).expect_python(source, &[]);
    let course = Course::new(&steps);
    course.write("problems/p/reference/main.py", &source.replace("sum = None", "")).expect_python(source, &[]);
    course.run(&["export", "handout", "h"]).exits(0);
    course.run(&["mine", "--problems", "h/problems"]).exits(0);
}

#[test]
fn a_module_that_nothing_supplies_is_shown_at_its_line() {
    let course = Course::new(&one_rule("f() -> 1\nimport os, itertols"));
    course.run(&["check"]).exits(1).says(&["problem.yaml:6", "no module `itertols`"]);
    let source = "def f(): return 1";
    course.write("problems/p/reference/main.py", source).submit("main.py", source);
    course.grade().exits(2).says(&["problem.yaml:6", "no module `itertols`", "did you mean `itertools`?"]);
    course.write("problems/p/problem.yaml", &one_rule("f() -> 1\nif f():\n    from nowhere.near import x"));
    course.run(&["check"]).exits(1).says(&["problem.yaml:7", "no module `nowhere`"]);

    course.write("problems/p/provided/kit/parts.py", "").write("problems/p/reference/helper.py", "");
    let steps =
        "import main, helper, sys, xml.dom\nfrom kit import parts\nsys.modules['made'] = sys\nimport made\nf() -> 1";
    course.write("problems/p/problem.yaml", &one_rule(steps)).write("mine/p/helper.py", "").expect(&[]);
}

#[test]
fn a_step_that_can_never_run_is_ungraded() {
    let course = Course::new(&one_rule("f() -> 1\nimport no_such_module"));
    course.submit("main.py", "def f(): return 1").grade().exits(2).says(&["the problem's own step"]);
    for step in ["f() -> 1\nmath.pi -> 3", "import math\nmath.pie -> 3"] {
        course.write("problems/p/problem.yaml", &one_rule(step)).write("problems/p/reference/main.py", "import math");
        course.grade().exits(2).says(&["the problem's own step"]);
    }
}

#[test]
fn what_a_step_changes_does_not_reach_the_next_case() {
    let course = Course::new(
        "rules:
  - name: R
    cases:
      patches: |
        import math
        math.pi = 3
        f() -> 3
      after: f() -> approx(3.14, 0.01)",
    );
    course.expect_python("import math\ndef f(): return math.pi", &[]);
}

#[test]
fn standard_values_go_both_ways() {
    let values = [
        ("Fraction(2, 6)", "Fraction(1, 2)"),
        ("Decimal('1.10')", "Decimal('1.11')"),
        ("date(2000, 2, 29)", "datetime(2000, 2, 29)"),
        ("datetime(2000, 1, 2, 3, 4, utc_offset=3600)", "datetime(2000, 1, 2, 3, 4)"),
        ("timedelta(hours=-1)", "timedelta(hours=1)"),
        ("deque([1, (2, 3)])", "[1, (2, 3)]"),
        ("1+2j", "1-2j"),
    ];
    let same: String = values.map(|(value, _)| format!("f({value}) -> {value}\n")).concat();
    Course::new(&one_rule("f([date(2000, 1, 2)]) -> [date(2000, 1, 2)]")).expect_python("def f(x): return x", &[]);
    Course::new(&format!("interface: def f(x)\n{}", one_rule(&same))).expect_python("def f(x): return x", &[]);
    for (value, other) in values {
        Course::new(&format!("interface: def f(x)\n{}", one_rule(&format!("f({value}) -> {other}"))))
            .expect_python("def f(x): return x", WRONG);
    }
    let colours = "import enum\nclass C(enum.IntEnum):\n    RED = 1\n    BLUE = 2\ndef f(): return C.RED";
    let course = Course::new(&one_rule("f() -> C.RED\nf() -> 1"));
    course.expect_python(colours, &[]).expect_python(&colours.replace("C.RED", "1"), WRONG);
}

#[test]
fn one_call_has_two_checks() {
    let course = Course::new(&one_rule("f(2) -> 0 and prints('2')\nf(3) -> reference and prints(reference)"));
    let source = "def f(n):\n    print(n)\n    return n - 2";
    course.write("problems/p/reference/main.py", source).expect_python(source, &[]);
    for wrong in ["def f(n): return n - 2", "def f(n): print(n)", "def f(n):\n    print(2)\n    return n - 2"] {
        course.expect_python(wrong, WRONG);
    }
    course.expect_python("def f(n): return 0", WRONG).grade().omits(&["not return it"]);
}

#[test]
fn generated_statements_are_shrunk_and_handed_out() {
    let course = Course::new(
        "rules:\n  - name: R\n    generate:\n      steps: |\n        keep(lambda x: x > any.int(-9, 9), any.list(any.int(-9, 9), 0, 9))",
    );
    let source = "def keep(test, xs): return [x for x in xs if test(x)]";
    course.write("problems/p/reference/main.py", source).expect_python(source, &[]);
    course.run(&["export", "handout", "h"]).exits(0);
    course
        .expect_python("def keep(test, xs): return xs", WRONG)
        .grade()
        .says(&["keep(lambda x: x > (-9), [-9]) -> []"]);
    course.run(&["mine", "--problems", "h/problems"]).exits(1);
}
