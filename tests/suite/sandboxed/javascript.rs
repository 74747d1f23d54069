//! What is particular to JavaScript.

use serde_json::{Value, json};

use crate::course::{Course, one_rule};
use crate::samples::*;

#[test]
fn javascript_takes_any_module_style() {
    let course = Course::new(TALLY);
    for (main, helper) in [
        (format!("{}module.exports = Tally;", JAVASCRIPT.source), String::new()),
        (format!("export default {}", JAVASCRIPT.source.replace("addTo", "add_to")), String::new()),
        ("const { Tally } = require('./my-tally');".to_owned(), format!("{}exports.Tally = Tally;", JAVASCRIPT.source)),
        (
            "import 'node:fs';\nimport { Tally } from './my-tally.js';\nawait 0;".to_owned(),
            format!("export {}", JAVASCRIPT.source),
        ),
        (
            format!(
                "if (require.main === module) throw 1;\nloads = (typeof loads === 'undefined' ? 0 : loads) + 1;\nif (loads > 1) throw 2;\n{}",
                JAVASCRIPT.source
            ),
            String::new(),
        ),
    ] {
        course
            .submit("main.js", &main)
            .write("mine/p/my-tally.js", &helper)
            .expect(&[])
            .run(&["mine/p/main.js"])
            .exits(0);
    }
    course
        .submit("main.js", "const _ = require('lodash');")
        .expect(NOT_LOADED)
        .grade()
        .says(&["standard library", "main.js:1"]);
}

#[test]
fn a_javascript_dict_is_an_object_or_a_map_as_the_student_likes() {
    let steps = "counts = {'size': 1, 'a': 2}\nbump(counts, 'a') -> 2\nbump(counts, 'get') -> 3\nbump({1: 5}, 1) -> 1\ncounts -> {'size': 1, 'a': 3, 'get': 1}";
    let course = Course::new(&format!("languages: [javascript]\n{}", one_rule(steps)));
    course
        .submit(
            "main.js",
            "module.exports = (d, key) => { d[key] = (d[key] ?? 0) + 1; return Object.keys(d).length; };",
        )
        .expect(&[]);
    course.submit("main.js", "const bump = (d, key) => [...d.set(key, (d.get(key) ?? 0) + 1)].length;").expect(&[]);
}

/// A problem with a rule for each of `cases`, named by its position, so that a failure tells which it was.
fn rules(head: &str, cases: &[Value]) -> Course {
    let rule = |(at, case): (usize, &Value)| format!("  - {}\n", json!({"name": at.to_string(), "cases": {"c": case}}));
    let rules: String = cases.iter().enumerate().map(rule).collect();
    Course::new(&format!("languages: [javascript]\n{head}\nrules:\n{rules}"))
}

fn steps(cases: &[&str]) -> Course {
    rules("", &cases.iter().map(|case| json!(case)).collect::<Vec<_>>())
}

/// Each part of `text` that lies between `<` and `>`.
fn bracketed(text: &str) -> Vec<String> {
    text.split('<').skip(1).map(|rest| rest.split('>').next().unwrap().to_owned()).collect()
}

/// Submits the first of `files`, and provides the others.
fn submit_with<'a>(course: &'a Course, files: &[(&str, &str)]) -> &'a Course {
    let _ = std::fs::remove_dir_all(course.path("problems/p/provided"));
    for (name, text) in &files[1..] {
        course.write(&format!("problems/p/provided/{name}"), text);
    }
    course.submit(files[0].0, files[0].1)
}

#[test]
fn javascript_recurses_deeply_but_not_for_ever() {
    let course = steps(&["depth(100000) -> 100000", "depth(-1) -> raises(Exception)", "depth(1) -> 1"]);
    course.submit("main.js", "const depth = (n) => (n === 0 ? 0 : [n - 1].map((m) => 1 + depth(m))[0]);");
    course.expect(&[("1", "error")]).grade().says(&["keeps calling itself", "main.js:1"]);
}

