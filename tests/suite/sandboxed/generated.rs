//! `generate`, `-> reference`, shrinking and `memory: bounded`.

use crate::course::{Course, PROJECT, Run, one_rule};

const SUMS: &str = "
rules:
  - name: G
    generate:
      steps: total(any.list(any.int(-50, 50), 0, 30))
";

fn shown_calls(run: &Run) -> Vec<String> {
    let result = run.result();
    let rule = result["rules"]
        .as_array()
        .unwrap()
        .iter()
        .find(|rule| rule["failures"][0]["case"].as_str().is_some_and(|case| case.contains("generated")));
    let failure = &rule.unwrap()["failures"][0];
    let steps = failure["steps"].as_array().into_iter().flatten().chain([&failure["step"]]);
    steps.map(|step| step.as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_seed_gives_the_same_cases_everywhere() {
    let steps = "f(any.of('a', 'b'), any.int(1, 9), any.float(0, 1), any.text('xyz', 2, 4), any.rising(1, 3))";
    let course = Course::new(&format!("rules:\n  - name: G\n    generate:\n      cases: 1\n      steps: {steps}\n"));
    course.write("problems/p/reference/main.py", "def f(*arguments): return 0");
    let drawn = |seed: &str| {
        course.run(&["export", "handout", seed, "--seed", seed]).exits(0);
        course.read(&format!("{seed}/problems/p/problem.yaml")).lines().last().unwrap().trim().to_owned()
    };
    let usual = r#"f("b", 6, 0.06494827923899682, "zzz", 2) -> 0"#;
    assert_eq!(drawn("0"), usual);
    assert_ne!(drawn("1"), usual);
}

#[test]
fn a_limiters_mistake_shrinks_to_a_few_calls_that_the_generators_could_make() {
    let course = Course::empty();
    let run = course.run(&[
        &format!("{PROJECT}/submissions/off-by-one"),
        "--problems",
        &format!("{PROJECT}/problems"),
        "--format",
        "json",
        "--reveal",
    ]);
    let calls: Vec<String> = shown_calls(&run).into_iter().filter(|step| step.contains("is_allowed")).collect();
    assert!((2..=3).contains(&calls.len()), "{calls:?}");
    let times: Vec<u64> = calls.iter().map(|call| call.split(", ").nth(1).unwrap().parse().unwrap()).collect();
    assert!(times.is_sorted(), "{calls:?}");
}

#[test]
fn lists_shrink_too() {
    let course = Course::new(SUMS);
    course.write("problems/p/reference/main.py", "def total(xs): return sum(xs)");
    course.expect_python("def total(xs): return sum(reversed(xs))", &[]);
    let run = course.submit("main.py", "def total(xs): return sum(x for x in xs if x < 40)").json();
    assert_eq!(shown_calls(&run), ["total([40])"]);
}

#[test]
fn a_draw_may_depend_on_an_earlier_one() {
    let steps = "['xs = any.list(any.int(0, 9), 1, 5)', 'at(xs, any.int(0, len(xs) - 1))']";
    let course = Course::new(&format!("rules: [{{name: G, generate: {{steps: {steps}}}}}]"));
    course
        .write("problems/p/reference/main.py", "def at(xs, n): return xs[n]")
        .expect_python("def at(xs, n): return xs[n:][0]", &[]);
}

#[test]
fn each_repeat_is_held_to_the_pattern_that_it_drew() {
    let steps = "['n = any.int(0, 150)', 'f(n) -> matches(\"x\" * n)', 'g() -> raises(OverflowError)']";
    let course = Course::new(&format!("rules: [{{name: G, generate: {{cases: 1, repeat: 400, steps: {steps}}}}}]"));
    let source = "def f(n): return 'x' * n\ndef g(): raise OverflowError";
    course.expect_python(source, &[]);
    course.expect_python(&source.replace("* n", "* min(n, 140)"), &[("G", "wrong-answer")]);
}

#[test]
fn the_reference_may_raise() {
    let course = Course::new(&one_rule("f(0) -> reference\nf(2) -> reference"));
    course.write(
        "problems/p/reference/main.py",
        "class Private(ValueError): pass\ndef f(n):\n    if not n: raise Private\n    return n",
    );
    course.expect_python("def f(n): return n or int('x')", &[]);
    course.expect_python("def f(n): return n", &[("R", "wrong-answer")]).grade().says(&["raises(ValueError)"]);
}

#[test]
fn a_reference_that_fails_gives_no_grade() {
    for reference in [
        None,
        Some("def total(:"),
        Some("def total(xs): return 1 / 0"),
        Some("def total(xs): return sum(sx)"),
        Some("def total(xs): return object()"),
        Some("def total(xs): exit()"),
    ] {
        let course = Course::new(SUMS);
        reference.inspect(|source| _ = course.write("problems/p/reference/main.py", source));
        let result =
            course.submit("main.py", "def total(xs): return sum(xs)").json().exits(2).omits(&["sum(sx)"]).result();
        assert!(result["status"] == "ungraded" && result["score"].is_null(), "{result}");
    }
}

#[test]
fn memory_must_stop_growing_in_every_language() {
    let course = Course::new(
        "
        languages: [python, javascript, rust]
        interface: |
          class Log:
              def add(self, n: int) -> int
        setup: log = Log()
        rules:
          - name: M
            memory: bounded
            generate: {cases: 1, repeat: 5000, steps: 'log.add(any.rising(1, 3))'}
        ",
    );
    // Each sweeps now and then, when it holds LIMIT numbers.
    let sources = [
        (
            "main.py",
            "class Log:\n    def __init__(self): self.kept = []\n    def add(self, n):\n        self.kept = self.kept if len(self.kept) < LIMIT else []\n        self.kept.append(n)\n        return n",
        ),
        (
            "main.js",
            "class Log { kept = []; add(n) { if (this.kept.length >= LIMIT) this.kept = []; this.kept.push(n); return n; } }",
        ),
        (
            "main.rs",
            "#[derive(Default)] struct Log(Vec<u64>);\nimpl Log { fn add(&mut self, n: u64) -> u64 { if self.0.len() >= LIMIT { self.0 = vec![] } self.0.push(n); n } }",
        ),
    ];
    course.write("problems/p/reference/main.js", &sources[1].1.replace("LIMIT", "1"));
    for (file, source) in sources {
        course.submit(file, &source.replace("LIMIT", "333")).expect(&[]);
        course
            .submit(file, &source.replace("LIMIT", "99999"))
            .expect(&[("M", "memory-limit")])
            .grade()
            .says(&["bytes per call"]);
    }
    // Python itself keeps each name that it has looked up, until its cache is full.
    let looks_up = "class Log:\n    def add(self, n):\n        getattr(self, 'k' * (n // 100), None)\n        return n";
    course.submit("main.py", looks_up).expect(&[]);
}

#[test]
fn memory_that_is_taken_once_is_told_from_a_container_that_doubles_once() {
    let course = Course::new(&format!(
        "
        languages: [python, javascript, rust]
        interface: |
          def add(n: int) -> int
        rules:
          - name: Generated
            memory: bounded
            generate: {{cases: 1, repeat: 5000, steps: 'add(any.rising(1, 1)) -> 0'}}
          - name: Written
            memory: bounded
            cases:
              c: |{}
        ",
        (1..=5000).map(|n| format!("\n                add({n}) -> 0")).collect::<String>()
    ));
    let python = "def add(n):\n    if n == 2000: import pickle\n    if n == 4000: 'a'.encode('cp1252')\n    return 0";
    course.submit("main.py", python).expect(&[]);
    let settles = "KEPT = []\ndef add(n):\n    if n < 1400: KEPT.append(str(n))\n    \
        if n == 2000: KEPT.append(bytes(90_000))\n    return 0";
    course.submit("main.py", settles).expect(&[("Written", "memory-limit")]);
    // The second is twice the first, as with one container that doubles.
    let tables = "KEPT = []\ndef add(n):\n    if n in (2000, 4000): KEPT.append(bytes(5 * n))\n    return 0";
    course.submit("main.py", tables).expect(&[("Written", "memory-limit")]);
    course.submit("main.py", &tables.replace("5 * n", "9000")).expect(&[("Written", "memory-limit")]);
    course.run(&["mine"]).says(&["do that at the start"]);
    let javascript = "function add(n) { if (n == 2500) require('crypto'); return 0; }";
    course.submit("main.js", javascript).expect(&[]);
    let sweeper = "recent = []\ndef add(n):\n    if n == 2000: import pickle\n    if n % 370 == 0: recent.clear()\n    \
        recent.append(str(n))\n    return 0";
    course.submit("main.py", sweeper).expect(&[]);

    let both = [("Generated", "memory-limit"), ("Written", "memory-limit")];
    let rust = |kept: &str, new: &str, add: &str| {
        let kept = format!("static KEPT: LazyLock<Mutex<{kept}>> = LazyLock::new(|| Mutex::new({new}));");
        let add = format!("fn add(n: i64) -> i64 {{ KEPT.lock().unwrap().{add}; 0 }}");
        course.submit("main.rs", &format!("use std::{{collections::*, sync::*}};\n{kept}\n{add}"))
    };
    rust("HashSet<i64>", "HashSet::with_capacity(3000)", "insert(n)").expect(&both);
    rust("(Vec<u8>, Vec<i64>)", "(vec![0; 500_000], Vec::with_capacity(4096))", "1.push(n)").expect(&both);
    for seen in ["const seen = new Set();", "globalThis.seen ??= new Set();"] {
        course.submit("main.js", &format!("{seen} function add(n) {{ seen.add(n); return 0; }}")).expect(&both);
    }
    let resizes = "room = bytes(100_000)\ndef add(n):\n    global room\n    \
        if n == 2000: room = bytes(200_000)\n    return 0";
    course.submit("main.py", resizes).expect(&[("Written", "memory-limit")]);
    let grows = "room = bytes(3000)\ndef add(n):\n    global room\n    \
        if n > len(room): room = bytes(FACTOR * n)\n    return 0";
    for factor in ["10", "30", "1000"] {
        course.submit("main.py", &grows.replace("FACTOR", factor)).expect(&both);
    }
    course.run(&["mine", "--rule", "Generated"]).says(&["do that at the start"]);
}

#[test]
fn containers_that_each_resize_once_are_told_from_one_that_stops_when_the_keys_run_out() {
    let course = Course::new(
        "
        languages: [rust]
        interface: |
          class Seen:
              def add(self, row: int, column: int) -> int
        setup: seen = Seen()
        rules:
          - name: Key
            memory: bounded
            generate: {cases: 1, repeat: 5000, steps: 'seen.add(any.int(0, 2999), 0) -> 0'}
          - name: Square
            memory: bounded
            generate: {cases: 1, repeat: 5000, steps: 'seen.add(any.int(0, 59), any.int(0, 49))'}
          - name: Several
            memory: bounded
            generate:
              cases: 1
              repeat: 2500
              steps: |
                # A secret.
                seen.add(any.int(0, 2999), len('#')) -> 0  # Another secret.
                seen.add(any.int(0, 2999), 1) -> 0
        ",
    );
    let seen = |add: &str| {
        format!(
            "#[derive(Default)]
            struct Seen {{ calls: usize, all: std::collections::HashSet<(i64, i64)>, tables: Vec<Vec<u8>> }}
            impl Seen {{ fn add(&mut self, row: i64, column: i64) -> i64 {{ self.calls += 1; {add}; 0 }} }}"
        )
    };
    let tables = "match self.calls { 1 => self.tables.push(vec![0; 26_000]), 2000 => self.tables.push(vec![0; 8192]), \
        4000 => self.tables.push(vec![0; 17_408]), 12_000 => self.tables.push(vec![0; 30_000]), _ => {} }";
    course.write("problems/p/reference/main.rs", &seen(""));
    course.run(&["export", "handout", "handout", "--seed", "7"]).exits(0);
    assert!(!course.read("handout/problems/p/problem.yaml").contains("secret"));
    let in_handout = || course.run(&["mine", "--problems", "handout/problems"]);

    course.submit("main.rs", &seen(tables)).expect(&[]);
    in_handout().exits(0);
    let all = [("Key", "memory-limit"), ("Square", "memory-limit"), ("Several", "memory-limit")];
    course.submit("main.rs", &seen("self.all.insert((row, column))")).expect(&all);
    in_handout().exits(1).says(&["0 of 3"]);
}

#[test]
fn a_slow_leak_among_many_live_entries_is_told_from_a_resize() {
    let course = Course::new(
        "
        languages: [rust]
        interface: |
          class Store:
              def add(self, key: int) -> int
        setup: store = Store()
        rules:
          - name: M
            memory: bounded
            generate: {cases: 1, repeat: 20000, steps: 'store.add(any.rising(1, 1)) -> 0'}
        ",
    );
    let store = "#[derive(Default)] struct Store(Vec<i64>);
        impl Store {
            fn add(&mut self, key: i64) -> i64 { if key < 3500 || key % 16 == 0 && key < UNTIL { self.0.push(key) } 0 }
        }";
    // It doubles twice in the usual longer run, as the leak does.
    course.submit("main.rs", &store.replace("UNTIL", "90_000")).expect(&[]);
    let leak = store.replace("UNTIL", "i64::MAX");
    course.submit("main.rs", &leak).expect(&[("M", "memory-limit")]);
    for stop in ["std::process::exit(0)", "panic!()"] {
        let stops_early = leak.replace("{ if key <", &format!("{{ if key > 150_000 {{ {stop} }} if key <"));
        course.submit("main.rs", &stops_early).expect(&[("M", "memory-limit")]);
    }
    let seldom_raises =
        store.replace("UNTIL {", "90_000 {").replace("{ if key <", "{ assert!(key % 30_000 > 0); if key <");
    course.submit("main.rs", &seldom_raises).expect(&[]);
}

#[test]
fn a_case_that_is_cleared_of_growth_must_still_write_what_it_should() {
    let steps = "          f() -> 0\n".repeat(2000);
    let rule =
        "  - name: R\n    memory: bounded\n    cases:\n      c:\n        writes: {out.txt: right}\n        steps: |\n";
    let course = Course::new(&format!("rules:\n{rule}{steps}"));
    let source = "calls = 0\ndef f():\n    global calls\n    calls += 1\n    if calls == 1000: import pickle\n    \
        if calls == 2000: open('out.txt', 'a').write('right')\n    return 0";
    course.expect_python(source, &[]);
    course.expect_python(&source.replace("right", "wrong"), &[("R", "wrong-answer")]);
}

#[test]
fn a_case_that_is_run_again_for_its_growth_gets_its_input_again() {
    let steps = "          f() -> 7\n".repeat(2000);
    let rule = "  - name: R\n    memory: bounded\n    cases:\n      c:\n        stdin: 7\n        steps: |\n";
    let interface = "languages: [python, javascript, rust]\ninterface: 'def f() -> int'";
    let course = Course::new(&format!("{interface}\nrules:\n{rule}{steps}"));
    let python = "calls, n = 0, int(input())\ndef f():\n    global calls\n    calls += 1\n    \
        if calls == 1000: import pickle\n    return n";
    course.submit("main.py", python).expect(&[]);
    let javascript = "let calls = 0; const n = Number(require('fs').readFileSync(0, 'utf8'));
        function f() { if (++calls == 1000) require('crypto'); return n; }";
    course.submit("main.js", javascript).expect(&[]);
    let rust = "use std::sync::atomic::*; static CALLS: AtomicU32 = AtomicU32::new(0);
        fn f() -> i64 {
            if CALLS.fetch_add(1, Ordering::Relaxed) != 1000 { return 7 }
            println!(); std::io::stdin().lines().next().unwrap().unwrap().trim().parse().unwrap()
        }";
    course.submit("main.rs", rust).expect(&[]);
}

#[test]
fn an_object_may_resize_once_and_the_harness_weighs_nothing() {
    let course = Course::new(
        "
        languages: [javascript, rust]
        interface: |
          class Log:
              def add(self, counts: dict[str, int]) -> int
              def refuse(self) -> int
        setup: log = Log()
        rules:
          - name: Dicts
            memory: bounded
            generate: {cases: 1, repeat: 5000, steps: 'log.add({\"a\": 1}) -> 0'}
          - name: Errors
            memory: bounded
            generate: {cases: 1, repeat: 5000, steps: 'log.refuse() -> raises(ValueError)'}
        ",
    );
    let javascript = "class Log { calls = 0; add() { return 0; }
        refuse() { if (++this.calls == 1800) this.table = Array(9999).fill(0); throw new Error('no'); } }";
    course.submit("main.js", javascript).expect(&[]);
    let rust = "#[derive(Default)] struct Log(usize, Vec<u8>);
        impl Log {
            fn add(&mut self, _: std::collections::HashMap<String, i64>) -> i64 {
                self.0 += 1;
                if self.0 == 3000 { self.1 = vec![0; 99999] }
                0
            }
            fn refuse(&self) -> Result<i64, String> { Err(String::new()) }
        }";
    course.submit("main.rs", rust).expect(&[]);
}

#[test]
fn the_answers_of_an_earlier_run_are_used_only_for_the_same_reference_and_seed() {
    let course = Course::new("rules: [{name: R, generate: {cases: 5, steps: 'f(any.int(1, 1000))'}}]");
    let grade = |seed| Run::of(course.command(&["mine", "--seed", seed]).env("GRADE_CACHE", course.path("cache")));
    course.write("problems/p/reference/main.py", "def f(n): return [n, None, 1.0]");
    course.submit("main.py", "def f(n): return [n, None, 1.0]");
    for seed in ["1", "1", "2", "1"] {
        grade(seed).exits(0);
    }
    assert!(course.read_all("cache/answers").contains("null,1.0]"));
    course.write("problems/p/reference/main.py", "def f(n): return None");
    grade("1").exits(1);
    grade("1").exits(1);
    course.submit("main.py", "def f(n): return None");
    grade("1").exits(0);
}

#[test]
fn the_answers_of_a_reference_that_reads_the_clock_are_not_kept() {
    let course = Course::new("rules: [{name: R, generate: {cases: 2, steps: 'f(any.int(1, 9))'}}]");
    let source = "import time\ndef f(n): return time.time() > n";
    course.write("problems/p/reference/main.py", source).submit("main.py", source);
    Run::of(course.command(&["mine"]).env("GRADE_CACHE", course.path("cache"))).exits(0);
    assert!(!course.path("cache/answers").exists());
}
