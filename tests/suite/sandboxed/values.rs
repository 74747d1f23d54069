//! What counts as the expected value, and how a difference is shown.

use crate::course::{Course, failures, one_rule};

#[test]
fn comparison_is_typed_and_done_by_the_grader() {
    let table = [
        ("2.0", "2", true),
        ("2.0000001", "2", false),
        ("0.1 + 0.2", "0.3", true),
        ("1e-13", "0.0", true),
        ("float('inf')", "inf", true),
        ("1e308", "inf", false),
        ("float('nan')", "nan", true),
        ("float('nan')", "approx(1, 9)", false),
        ("1", "True", false),
        ("None", "False", false),
        ("{1}", "{True}", false),
        ("(1, 2)", "[1, 2]", false),
        ("10 ** 5000", "10 ** 5000", true),
        ("-(2 ** 70) - 1", "-2 ** 70", false),
        ("float(2 ** 70)", "2 ** 70 + 1", false),
        ("[-4, 1, 0.5]", "[-7 // 2, -7 % 2, 2 ** -1]", true),
        ("b'\\xff'", "b'\\xff'", true),
        ("b'a'", "'a'", false),
        ("frozenset([2, 1])", "{1, 2}", true),
        ("{}", "set()", false),
        ("{'b': 1, 'a': [2]}", "{'a': [2], 'b': 1}", true),
        ("{1: 2}", "{'1': 2}", false),
        ("collections.defaultdict(int, a=1)", "{'a': 1}", true),
        ("collections.namedtuple('P', 'x y')(1, 2)", "(1, 2)", true),
        ("collections.deque([1])", "[1]", false),
        ("type('Any', (), {'__eq__': lambda a, b: True})()", "1", false),
        ("type('Liar', (list,), {'__iter__': lambda self: iter([1])})()", "[1]", false),
        ("type('Fake', (), {'__class__': int, '__repr__': lambda self: '1'})()", "1", false),
        ("{'x': [1.1]}", "approx({'x': [1]}, 0.1)", true),
        ("[2, 1, 1]", "unordered([1, 1, 2])", true),
        ("[2, 2, 1]", "unordered([1, 1, 2])", false),
        ("[1, 2]", "unordered([one_of(1, 2), 1])", true),
        ("[[2, 1], [3]]", "unordered([[3], unordered([1, 2])])", true),
        ("'id-42'", "matches('id-\\d+')", true),
        ("'id-42!'", "matches('id-\\d+')", false),
        ("list(range(0, 9, 3))", "list(range(0, 9, 3))", true),
        ("{}[1]", "raises(LookupError)", true),
        ("__import__('os').stat('none')", "raises(IOError)", true),
        ("{}[1]", "raises(ValueError)", false),
        ("int('x')", "raises(ValueError, 'invalid literal')", true),
        ("int('x')", "raises(ValueError, 'other')", false),
        ("1", "raises(ValueError)", false),
        ("print('a  ')", "prints('a')", true),
        ("'a'", "prints('a')", false),
        ("(lambda x: x.append(x) or x)([])", "[[]]", false),
        ("'\\ud800'", "'a'", false),
        ("asyncio.sleep(0, 5)", "5", true),
    ];
    let rules: String = table
        .iter()
        .enumerate()
        .map(|(n, row)| format!("  - name: R{n}\n    cases:\n      c: |\n        f{n}() -> {}\n", row.1))
        .collect();
    let functions: String =
        table.iter().enumerate().map(|(n, row)| format!("def f{n}(): return {}\n", row.0)).collect();
    let source = format!("import collections\n{}", functions.replace("asyncio", "__import__('asyncio')"));
    let failed = failures(&Course::new(&format!("rules:\n{rules}")).submit("main.py", &source).json().result());
    for (n, row) in table.iter().enumerate() {
        let verdict = failed.iter().find(|(name, _)| *name == format!("R{n}")).map(|(_, verdict)| verdict.as_str());
        assert_eq!(verdict, (!row.2).then_some("wrong-answer"), "{row:?}");
    }
}

#[test]
fn a_missing_function_never_passes_for_an_expected_error() {
    for (kind, source) in [
        ("Exception", "def g(): pass"),
        ("AttributeError", "def g(): pass"),
        ("RuntimeError", "def f(): raise NotImplementedError"),
    ] {
        Course::new(&one_rule(&format!("f() -> raises({kind})"))).expect_python(source, &[("R", "error")]);
    }
    let lookalike = "class ValueError(Exception): pass\ndef f(): raise ValueError";
    Course::new(&one_rule("f() -> raises(ValueError)")).expect_python(lookalike, &[("R", "wrong-answer")]);
}

#[test]
fn names_are_live_and_results_are_not() {
    let steps = "xs = [3, 1]\nsame(xs) -> [3, 1]\ntidy(xs, flip=False)\nxs -> [1, 3]\nlen(xs) -> 2\nn = 3\nsame(\n  n * 2,  # six\n) -> 6";
    Course::new(&one_rule(steps))
        .expect_python("len = 0\ndef same(x): return x\ndef tidy(xs, flip): xs.sort(reverse=flip)", &[]);
}

#[test]
fn steps_can_read_input() {
    let course =
        Course::new("rules:\n  - name: R\n    twice: true\n    cases:\n      c: {stdin: 010, steps: ask() -> '010'}\n");
    course.expect_python("def ask(): return input()", &[]);
    course.expect_python("def ask(): return open(0).read().strip()", &[]);
    let course = Course::new(
        "rules:\n  - name: R\n    ignore_prompts: true\n    cases:\n      c: {stdin: 1, steps: echo() -> prints('1')}\n",
    );
    let rewrapped =
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\ndef echo(): print(input('Number: '))";
    course.expect_python(rewrapped, &[]);
}

#[test]
fn expected_and_actual_never_look_the_same() {
    for (returned, expected, shown) in [
        ("'a\\u200bb'", "'ab'", &["\"a\\u200bb\""][..]),
        ("'\\u0430'", "'a'", &["U+0061", "U+0430"]),
        ("'1'", "1", &["should be int, and is str"]),
        ("__import__('fractions').Fraction(1)", "1", &["Fraction(1, 1)", "should be int, and is Fraction"]),
        ("[7] * 4000 + [8] + [7] * 999", "[7] * 5000", &["at [4000]", "- 7,", "+ 8,"]),
        ("[7] * 99", "[7] * 100", &["should have 100 items, and has 99"]),
        ("{'k': [[0] * 50, [0] * 49 + [1]]}", "{'k': [[0] * 50] * 2}", &["at [\"k\"][1][49]"]),
        ("'x' * 900 + 'y' + 'x' * 99", "'x' * 1000", &["at index 900", "xxyxx"]),
        ("'line\\n' * 30 + 'lime\\n'", "'line\\n' * 31", &["on line 31", "+ \"lime\\n\""]),
    ] {
        let run = Course::new(&one_rule(&format!("f() -> {expected}")))
            .submit("main.py", &format!("def f(): return {returned}"))
            .grade();
        assert!(run.exits(1).says(shown).text.len() < 1200, "{}", run.text);
    }
}

#[test]
fn output_counts_however_it_is_written() {
    Course::new(&one_rule("f() -> prints('a')"))
        .expect_python("import typing\ndef f(): typing.sys.stdout.write('a')", &[]);
}
