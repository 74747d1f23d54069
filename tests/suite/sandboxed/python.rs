//! What plain Python runs, we run; and how it goes depends on nothing that went before.

use std::collections::BTreeSet;
use std::fs::File;
use std::process::Command;

use serde_json::json;

use crate::course::{Course, Run, one_rule};

const TWICE: &str =
    "interface: |\n  def twice(n: int) -> int\nrules:\n  - {name: R, cases: {a: twice(2) -> 4, b: twice(3) -> 6}}\n";

fn plain_python() -> Command {
    let mut python = Command::new(std::env::var_os("GRADE_PYTHON").unwrap_or("python3".into()));
    python.args(["-B", "-Xutf8"]);
    python
}

/// It has the case twice, as the first process is new and the second is a fork.
fn program(stdin: &str, stdout: &str, ignore_prompts: bool) -> String {
    let case = json!({"stdin": stdin, "stdout": stdout});
    let rule = json!({"name": "R", "ignore_prompts": ignore_prompts, "cases": {"a": case, "b": case}});
    json!({"limits": {"time_ms": 20_000}, "rules": [rule]}).to_string()
}

/// A rule for each of `steps`, named by its position.
fn rules(steps: &[&str]) -> String {
    let rule = |(at, steps)| json!({"name": format!("R{at}"), "cases": {"c": steps}});
    json!({"rules": steps.iter().enumerate().map(rule).collect::<Vec<_>>()}).to_string()
}

