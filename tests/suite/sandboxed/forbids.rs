//! `forbids`: what counts as a use, what is the student's own, and what is no work at all.

use crate::course::Course;

const WRONG: &str = "wrong-answer";

fn forbidding(names: &str) -> Course {
    Course::new(&format!("rules:\n  - {{name: F, forbids: [{names}]}}\n"))
}

/// Grades the sources as one class, which is far quicker than one at a time.
#[track_caller]
pub fn judges(course: &Course, prelude: &str, allowed: &[&str], refused: &[&str]) {
    let sources = [allowed, refused].concat();
    for (n, source) in sources.iter().enumerate() {
        course.write(&format!("class/s{n:02}/main.py"), &format!("{prelude}{source}\n"));
    }
    course.run(&["class", "class", "--out", "out"]).exits(0);
    let graded: serde_json::Value = serde_json::from_str(&course.read("out/results.json")).unwrap();
    let mut misjudged = Vec::new();
    for (n, source) in sources.iter().enumerate() {
        let verdict = &graded["results"][n]["rules"][0]["verdict"];
        if verdict != if n < allowed.len() { "passed" } else { WRONG } {
            misjudged.push(format!("{verdict}: {source}"));
        }
    }
    assert!(misjudged.is_empty(), "{}", misjudged.join("\n\n"));
}

#[test]
fn forbids_looks_at_uses_and_not_at_words() {
    let course = Course::new(
        "rules:\n  - name: F\n    forbids: [sorted, sum, sort, heapq, itertools.permutations, while, list.reverse]\n",
    );
    for allowed in [
        "x = 'sorted'  # heapq",
        "def f(xs):\n    sum = 0\n    return sum",
        "import itertools\nitertools.chain()",
        "sum = 0\nfor n in [1]:\n    sum = sum + n",
        "x = 1\nif __name__ == '__main__':\n    assert sorted([]) == []",
        "class Q:\n    def sort(self): return 1\nq = Q()\nq.sort()\nQ().sort()",
        "class Heap:\n    def sum(self): return [sorted for sorted in []]\nHeap().sum()",
        "def sort(xs): return sort(xs[1:])",
    ] {
        course.expect_python(allowed, &[]);
    }
    for forbidden in [
        "order = sorted",
        "__name__ = '__main__'\nif __name__ == '__main__':\n    sorted([])",
        "sum = sum([1])",
        "while 0: pass",
        "[].reverse()",
        "class Mine(list):\n    def f(self): self.sort()",
        "def f(xs): xs.sort()",
        "import heapq as h",
        "from builtins import sum as add",
        "import itertools as i\ni.permutations",
        "from itertools import *\npermutations",
        "__import__('heapq')",
        "def f(xs, sorted=sorted): return sorted(xs)",
    ] {
        course.expect_python(forbidden, &[("F", WRONG)]);
    }
    course.submit("main.py", "x = 1").write("mine/p/test_main.py", "sorted([])").expect(&[]);
    course
        .submit("main.py", "import helper")
        .write("mine/p/helper.py", "\n\nx = 0\nsorted([])")
        .grade()
        .says(&["`sorted` is not allowed", "helper.py:2"]);
}

#[test]
fn a_script_that_reads_at_once_can_still_be_inspected() {
    let course =
        Course::new("rules:\n  - {name: P, cases: {c: {stdin: 1, stdout: 1}}}\n  - {name: F, forbids: [sorted]}\n");
    course.expect_python("print(input())", &[]).expect_python("print(*sorted(input()))", &[("F", WRONG)]);
}

#[test]
fn a_variable_is_the_students_wherever_it_is_set() {
    let allowed = [
        "for max in [1]:\n    print(max)",
        "if 1 > 0:\n    max = 1\nprint(max)",
        "try:\n    max = 1\nexcept ValueError as sum:\n    print(sum)",
        "def a():\n    global max\n    max = 1\ndef b(): return max",
        "class A:\n    max = 3\n    top = max",
        "fs = [lambda: max for max in [1]]",
        "import os\nos.path.join('a')",
    ];
    let refused = [
        "if 0: max = 1\nmax(1, 2)",
        "class A:\n    max = 3\n    def f(self): return max(1, 2)",
        "','.join([])",
        "import os.path\nos.path.split('a')",
        "import collections\ncollections.Counter().most_common()",
        "def f(xs): return getattr(xs, 'most_common')",
    ];
    judges(
        &forbidding("max, builtins.sum, str.join, os.path.split, collections.Counter.most_common"),
        "",
        &allowed,
        &refused,
    );
}