#[test]
fn javascript_programs_run_as_under_plain_node() {
    let course = rules("", &[json!({"stdin": "a\nb\n", "stdout": "a\nb"})]);
    let programs: &[&[(&str, &str)]] = &[
        &[
            ("main.js", "console.log(require('./w').a);\nconsole.log('b');\nreturn;\nthrow 1;"),
            ("w.json", r#"{"a": "a"}"#),
        ],
        &[
            ("main.js", "console.log(require('./one'));\nconsole.log(require(require.resolve('./two')));"),
            ("one/index.js", "module.exports = require('../a.json');"),
            ("two/package.json", r#"{"main": "b.js"}"#),
            ("two/b.js", "module.exports = 'b';"),
            ("a.json", r#""a""#),
        ],
        &[
            (
                "main.mjs",
                "import './a.mjs';\nimport b from './b.cjs';\nimport { createRequire } from 'node:module';\n\
                 if (createRequire(import.meta.url)('./b.cjs') !== b) throw 1;",
            ),
            ("a.mjs", "console.log('a');"),
            ("b.cjs", "console.log('b'); module.exports = {};"),
        ],
        &[
            (
                "main.js",
                "const show = (m) => console.log(m.text);\n\
                 if (process.features.require_module) show(require('./m.mjs'));\nelse import('./m.mjs').then(show);",
            ),
            ("m.mjs", "export const text = 'a\\nb';"),
        ],
        &[("main.js", "Promise.resolve('b').then(console.log);\nprocess.nextTick(console.log, 'a');")],
        &[(
            "main.js",
            "process.on('uncaughtException', (e) => console.log(e));\nsetTimeout(console.log, 1, 'b');\nthrow 'a';",
        )],
        &[("main.js", "process.memoryUsage();\nprocess.exitCode = 0;\nprocess.stdin.pipe(process.stdout);")],
        &[(
            "main.js",
            "const threads = require('worker_threads');\n\
             if (threads.isMainThread) new threads.Worker(__filename).on('message', console.log);\n\
             else threads.parentPort.postMessage('a\\nb');",
        )],
    ];
    for files in programs {
        submit_with(&course, files).expect(&[]);
    }
    course.submit("main.js", "console.log('a\\nb');\nprocess.exitCode = 3;").expect(&[("0", "error")]);
}

#[test]
fn javascript_names_are_found_whatever_else_the_file_does() {
    let course = steps(&["f() -> 1"]);
    for source in [
        "const f = () => 1;\nif (require.main !== module) return;\nthrow 1;",
        "/* a */ 'use strict';\nfunction f() { return this === undefined ? 1 : 0; }",
        "// 'use strict'\nfunction f() { return this === undefined ? 0 : 1; }",
        "function eval() { return 0; }\nconst f = () => 1;",
    ] {
        course.submit("main.js", source).expect(&[]);
    }
}

#[test]
fn the_javascript_harness_needs_none_of_the_built_ins() {
    let course = steps(&[
        "echo([1, {'a': {2}}, 'é', 2 ** 70, 0.5]) -> [1, {'a': {2}}, 'é', 2 ** 70, 0.5]",
        "len(list(echo({3: 1, 2: 1}))) -> 2",
        "later(3) -> 3",
        "refuse() -> raises(ValueError, 'no')",
        "crash() -> 1",
    ]);
    let source = "
        'use strict';
        const echo = (x) => x, later = async (x) => x, Failure = Error;
        function refuse() { throw new Failure('no'); }
        function crash() { null.x; }
        const { getOwnPropertyNames } = Object, all = globalThis;
        const classes = [Array, Map, Set, String, Promise, Function, RegExp, Object, Number];
        const owners = [JSON, Reflect, Math, console, ...classes, ...classes.map((each) => each.prototype)];
        Error.prepareStackTrace = () => { throw 1; };
        for (let at = 0; at < owners.length; at++) {
          const names = getOwnPropertyNames(owners[at]);
          for (let each = 0; each < names.length; each++) {
            try { if (names[each] !== 'constructor' && typeof owners[at][names[each]] === 'function') owners[at][names[each]] = null; } catch {}
          }
        }
        Array.prototype[Symbol.iterator] = null;
        Object.prototype.value = Object.prototype.get = 1;
        all.JSON = all.Map = all.Promise = all.eval = all.Array = undefined;
    ";
    course.submit("main.js", source).expect(&[("4", "error")]).grade().says(&["TypeError", "main.js:4"]);
}

#[test]
fn a_javascript_dict_keeps_its_order_and_its_keys() {
    let uses = [
        ("[...d.keys()]", "[3, 1]"),
        ("[...new Map(d)]", "[[3, 'a'], [1, 'b']]"),
        ("Object.entries(d)", "[['3', 'a'], ['1', 'b']]"),
        ("{ const keys = []; for (const key in d) keys.push(key); return keys; }", "['3', '1']"),
        ("JSON.stringify(d)", r#"'{"3":"a","1":"b"}'"#),
        (
            "[d instanceof Map, d.size, d.has(3), d.has('3'), d[3], d.hasOwnProperty(1)]",
            "[True, 2, True, False, 'a', True]",
        ),
        ("{ const [copy] = structuredClone([d]); copy.delete(1); return [copy, d.size]; }", "[{3: 'a'}, 2]"),
        ("{ d[2] = 'c'; delete d[3]; d.set(0, 'd'); return [...d.keys()]; }", "[1, 2, 0]"),
        ("{ d[2] = 'c'; return d; }", "{1: 'b', 2: 'c', 3: 'a'}"),
        ("({ ...Object.freeze(d) })", "{1: 'b', 3: 'a'}"),
        (
            "['size' in d, 'constructor' in d, d['size'] ?? 0, d.size ?? 0, `${d}`]",
            "[False, False, 0, 0, '[object Object]']",
        ),
    ];
    let cases =
        uses.iter().enumerate().map(|(at, (_, result))| json!(format!("f{at}({{3: 'a', 1: 'b'}}) -> {result}")));
    let source: String =
        uses.iter().enumerate().map(|(at, (body, _))| format!("const f{at} = (d) => {body};\n")).collect();
    rules("", &cases.collect::<Vec<_>>()).submit("main.js", &source).expect(&[]);
}

#[test]
fn a_javascript_dict_counts_words_that_are_named_like_members() {
    let words = "['size', 'get', 'set', 'constructor', '__proto__', 'toString', 'get']";
    let counts = "{'size': 1, 'get': 2, 'set': 1, 'constructor': 1, '__proto__': 1, 'toString': 1}";
    let case =
        |name| format!("d = {{}}\n{name}(d, {words})\nd -> {counts}\nsize(d) -> 1\nsize({{'a': 5, 'b': 5}}) -> 2");
    let source = "
        const size = (d) => d.size;
        function assigning(d, words) { for (const word of words) d[word] = (d[word] || 0) + 1; }
        function adding(d, words) { for (const word of words) { d[word] ??= 0; d[word]++; } }
        function setting(d, words) { for (const word of words) d.set(word, (d.get(word) ?? 0) + 1); }
    ";
    steps(&[&case("assigning"), &case("adding"), &case("setting")]).submit("main.js", source).expect(&[]);
}

#[test]
fn only_what_javascript_code_throws_is_the_expected_error() {
    let deliberate = [
        "throw new TypeError('x');",
        "throw 'x';",
        "class Own extends RangeError {} throw new Own();",
        "throw new ReferenceError('x is not defined');",
        "require('assert')(false);",
        "return Promise.reject(Error('x'));",
        "try { null.x; } catch (error) { /* throw it */ throw error; }",
        "return (async () => null.x)().catch((error) => Promise.reject(error));",
        "return new Promise((_, no) => { try { null.x; } catch (error) { no(error); } });",
    ];
    // Each with its counterpart.
    let accidents = [
        ("[][0].x;", "TypeError"),
        ("[].reduce(Math.max);", "TypeError"),
        ("try { (0)(); } finally { 'throw x'; }", "TypeError"),
        ("throw new Error(null.x);", "AttributeError"),
        ("BigInt('x');", "ValueError"),
        ("return (async () => JSON.parse('{'))();", "ValueError"),
        ("new Array(-1);", "RangeError"),
        ("1n / 0n;", "ZeroDivisionError"),
        ("require('fs').readFileSync('none');", "FileNotFoundError"),
    ];
    let (mut source, mut cases, mut failing) = (String::new(), Vec::new(), Vec::new());
    let meant = deliberate.map(|body| (body, "KeyError"));
    for (at, (body, kind)) in meant.iter().chain(&accidents).enumerate() {
        source += &format!("function f{at}() {{ {body} }}\n");
        cases.push(json!(format!("f{at}() -> raises({kind})")));
        if at >= meant.len() {
            failing.push(cases.len().to_string());
            cases.push(json!(format!("f{at}() -> raises(Exception)")));
        }
    }
    let failing: Vec<_> = failing.iter().map(|rule| (rule.as_str(), "wrong-answer")).collect();
    rules("", &cases).submit("main.js", &source).expect(&failing).grade().says(&["by accident"]);
}

#[test]
fn a_javascript_starter_loads_and_earns_nothing() {
    let interface = "interface: |
  class Error(Exception): ...
  @dataclass
  class Node:
      constructor: int
      next: Node | None = None
      def delete(self, this: int, a_b: int, aB: int) -> None
  def delete(new: int, *rest: int, last: int = 0, **options: int) -> None
  def require(x_: int) -> None
  def type_(eval: int) -> None
  def is_2_x() -> None";
    let cases = [
        json!("Node(1).delete(1, 2, 3) -> raises(ValueError)"),
        json!("delete(1) -> raises(Exception)"),
        json!("require(1) -> raises(ValueError)"),
        json!("type_(1) -> raises(ValueError)"),
        json!("is_2_x() -> raises(ValueError)"),
        json!({"stdin": "1", "stdout": ""}),
        json!("Node(1).next -> None"),
    ];
    let course = rules(interface, &cases);
    course.run(&["start", "p", "mine", "--language", "javascript"]).exits(0);
    course.expect(&["0", "1", "2", "3", "4", "5", "6"].map(|rule| (rule, "error")));
    for rule in ["0", "1", "2", "3", "4", "5"] {
        course.run(&["mine", "--rule", rule]).says(&["has not been written yet"]);
    }
}

#[test]
fn javascript_draws_the_same_numbers_in_every_case() {
    let course = steps(&["draw() -> ''", "draw() -> ''"]);
    for draw in ["Math.random()", "crypto.randomUUID()", "require('crypto').randomBytes(9).toString('hex')"] {
        course.submit("main.js", &format!("const draw = () => `<${{{draw}}}>`;"));
        let drawn = |seed: &str| bracketed(&course.run(&["mine", "--seed", seed]).out);
        let first = drawn("1");
        assert!(first.len() >= 2 && first.iter().all(|each| *each == first[0]), "{first:?}");
        assert_eq!(first, drawn("1"));
        assert_ne!(first, drawn("2"));
    }
}

#[test]
fn no_javascript_case_leaves_anything_for_the_next() {
    // What one case does, and what would be true in the next if that lasted.
    let traces = [
        ("Math.sum = 1", "Math.sum"),
        ("[].constructor['proto' + 'type'].at = 1", "[].at === 1"),
        ("({})['toString'].seen = 1", "({}).toString.seen"),
        ("[].map.seen = 1", "[].map.seen"),
        ("Object.defineProperty([].map, 'seen', { value: 1 })", "[].map.seen"),
        ("delete ''.__proto__.trim", "!''.trim"),
        ("[].keys().__proto__.seen = 1", "[].values().seen"),
        ("Object.freeze(JSON)", "Object.isFrozen(JSON)"),
        ("Object.defineProperty(this, 'fixed', { value: 1 })", "this.fixed"),
        ("undeclared = 1", "this.undeclared"),
        ("parseInt = 1", "parseInt === 1"),
        ("URL.seen = 1", "URL.seen"),
        ("console.log = 1", "console.log === 1"),
        ("Error.stackTraceLimit = 1", "Error.stackTraceLimit === 1"),
        ("/(z)/.test('z')", "RegExp.$1 === 'z'"),
        ("require('./w.json').seen = 1", "require('./w.json').seen"),
        ("require('path').seen = 1", "require('path').seen"),
        ("require('fs').writeFileSync('note', '')", "require('fs').existsSync('note')"),
        ("setTimeout(() => (Math.late = 1))", "await new Promise((go) => setTimeout(go, 5)) || Math.late"),
        ("(async () => { for (let n = 0; n < 99; n++) await 0; Math.later = 1; })()", "Math.later"),
        ("Promise.reject(1)", "await new Promise((go) => setTimeout(go, 1))"),
    ];
    let (mut source, mut cases) = (String::new(), Vec::new());
    for (at, (leave, find)) in traces.iter().enumerate() {
        source += &format!("function leave{at}() {{ {leave}; }}\nasync function find{at}() {{ return !!({find}); }}\n");
        cases.extend([json!(format!("leave{at}() -> None")), json!(format!("find{at}() -> False"))]);
    }
    submit_with(&rules("", &cases), &[("main.js", &source), ("w.json", "{}")]).expect(&[]);
}

#[test]
fn javascript_keeps_its_process_until_there_is_reason_not_to() {
    // The name of its folder tells one process from another.
    let source = "
        const assert = require('assert');
        async function where(d) {
          for (i of new Set([Math.random(), JSON.stringify(d), d.size, new Date(0), new Int32Array(9)])) Object.freeze([i]);
          assert.throws(() => { throw new RangeError(); });
          console.log(`<${__dirname.replaceAll('/', '')}>`);
        }
        const litter = () => void new ArrayBuffer(150e6);
    ";
    let [place, litter] = ["where({}) -> 0", "litter() -> None"];
    let run = steps(&[place, place, place, place, litter, place]).submit("main.js", source).grade();
    let folders = bracketed(&run.out);
    // A case that happens to be slow ends its process too.
    assert!(folders[..4].windows(2).any(|pair| pair[0] == pair[1]), "{}", run.out);
    assert_ne!(folders[3], folders[4]);
}

#[test]
fn javascript_has_its_memory_limit_and_no_more() {
    let course = rules("limits: {memory_mb: 100}", &[json!("take(95) -> 95"), json!("take(250) -> 250")]);
    course.submit("main.js", "const take = (mb) => new ArrayBuffer(mb << 20).byteLength >> 20;");
    course.expect(&[("1", "memory-limit")]);
}

#[test]
fn javascript_prompts_can_be_ignored() {
    let problem = |is_ignoring| {
        let case = json!({"stdin": "Al\nBo", "stdout": "Hi Al\nHi Bo"});
        let rule = json!({"name": "R", "ignore_prompts": is_ignoring, "cases": {"c": case}});
        Course::new(&format!("languages: [javascript]\nrules:\n  - {rule}\n"))
    };
    let (ignoring, strict) = (problem(true), problem(false));
    let head = "import fs from 'fs'; import readline from 'readline'; import promises from 'readline/promises';
        const ask = () => process.stdout.write('Name: '), greet = (name) => console.log('Hi', name);
        const open = (from) => from.createInterface({ input: process.stdin, output: process.stdout });";
    for body in [
        "const r = open(readline); r.question('A: ', (a) => { greet(a); r.question('B:\\n', (b) => { greet(b); r.close(); }); });",
        "const r = open(promises); greet(await r.question('A: ')); greet(await r.question('B: ')); r.close();",
        "for (const _ of 'ab') { const r = open(promises); greet(await r.question('A: ')); r.close(); }",
        "const r = open(readline); r.prompt(); r.on('line', (name) => { greet(name); r.prompt(); });",
        "ask(); let n = 0; open(readline).on('line', (name) => { greet(name); if (!n++) ask(); });",
        "const lines = open(readline)[Symbol.asyncIterator](); for (const _ of 'ab') { ask(); greet((await lines.next()).value); }",
        "ask(); process.stdin.on('data', (text) => `${text}`.trim().split('\\n').forEach((name) => greet(name)));",
        "ask(); for (const name of fs.readFileSync(0, 'utf8').trim().split('\\n')) greet(name);",
        "for (const _ of 'ab') { const b = Buffer.alloc(3); ask(); fs.readSync(0, b); greet(b.toString('utf8', 0, 2)); }",
    ] {
        ignoring.submit("main.mjs", &format!("{head}\n{body}")).expect(&[]);
    }
    let source = format!("{head}\nask(); greet(fs.readFileSync(0, 'utf8').slice(0, 2)); greet('Bo');");
    strict.submit("main.mjs", &source).expect(&[("R", "wrong-answer")]);
    let unasked = format!("{head}\nfs.readFileSync(0); ask(); greet('Al'); greet('Bo');");
    ignoring.submit("main.mjs", &unasked).expect(&[("R", "wrong-answer")]);
}

#[test]
fn javascript_reaches_files_above_its_own_folder() {
    let course = steps(&["f(1) -> 'hi'", "f(None) -> 'hi'"]);
    course
        .submit("src/main.js", "const { word } = require('../lib/word');\nconst f = (x) => word(x);")
        .write(
            "mine/p/lib/word.js",
            "const words = require('../words.json');\nexports.word = (x) => words[x.toFixed()];",
        )
        .write("mine/p/words.json", r#"["", "hi"]"#);
    course.expect(&[("1", "error")]).grade().says(&["../lib/word.js:2"]);
}
