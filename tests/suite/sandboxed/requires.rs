//! `requires`, `recursion` and `within`.

use super::forbids::judges;
use crate::course::Course;

fn rule(keys: &str) -> Course {
    Course::new(&format!("rules:\n  - {{name: R, {keys}}}\n"))
}

#[test]
fn only_code_that_can_run_meets_a_requirement() {
    let course = Course::new("interface: 'def f(n)'\nrules:\n  - {name: R, requires: [while, math]}\n");
    let work = "while n: n = math.floor(n / 2)";
    let allowed = [format!("def f(n):\n    {work}"), format!("def g(n):\n    {work}\ndef f(n): return g(n)")];
    let refused = [
        format!("def f(n): return '{work}'  # {work}"),
        format!("def f(n):\n    return n\n    {work}"),
        format!("def f(n):\n    if False:\n        {work}\n    return n"),
        format!("def g(n):\n    {work}\n    g(n)\ndef f(n): return n"),
        format!("def f(n):\n    def g(n):\n        {work}\n    return n"),
        format!("def f(n): return n\nif __name__ == '__main__':\n    {work}"),
        "def f(n):\n    while n: n -= 1".to_owned(),
        "def f(n): pass".to_owned(),
    ];
    judges(&course, "import math\n", &allowed.each_ref().map(String::as_str), &refused.each_ref().map(String::as_str));
}

#[test]
fn recursion_is_any_circle_of_calls() {
    let recursive = [
        "def f(n): return n and f(n - 1)",
        "def f(n): return n and g(n - 1)\ndef g(n): return f(n)",
        "def f(n):\n    def go(k): return k and go(k - 1)\n    return go(n)",
        "def f(xs): return sum(map(f, xs))",
        "f = lambda n: n and f(n - 1)",
        "class T:\n    def __init__(self): self.left = T()\n    def size(self): return self.left.size()\ndef f(): return T().size()",
        "class L:\n    rest: 'L'\n    def __len__(self): return 1 + len(self.rest)\ndef f(): return len(L())",
    ];
    let plain = [
        "def f(n): return n\ndef g(n): return g(n)",
        "def f(n):\n    f = abs\n    return f(n)",
        "class S:\n    def __init__(self): self.xs = []\n    def pop(self): return self.xs.pop()\ndef f(): return S().pop()",
        "class A:\n    def m(self): return 1\nclass B(A):\n    def m(self): return super().m() + A.m(self)\ndef f(): return B().m()",
    ];
    judges(&rule("requires: [recursion], within: f"), "", &recursive, &plain);
    judges(&rule("forbids: [recursion], within: f"), "", &plain, &recursive);
}

#[test]
fn within_looks_at_one_definition_and_wants_work_there() {
    let course = rule("forbids: [for, def], within: S.f");
    course.write("problems/p/starter/main.py", "class S:\n    def f(self): return 0\n");
    let refused = ["    def f(self): return [x for x in []]", "    def f(self): pass", "    def f(self): return 0"];
    judges(&course, "class S:\n    def g(self): return [x for x in []]\n", &["    def f(self): return 1"], &refused);
    course.submit("main.py", "def f(): return 1").grade().exits(1).says(&["a method `f` in a class `S`"]);
}

#[test]
fn a_part_of_the_interface_can_be_required() {
    let course = Course::new("interface: |\n  def f(n)\n  def g(n)\nrules:\n  - {name: R, requires: [g], within: f}\n");
    judges(&course, "def g(n): return n\n", &["def f(n): return g(n)"], &["def f(n): return n"]);
}

#[test]
fn a_misplaced_within_is_an_error_at_its_line() {
    for (problem, said) in [
        ("rules:\n  - name: R\n    within: f\n    cases: {c: f() -> 1}\n", "`within` does nothing"),
        ("rules:\n  - name: R\n    within: g\n    requires: [for]\ninterface: 'def f()'\n", "not in the interface"),
    ] {
        Course::new(problem).submit("main.py", "").grade().exits(2).says(&[said, "problem.yaml:3"]);
    }
}