const CHAIN: &str = "\
from collections import defaultdict, namedtuple
from dataclasses import dataclass, field
class Chain:
    def __init__(self): self.head, self.count, self.links = None, 0, []
    def sort(self): self.head = 1
";

#[test]
fn the_students_own_method_is_theirs_however_it_is_reached() {
    let allowed = [
        "def f(c: Chain): c.sort()",
        "def f(c: 'Chain | None'): c.sort()",
        "def f(cs: dict[str, list[Chain]]): cs['a'][0].sort()",
        "def make(): return Chain()\ndef f(): make().sort()",
        "def f(c): c.sort()\ndef g(): f(Chain())",
        "def f(c):\n    if c.head: c.sort()",
        "def f(c):\n    if isinstance(c, Chain): c.sort()",
        "def f(c): return c.count + 1",
        "class Box:\n    def __init__(self): self.links = Chain()\n    def f(self): self.links.sort()",
        "class Box:\n    def __init__(self, c): self.c = c\n    @property\n    def it(self): return self.c\nBox(Chain()).it.sort()",
        "@dataclass\nclass Box:\n    c: Chain = field(default_factory=Chain)\ndef f(b: Box): b.c.sort()",
        "cs = []\ncs.append(Chain())\nfor n, c in enumerate(sorted(cs)): c.sort()",
        "cs = defaultdict(Chain)\nfor key, c in cs.items(): c.sort()",
        "graph = {Chain(): []}\nfor c in graph: c.sort()",
        "def two(): return Chain(), []\nc, xs = two()\nc.sort()",
        "class Ring(Chain):\n    def sort(self): super().sort()\n    def f(this): this.sort()\nRing().sort()",
        "class Ring(Chain): pass\nChain.sort(Ring())",
        "class Mine(list):\n    def sort(self): self.append(1)\nMine().sort()",
        "Row = namedtuple('Row', 'name index')\ndef f(row): return row.index",
    ];
    let refused = [
        "def f(items): items.sort()",
        "def f(items: list[Chain]): items.sort()",
        "def f(items: Chain): items.sort()\ndef g(): f([1])",
        "items = [Chain()]\nitems.sort()",
        "def f(c: Chain): c.links.sort()",
        "def f(c):\n    if c.head: c.links.sort()",
        "def f(c: Chain): list(c).sort()",
        "def two(): return Chain(), []\nc, xs = two()\nxs.sort()",
        "graph = {Chain(): []}\nfor xs in graph.values(): xs.sort()",
        "class Mine(list):\n    def sort(self): super().sort()",
        "class Mine(list):\n    def f(self): self.sort()",
        "def f(items): list.sort(items)",
        "def f(text): return text.count('a')",
        "order = [].sort",
    ];
    let course = forbidding("sort, count, index");
    judges(&course, CHAIN, &allowed, &refused);
    course.submit("main.py", &format!("{CHAIN}def f(c): c.sort()")).grade().says(&["main.py:6", "with a type hint"]);
    course
        .submit(
            "main.py",
            "import parts\nfrom parts import Chain as C\nC().sort()\nparts.Chain().sort()\nparts.count()",
        )
        .write("mine/p/parts.py", &format!("{CHAIN}def count(): return 0"))
        .expect(&[]);
    course.submit("main.py", "from parts import xs\nxs.sort()").write("mine/p/parts.py", &format!("{CHAIN}xs = []"));
    course.expect(&[("F", WRONG)]);
}

#[test]
fn the_interface_says_what_a_function_is_given() {
    let stub = "class Chain:\n    def sort(self) -> None\n  def a(c: Chain) -> None\n  def b(xs: list[int]) -> None";
    let course = Course::new(&format!("interface: |\n  {stub}\nrules: [{{name: F, forbids: [sort]}}]"));
    judges(&course, CHAIN, &["def a(c): c.sort()"], &["def b(xs: Chain): xs.sort()"]);
}

