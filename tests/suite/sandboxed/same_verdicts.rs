//! A rule's verdict depends on the submission, that rule and the seed, and on nothing else.

use std::collections::BTreeMap;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::Value;

use crate::course::Course;

const RULES: usize = 4;

/// Bodies for a function that gives 0 or 1: by luck, by what an earlier case left behind, or leaving something.
struct Habits {
    file: &'static str,
    opening: &'static str,
    function: fn(usize, &str) -> String,
    bodies: &'static [&'static str],
    students: usize,
    /// What makes it a program, which reads a function's number and prints its result.
    as_program: &'static str,
}

const PYTHON: Habits = Habits {
    file: "main.py",
    opening: "SEEN = []\nclass Thing: pass\n",
    function: |n, body| format!("def f{n}():\n    {body}\n"),
    bodies: &[
        "return 1",
        "return 0",
        "raise KeyError(1)",
        "SEEN.append(1); return len(SEEN) % 2",
        "import random; return random.randrange(2)",
        "from random import Random; return Random().randrange(2)",
        "import uuid; return uuid.uuid4().int % 2",
        "return list({'x', 'y', 'z'}).index('x') % 2",
        "things = [Thing() for _ in range(9)]; return things.index(next(iter(set(things)))) % 2",
        "things = [[n] for n in range(9)]; return min(things, key=id)[0] % 2",
        "kinds = {type(c, (), {}) for c in 'abcde'}; return ord(next(iter(kinds)).__name__) % 2",
        "return int(next(iter({f0, f1, f2, Thing})) in [f0, Thing])",
        "import math; math.mark = 1; return 1",
        "import math; return int(not hasattr(math, 'mark'))",
        "import json; json.decoder.mark = 1; return 1",
        "import json; return int(not hasattr(json.decoder, 'mark'))",
        "import collections; collections.Counter.mark = 1; return 1",
        "import collections; return int(not hasattr(collections.Counter(), 'mark'))",
        "open('mark', 'w').close(); return 1",
        "import os; return int(not os.path.exists('mark'))",
        "import sys; sys.setrecursionlimit(200); return 1",
        "down = lambda n: n and down(n - 1); return 1 - down(500)",
        "import sys; sys.stdin.mark = sys.stdout.buffer.mark = 1; return 1",
        "import sys; return int(not hasattr(sys.stdin, 'mark'))",
        "import sys; return int(not hasattr(sys.stdout.buffer, 'mark'))",
        "import sys; sys.argv.append('x'); return 1",
        "import sys; return len(sys.argv)",
        "import sys\n    with sys.stdin: return 1",
        "import sys; return int(sys.stdin.read() == '')",
        "import sys; sys.stdout.reconfigure(newline='\\r'); return 1",
    ],
    students: 44,
    as_program: "n = int(input())\nprint(f0() if n == 0 else f1() if n == 1 else f2() if n == 2 else f3())\n",
};

const JAVASCRIPT: Habits = Habits {
    file: "main.js",
    opening: "const SEEN = [];\n",
    function: |n, body| format!("function f{n}() {{ {body} }}\n"),
    bodies: &[
        "return 1;",
        "throw new Error('no');",
        "return SEEN.push(1) % 2;",
        "return Math.floor(Math.random() * 2);",
        "Math.mark = 1; return 1;",
        "return Math.mark ? 0 : 1;",
        "Object.getPrototypeOf([]).mark = 1; return 1;",
        "return [].mark ? 0 : 1;",
        "mark = 1; return 1;",
        "return typeof mark === 'undefined' ? 1 : 0;",
        "require('fs').mark = 1; return 1;",
        "return require('fs').mark ? 0 : 1;",
        "require('fs').writeFileSync('mark', ''); return 1;",
        "try { require('fs').readFileSync('mark'); return 0; } catch { return 1; }",
        "setTimeout(() => console.log('late'), 5); return 1;",
    ],
    students: 12,
    as_program: "console.log([f0, f1, f2, f3][Number(require('fs').readFileSync(0, 'utf8'))]());\n",
};

