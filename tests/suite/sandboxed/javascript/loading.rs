//! What plain `node` runs, we run.

use serde_json::json;

use super::courses::{rules, steps, submit_with};
use crate::course::{Course, Run};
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

#[test]
fn javascript_is_not_troubled_by_a_package_around_the_temporary_folder() {
    let course = steps(&["f() -> 1"]);
    course.write("tmp/package.json", r#"{"type": "module"}"#);
    submit_with(&course, &[("main.js", "const f = () => require('./one');"), ("one.js", "module.exports = 1;")]);
    Run::of(course.command(&["mine"]).env("TMPDIR", course.path("tmp"))).exits(0);
}