#[test]
fn provided_code_can_be_forbidden() {
    let course = forbidding("given.slow");
    course.write("problems/p/provided/given.py", "slow = fast = 1");
    judges(&course, "", &["import given\nx = given.fast"], &["import given\nx = given.slow", "from given import slow"]);
}

#[test]
fn no_work_earns_nothing() {
    let allowed = [
        "def f(xs): return 0",
        "answer = 42",
        "import types\ndef f(xs): return types.SimpleNamespace(sorted=xs).sorted",
        "print(1)",
        "f = lambda: 1\ndef g(): pass",
        "def f(): pass\ndef g(): return 1",
    ];
    let refused = [
        "",
        "# later",
        "def f(xs): return []\ndef g(xs): print('TODO')\ndef h(): raise Exception('todo')",
        "'Lab 1'\nimport math\n__author__ = 'me'",
        "def f(xs):\n    'Sorts.'\n    pass",
        "LIMIT = 3\ndef f(xs): ...\ndef g(): return\ndef h(): return None",
        "class A:\n    size: int\n    def f(self): raise NotImplementedError('later')",
        "def f(xs): pass\nprint(f([1]))\nif __name__ == '__main__':\n    x = f([2])",
    ];
    let course = forbidding("sorted");
    judges(&course, "", &allowed, &refused);
    course.submit("main.py", "pass").grade().says(&["There is no solution here yet"]);
    course.submit("main.py", "from parts import f").write("mine/p/parts.py", "def f(): return 1").expect(&[]);

    let course = Course::new("interface: 'def f(n: int) -> int'\nrules: [{name: F, forbids: [sorted]}]");
    judges(&course, "", &["f = abs"], &["x = 1", "def g(n): return n"]);

    let course = Course::new("rules: [{name: F, forbids: [if]}, {name: P, cases: {c: {stdin: 1, stdout: 1}}}]");
    let main = "if __name__ == '__main__':\n    ";
    let (script, stub) = (format!("{main}print(input())"), format!("def main(): pass\n{main}main()"));
    judges(&course, "", &[&script], &[&stub]);
}

#[test]
fn every_keyword_can_be_forbidden() {
    let source = "
        from os import sep as s
        async def f(xs):
            global g
            async with xs: await xs
            def h():
                nonlocal xs
                yield lambda: None
            class A: pass
            for x in xs:
                if x and s: break
                elif x or not s: continue
                else: del x
            while xs is True: assert False
            try: raise ValueError
            except ValueError: return 1 in xs
            finally: s
            match xs:
                case 1: s
    ";
    let keywords = "from import as async def global with await nonlocal yield lambda None class pass for if and break \
                    elif or not continue else del while is True assert False try raise except return in finally match case";
    let rule = |word| format!("  - {{name: '{word}', forbids: ['{word}']}}\n");
    let course = Course::new(&format!("rules:\n{}", keywords.split(' ').map(rule).collect::<String>()));
    course.expect_python(source, &keywords.split(' ').map(|word| (word, WRONG)).collect::<Vec<_>>());
    course.expect_python("x: None = 'if for while'  # else", &[]);
    judges(
        &forbidding("in, else"),
        "",
        &["for x in []:\n    if x: x\n    elif x: x"],
        &["x = 1 if 1 else 2", "1 not in []"],
    );
}

#[test]
fn a_name_that_could_never_be_found_is_the_authors_mistake() {
    let problem = |name: &str| {
        let stub = "def f(xs: list[int]) -> int\n  def copy(n: int) -> int\n  class Box:\n    size: int";
        let course = Course::new(&format!("interface: |\n  {stub}\nrules:\n  - name: F\n    forbids: [{name}]\n"));
        course.submit("main.py", "def f(xs): return xs[0]").grade()
    };
    for name in ["f.while", "f.sorted", "Box.sort", "xs.sort", "math.None", "2x"] {
        problem(name).exits(2).says(&["would never be found", "problem.yaml:8"]);
    }
    problem("copy.deepcopy").exits(0);
    let course = forbidding("f.sorted");
    course.write("problems/p/reference/main.py", "def f(xs): return xs").submit("main.py", "x = 1").grade().exits(2);
}