const RUST: Habits = Habits {
    file: "main.rs",
    opening: "use std::collections::HashSet;\n",
    function: |n, body| format!("fn f{n}() -> i64 {{ {body} }}\n"),
    bodies: &[
        "panic!(\"no\")",
        "*HashSet::from([0, 1]).iter().next().unwrap()",
        "(0..50).collect::<HashSet<i64>>().into_iter().next().unwrap() % 2",
        "static N: std::sync::atomic::AtomicI64 = std::sync::atomic::AtomicI64::new(1); N.swap(0, std::sync::atomic::Ordering::SeqCst)",
    ],
    students: 3,
    as_program: "",
};

type Verdicts = BTreeMap<(String, String), String>;

fn verdicts(document: &Value) -> Verdicts {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mut found = Verdicts::new();
    for result in document["results"].as_array().unwrap() {
        for rule in result["rules"].as_array().unwrap() {
            found.insert((text(&result["student"]), text(&rule["name"])), text(&rule["verdict"]));
        }
    }
    found
}

fn agree(habits: &Habits, as_programs: bool) {
    let stubs: String = (0..RULES).map(|n| format!("  def f{n}() -> int\n")).collect();
    let case = |n| if as_programs { format!("{{stdin: '{n}', stdout: '1'}}") } else { format!("f{n}() -> 1") };
    let rules: String =
        (0..RULES).map(|n| format!("  - {{name: R{n}, cases: {{a: {0}, b: {0}}}}}\n", case(n))).collect();
    let closing = if as_programs { habits.as_program } else { "" };
    let course = Course::new(&format!("languages: [python, javascript, rust]\ninterface: |\n{stubs}rules:\n{rules}"));
    let mut random = ChaCha8Rng::seed_from_u64(11);
    let students: Vec<String> = (0..habits.students).map(|n| format!("class/s{n}")).collect();
    for student in &students {
        // Neighbours in the list, so that what one rule leaves behind is often what the next looks for.
        let first = random.next_u32() as usize;
        let body = |n: usize| (habits.function)(n, habits.bodies[(first + n) % habits.bodies.len()]);
        let source = habits.opening.to_owned() + &(0..RULES).map(body).collect::<String>() + closing;
        course.write(&format!("{student}/{}", habits.file), &source);
    }
    let in_class = |options: &[&str]| {
        course.run(&[&["class", "class", "--out", "out", "--seed", "7"], options].concat()).exits(0);
        verdicts(&serde_json::from_str(&course.read("out/results.json")).unwrap())
    };
    let alone = |student: &String| verdicts(&course.run(&[student, "--seed", "7", "--format", "json"]).json());

    let whole: Verdicts = students.iter().flat_map(alone).collect();
    assert_eq!(whole.len(), RULES * students.len());
    assert!(whole.values().any(|verdict| verdict == "passed") && whole.values().any(|verdict| verdict != "passed"));
    let by_rule: Verdicts = (0..RULES).flat_map(|n| in_class(&["--rule", &format!("R{n}")])).collect();
    for (way, found) in
        [("by rule", by_rule), ("in a class", in_class(&[])), ("afresh", in_class(&["--new-processes"]))]
    {
        for (key @ (student, rule), verdict) in &whole {
            let source = course.read(&format!("class/{student}/{}", habits.file));
            assert_eq!(&found[key], verdict, "{rule} differs {way} for:\n{source}");
        }
    }
}

#[test]
fn python_gets_the_same_verdicts_however_it_is_graded() {
    agree(&PYTHON, false);
    agree(&PYTHON, true);
}

#[test]
fn javascript_gets_the_same_verdicts_however_it_is_graded() {
    agree(&JAVASCRIPT, false);
    agree(&JAVASCRIPT, true);
}

#[test]
fn rust_gets_the_same_verdicts_however_it_is_graded() {
    agree(&RUST, false);
}