#[test]
fn ordinary_programs_print_what_they_do_in_plain_python() {
    let mut differences = String::new();
    for sample in include_str!("python_programs.txt").split("\n=== ").skip(1) {
        let mut parts = sample.split("\n--- ");
        let heading: Vec<&str> = parts.next().unwrap().split(" | ").collect();
        let course = Course::empty();
        for file in parts {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            course.write(&format!("plain/{path}"), text).write(&format!("mine/p/{path}"), text);
        }
        let stdin = File::open(course.write("stdin", "one\n").path("stdin")).unwrap();
        let folder = course.path("plain").join(heading[1]);
        let plain = Run::of(plain_python().args(heading[2].split(' ')).current_dir(folder).stdin(stdin));
        let graded = course.write("problems/p/problem.yaml", &program("one\n", &plain.exits(0).out, false)).grade();
        if graded.code != 0 {
            differences += &format!("{}:\n{}", heading[0], graded.text);
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn a_package_loads_each_module_once_however_it_is_handed_in() {
    let ops = "from . import tally\nimport main\ntally.loads += 1\ndef add(a, b): return (a + b) * tally.loads";
    for folder in ["", "calc/", "my work 1.2/calc/"] {
        for init in [None, Some(""), Some("from .main import twice"), Some("from calc.main import twice")] {
            let course = Course::new(TWICE);
            let write = |name: &str, text: &str| _ = course.write(&format!("mine/p/{folder}{name}"), text);
            write("tally.py", "loads = 0");
            write("ops.py", ops);
            write(
                "main.py",
                "import calc.ops, ops as plain\nfrom .ops import add\nfrom . import ops, tally\n\
                 assert ops is plain is calc.ops and not hasattr(tally, 'main')\ntally.main = 1\n\
                 def twice(n): return add(n, n)",
            );
            if let Some(init) = init {
                write("__init__.py", init);
            }
            course.expect(&[]);
        }
    }
}

#[test]
fn a_wrong_import_is_named_as_it_was_written() {
    let course = Course::new(TWICE);
    for (line, phrase) in [
        ("from .opps import x", "Did you mean `ops`?"),
        ("from .....ops import x", "beyond top-level package"),
        ("from numpy import array", "No module named 'numpy'"),
    ] {
        course.submit("main.py", line).write("mine/p/ops.py", "x = 1");
        course.expect(&[("R", "not-loaded")]).grade().says(&[phrase, "main.py:1"]).omits(&["_own_", "_grade"]);
    }
}

#[test]
fn a_prompt_is_ignored_however_the_answer_is_read() {
    let steps = "rules:\n  - name: R\n    ignore_prompts: true\n    twice: true\n    cases:\n      c:\n        stdin: \"a\\nb\\n\"\n        steps: f() -> prints(\"Hi a\\nHi b\")\n";
    for (opening, reading) in [
        ("", "input()"),
        ("", "input('really? ')"),
        ("", "sys.stdin.readline()"),
        ("", "sys.stdin.read(2)"),
        ("", "next(sys.stdin)"),
        ("", "sys.stdin.buffer.readline().decode()"),
        ("", "os.read(0, 2).decode()"),
        ("", "getpass.fallback_getpass()"),
        ("file = open(0)", "file.readline()"),
        ("file = open('/dev/stdin', 'rb')", "next(file).decode()"),
        ("file = os.fdopen(0)", "file.readline()"),
        ("file = io.TextIOWrapper(sys.stdin.buffer)", "file.readline()"),
        ("file = fileinput.FileInput()", "next(file)"),
    ] {
        let source = format!(
            "import fileinput, getpass, io, os, sys\ndef f():\n    {opening}\n    for _ in 'ab':\n        \
             print('Name: ', end='')\n        print('Hi', {reading}.strip())\nif __name__ == '__main__': f()"
        );
        Course::new(&program("a\nb\n", "Hi a\nHi b", true)).expect_python(&source, &[]);
        Course::new(steps).expect_python(&source, &[]);
    }
    let asks = "print('Hi', input('Menu\\nName: '))";
    Course::new(&program("a", "Hi a", true)).expect_python(asks, &[]);
    Course::new(&program("a", "Menu\nName: Hi a", true)).expect_python(asks, &[]);
    Course::new(&program("a", "Hi a", true))
        .expect_python("print('Name:'); print('Hi', input())", &[("R", "wrong-answer")]);
}

#[test]
fn many_prompts_do_not_use_up_the_output_limit() {
    let lines = "123456789\n".repeat(100_000);
    let source = "for _ in range(100_000): print(input('Please type the next number: '))";
    Course::new(&program(&lines, &lines, true)).expect_python(source, &[]);
}

#[test]
fn input_is_rewound_under_a_name_that_was_kept() {
    let problem = "rules:\n  - {name: R, twice: true, cases: {c: {stdin: \"1\\n2\", steps: f() -> 1}}}\n";
    Course::new(problem).expect_python("import sys\ninput = sys.stdin.readline\ndef f(): return int(input())", &[]);
}

/// Every different text of the form `<<...>>` in the report.
fn drawn(course: &Course, args: &[&str]) -> BTreeSet<String> {
    let run = course.run(&[&["mine", "--format", "json"], args].concat());
    run.text
        .split("<<")
        .filter_map(|rest| Some(rest.split_once(">>")?.0.to_owned()))
        .filter(|text| text != "%s")
        .collect()
}

#[test]
fn chance_follows_the_seed_in_every_kind_of_process() {
    let course = Course::new(&rules(&["f() -> 0"; 3]));
    let order = "[each.n for each in {A(n) for n in range(9)}]";
    for (imports, expression) in [
        ("import random", "random.random()"),
        ("import random", "random.Random().random()"),
        ("from random import *", "seed() or SystemRandom().random() + random()"),
        ("import uuid", "uuid.uuid4()"),
        ("import secrets", "secrets.token_hex(8)"),
        ("import os", "os.urandom(8).hex()"),
        ("import tempfile", "tempfile.mktemp()[-8:]"),
        ("class A:\n    def __init__(self, n): self.n = n", order),
        ("class A:\n    __slots__ = ('n',)\n    def __init__(self, n): self.n = n", order),
        ("import dataclasses\n@dataclasses.dataclass(eq=False)\nclass A: n: int", order),
    ] {
        course.submit("main.py", &format!("{imports}\ndef f(): return '<<%s>>' % str({expression})"));
        let first = drawn(&course, &["--seed", "1"]);
        assert_eq!(first.len(), 1, "{expression}: {first:?}");
        assert_eq!(drawn(&course, &["--seed", "1", "--new-processes"]), first, "{expression}");
        assert_ne!(drawn(&course, &["--seed", "2"]), first, "{expression}");
    }
}

#[test]
fn a_set_of_what_is_hashed_by_address_has_one_order_wherever_it_is_graded() {
    let course = Course::new(&rules(&["f() -> 0"; 3]));
    let class = "class A:\n    def __init__(self, n): self.n = n\n    def get(self): return self.n";
    course.write("class/a/p/main.py", "import os, queue, threading\ndef f(): return 0");
    for (imports, making, getting) in [
        ("", "it = A(n)", "each.get()"),
        ("", "it = A(n).get", "each()"),
        ("import queue", "it = queue.Queue(); it.put(n)", "each.get()"),
        ("import threading", "it = threading.Event(); it.n = n", "each.n"),
    ] {
        let filling = format!("all = set()\n    for n in range(9): {making}; all.add(it)");
        let order = format!("def order():\n    {filling}\n    return [{getting} for each in all]");
        let source = format!("{imports}\n{class}\n{order}\ndef f(): return '<<%s>>' % order()");
        let alone = drawn(course.submit("main.py", &source), &[]);
        assert_eq!(alone.len(), 1, "{making}: {alone:?}");
        course.write("class/b/p/main.py", &source).run(&["class", "class", "--out", "out", "--jobs", "1"]).exits(0);
        assert!(alone.iter().all(|order| course.read("out/feedback/b.txt").contains(order)), "{making}");
    }
}

#[test]
fn a_second_run_draws_what_the_first_did_and_not_what_loading_did() {
    let source = "
        import os, random
        def draw(): return random.random(), os.urandom(8)
        at_load, later = draw(), set()
        def f():
            later.add(draw())
            return len(later), len(later - {at_load})";
    Course::new("rules:\n  - {name: R, twice: true, cases: {c: 'f() -> (1, 1)'}}\n").expect_python(source, &[]);
}

#[test]
fn a_suite_draws_from_the_seed() {
    let course = Course::new("rules:\n  - {name: A, pytest: test_it.py}\n  - {name: B, pytest: test_it.py}\n");
    course.write("problems/p/test_it.py", "import main\ndef test_it(): raise ValueError('<<%s>>' % main.f())");
    course.submit("main.py", "import random, uuid\ndef f(): return f'{random.random():.6} {uuid.uuid4().hex[:6]}'");
    let first = drawn(&course, &["--seed", "1"]);
    assert_eq!(first.len(), 1, "{first:?}");
    assert_eq!(drawn(&course, &["--seed", "1"]), first);
}

#[test]
fn nothing_survives_from_one_case_into_the_next() {
    let course = Course::new(&rules(&["f() -> False"; 2]));
    for (module, is_there, leave) in [
        ("math", "math.pi == 3", "math.pi = 3"),
        ("math", "hasattr(math, 'x')", "setattr(math, 'x', 1)"),
        ("math", "hasattr(math, 'x')", "vars(math)['x'] = 1"),
        ("heapq", "hasattr(heapq.merge, 'x')", "heapq.merge.x = 1"),
        ("collections", "hasattr(collections.abc.Set, 'x')", "collections.abc.Set.x = 1"),
        ("collections", "issubclass(int, collections.abc.Set)", "collections.abc.Set.register(int)"),
        ("collections", "hasattr(collections._sys, 'x')", "collections._sys.x = 1"),
        ("json", "json.dumps([1, 2]) == '[1;2]'", "json.encoder.JSONEncoder.item_separator = ';'"),
        ("json", "'x' in json.decoder.BACKSLASH", "json.decoder.BACKSLASH['x'] = 'y'"),
        ("json", "json._default_encoder.sort_keys", "json._default_encoder.sort_keys = True"),
        ("string", "'x' in string.__all__", "string.__all__.append('x')"),
        ("typing", "hasattr(type(typing.List[int]), 'x')", "type(typing.List[int]).x = 1"),
        (
            "typing",
            "'[str' in str(typing.List[typing.Union[int, str] if x else int])",
            "typing.List[typing.Union[str, int]]",
        ),
        ("enum", "hasattr(enum.Enum, 'x')", "enum.IntEnum.__mro__[-2].x = 1"),
        ("random", "random.random() == random.Random(1).random()", "random.seed(1)"),
        ("decimal", "decimal.getcontext().prec == 3", "decimal.getcontext().prec = 3"),
        ("sys", "sys.getrecursionlimit() == 5000", "sys.setrecursionlimit(5000)"),
        ("gc", "not gc.isenabled()", "gc.disable()"),
        ("atexit", "atexit._ncallbacks() > 0", "atexit.register(int)"),
        ("threading", "threading.active_count() > 1", "threading.Timer(60, int).start()"),
        ("builtins", "hasattr(builtins, 'x')", "builtins.x = 1"),
        ("math", "'x' in len.__self__.__dir__()", "globals()['__builtins__']['x'] = 1"),
    ] {
        let source =
            format!("import {module}\ndef f(x=0):\n    was_there = {is_there}\n    {leave}\n    return was_there");
        course.expect_python(&source, &[]);
    }
}

#[test]
fn ordinary_code_keeps_its_process() {
    // A case that finds its process's clock already past where the last one left it is in the same process.
    let source = "
        import time
        start = time.process_time()
        import heapq, itertools, json, math, random, re
        from collections import Counter, defaultdict, deque
        from collections.abc import Iterable
        from dataclasses import dataclass, field
        from enum import Enum
        from functools import lru_cache
        from typing import Final, Generic, NamedTuple, Optional, TypeVar
        class Kind(Enum): A = 1
        class Pair(NamedTuple): x: int
        class Box(Generic[TypeVar('T')]): pass
        @dataclass(order=True)
        class Job: after: Optional['Job'] = field(default=None)
        @lru_cache
        def f():
            re.findall('a', json.dumps(Counter(deque([random.random(), type(Job()).__name__]))))
            while time.process_time() < start + 0.005: pass
            return '<<%s>>' % f'{start:09.5f} {time.process_time():09.5f}'";
    let course = Course::new(&rules(&["f() -> 0"; 10]));
    let spans = drawn(course.submit("main.py", source), &[]);
    let spans: Vec<(&str, &str)> = spans.iter().filter_map(|span| span.split_once(' ')).collect();
    let follows_another = |(start, _): &&(&str, &str)| spans.iter().any(|(_, end)| end <= start);
    // The first process does not count, as it alone has had to start Python.
    assert!(spans.iter().filter(follows_another).count() > 2, "{spans:?}");
}

#[test]
fn one_cases_garbage_takes_none_of_the_next_ones_memory() {
    let source = "def f():\n    cycle = [bytes(150 << 20)]\n    cycle.append(cycle)\n    return 1";
    Course::new(&rules(&["f() -> 1"; 3])).expect_python(source, &[]);
}

#[test]
fn the_harness_outlives_what_the_code_replaces() {
    let course = Course::new(&rules(&["f([1]) -> {'a': [1.5, 'é']}\ng() -> raises(KeyError)\nlen(f(0)) -> 1"]));
    for meddling in [
        "for name in 'len type str isinstance list dict map getattr iter id zip open'.split(): setattr(builtins, name, 0)",
        "builtins.__import__ = None",
        "sys.stdout = sys.stdin = io.StringIO()",
        "del sys.stdout",
        "sys.stdout.close()",
        "sys.stdout = io.TextIOWrapper(sys.stdout.detach())",
        "class Out:\n    def flush(self): raise KeyError\nsys.stdout = Out()",
        "open(1, 'w').close(); open(0).close()",
    ] {
        let source =
            format!("import builtins, io, sys\ndef f(_): return {{'a': [1.5, 'é']}}\ndef g(): {{}}[0]\n{meddling}");
        course.expect_python(&source, &[]);
    }
}

#[test]
fn a_made_starter_loads() {
    for interface in [
        "def f(tree: Node) -> Edge\nclass Node:\n    edges: list[Edge]\nclass Edge:\n    to: 'Node' | None",
        "class Dog(Animal, Pet):\n    def bark(self) -> Self\nclass Animal(ABC):\n    @abstractmethod\n    def eat(self) -> None",
        "class Stack(Generic[T]):\n    def list(self) -> list[T]\n    def pop(self) -> list[T]\ndef f(s: Stack[int]) -> any | None",
        "@dataclass\nclass A:\n    xs: list[int] = []\n    at: P = P(0)\n    d: dict = {'a': 1}\n@dataclass\nclass P:\n    x: int",
        "@dataclass\nclass A:\n    x: int = 0\n@dataclass\nclass B(A):\n    y: int",
        "def f(n: int = LIMIT - 1, x: float = math.inf, c: Colour = Colour.RED) -> date\nLIMIT: int\nclass Colour(Enum):\n    RED = auto()",
        "Grid = list[list[Cell]]\nclass Cell:\n    SIZE: int\n    def f(self, n: int = SIZE) -> datetime.date",
        "def logged(f: Callable) -> Callable\n@logged\ndef g() -> None\n@timed(1)\ndef h() -> None",
        "class A:\n    @property\n    def x(self) -> int\n    @x.setter\n    def x(self, to: int) -> None\nclass Oops(ValueError)",
    ] {
        let course = Course::new(
            &json!({"interface": interface, "rules": [{"name": "R", "cases": {"c": "1 -> 1"}}]}).to_string(),
        );
        course.run(&["start", "p", "mine"]).exits(0);
        // The starter itself earns nothing.
        let started = course.read_all("mine") + "work = 1\n";
        let run = course.submit("main.py", &started).grade();
        assert_eq!(run.code, 0, "{started}{}", run.text);
    }
}

#[test]
fn a_long_case_keeps_the_replies_that_came_before_a_crash_or_a_hang() {
    let steps =
        |wrong: usize| (0..900).map(move |n| format!("f({n}) -> '{}'\n", "x".repeat(n + usize::from(n == wrong))));
    for (end, verdict) in [("while True: pass", "time-limit"), ("import os; os.abort()", "error")] {
        let source = format!("def f(n):\n    if n == 800:\n        {end}\n    return 'x' * n\n");
        for (wrong, verdict, step) in [(900, verdict, "f(800)"), (799, "wrong-answer", "f(799)")] {
            let rule = serde_json::json!({"name": "R", "cases": {"c": steps(wrong).collect::<String>()}});
            let course = Course::new(&format!("limits: {{time_ms: 500}}\nrules: [{rule}]"));
            let result = course.submit("main.py", &source).json().result();
            assert_eq!(result["rules"][0]["verdict"], verdict);
            assert_eq!(result["rules"][0]["failures"][0]["step"], step);
        }
    }
}

#[test]
fn two_pythons_of_one_version_can_share_a_cache() {
    let course = Course::new(&one_rule("f() -> 1"));
    course.write("main.py", "def f(): return 1").write("other/bin/.keep", "");
    let install = "import os, shutil, sys; shutil.copy(sys._base_executable, 'other/bin/python3'); \
        os.symlink(sys.base_prefix + '/lib', 'other/lib')";
    Run::of(plain_python().args(["-c", install]).current_dir(course.path(""))).exits(0);
    let grade = || {
        let mut command = course.command(&["main.py"]);
        command.env("GRADE_CACHE", course.path("cache"));
        command
    };
    Run::of(grade().env("GRADE_PYTHON", course.path("other/bin/python3"))).exits(0);
    std::fs::remove_dir_all(course.path("other")).unwrap();
    Run::of(&mut grade()).exits(0);
}

#[test]
fn what_another_student_imported_changes_no_verdict() {
    let course = Course::new(&rules(&["f() -> 'a%20b'"]));
    let asking = "import urllib\ndef f(): return urllib.parse.quote('a b')";
    let importing = "import argparse, csv, pathlib\ndef f(): return 'a%20b'";
    for (student, source) in [("a", asking), ("b", importing), ("c", asking), ("d", "from csv import f")] {
        course.write(&format!("class/{student}/main.py"), source);
    }
    course.write("class/d/csv.py", "def f(): return 'a%20b'");
    let rows = super::class::rows(&course, &["class", "class", "--jobs", "1"]);
    assert_eq!(rows, ["a", "b", "c", "d"].map(|name| format!("{name} passed 1")));
}
