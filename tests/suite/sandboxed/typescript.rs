//! What is particular to TypeScript.

use std::os::unix::fs::PermissionsExt;

use crate::course::{Course, Run, one_rule};
use crate::systems::{as_separate_user, open_folder};

fn problem(steps: &str) -> Course {
    Course::new(&format!("languages: [typescript, javascript]\nlimits: {{time_ms: 1000}}\n{}", one_rule(steps)))
}

/// A course whose submission is `files`, and must give 3 for `f(1)`.
fn with(files: &[(&str, &str)]) -> Course {
    let course = problem("f(1) -> 3");
    for (name, source) in files {
        course.write(&format!("mine/p/{name}"), source);
    }
    course
}

#[test]
fn syntax_that_is_more_than_types_runs() {
    for source in [
        "enum E { A = 2 }\nconst enum F { B }\nfunction f(n: number) { return n + E.A + F.B + E[2].length - 1 }",
        "class C { constructor(private readonly n: number, public m = 2) {} get sum() { return this.n + this.m } }\n\
         export const f = (n: number) => new C(n).sum",
        "namespace N { export namespace M { export const two = 2 } }\nexport default function f(n: number) { return n + N.M.two }",
        "abstract class A<T> { abstract x: T }\nfunction f(n: string): string;\nfunction f(n: any) { return <number>n! + (2 satisfies number) }",
        "import fs = require('fs');\nfunction f(n: number) { return fs ? n + 2 : 0 }\nexport = { f };",
        "#!/usr/bin/env tsx\nimport * as fs from 'node:fs';\nconst f = (n: number) => n + 2;\n\
         if (require.main === module) fs.readFileSync('none');\nmodule.exports = { f };",
        "const more = (m: any, _: any) => (n: number) => m(n) + 2;\nclass C { @more static g(n: number) { return n } }\nconst f = C.g;",
        "export function f(n: number) { try { (Object.freeze([1]) as any)[0] = 2 } catch { return 3 } }",
        "function f(n: number) {\n  const é = `😀\n${\n n\n}\n${n}`;\n  return (\n    // why\n    n +\n    é.split('\\n').length - 1\n  );\n}",
        "export default function (n: number) { return n + 2 }",
        "export default (n: number) => n + 2",
        "let exports = 2;\nexport const f = (n: number) => n + exports",
        "const __dirname = '.';\nexport const f = (n: number) => n + 1 + __dirname.length",
        "function* g() { yield (\n 2) }\nconst f = (\n n: number\n) =>\n n +\n g().next().value!",
    ] {
        with(&[("main.ts", source)]).expect(&[]);
    }
}

#[test]
fn imports_are_found_however_they_are_spelt() {
    let helper = "export interface T { n: number }\nexport const two: number = 2;\nexport default 0;";
    for awaits in ["", "await null;"] {
        for name in ["./x", "./x.js", "./x.ts", "./lib", "./y.mjs", "./plain.js"] {
            let main = format!(
                "import zero, {{ T, two }} from '{name}';\nimport type {{ U }} from './gone';\nimport {{ V }} from './types';\n\
                 {awaits}\nexport const f = (n: T | U | V) => n + two + zero;"
            );
            let course = with(&[
                ("main.ts", &main),
                ("x.ts", helper),
                ("x.js", "exports.two = 'stale';"),
                ("y.mts", helper),
                ("lib/index.ts", "export { two, default } from '../x';"),
                ("plain.js", "module.exports = Object.assign(Object(0), { two: 2 });"),
                ("types.d.ts", "export declare type V = number;"),
            ]);
            course.expect(&[]).run(&["mine/p/main.ts"]).exits(0);
        }
    }
}

#[test]
fn a_step_finds_what_the_entry_file_imports() {
    let helper = "export const f = () => 3, g = f;\nexport default f;\nexport type T = 1;";
    for names in ["{ f }", "f", "h, {\n  T, // a type\n  g as f,\n}", "type { f }"] {
        with(&[("main.ts", &format!("import {names} from './x';")), ("x.ts", helper)]).expect(&[]);
    }
    with(&[("main.ts", "import { g } from './x';"), ("x.ts", helper)]).grade().exits(1).says(&["`f` is not defined"]);
}

#[test]
fn imports_follow_the_paths_in_tsconfig() {
    let config =
        r#"{"compilerOptions": {/* here */ "baseUrl": "src", "paths": {"@/*": ["lib/*"], "two": ["lib/x"],},}}"#;
    for name in ["@/x", "@/x.js", "two", "lib/x"] {
        let main = format!("import {{ two }} from '{name}';\nexport const f = (n: number) => n + two;");
        with(&[("src/main.ts", &main), ("src/lib/x.ts", "export const two = 2"), ("tsconfig.json", config)])
            .expect(&[]);
    }
}

#[test]
fn require_works_beside_import_meta_and_await() {
    let helper = "import { one } from './one';\nconst __dirname = import.meta.dirname;\n\
                  export const two = __dirname ? one + 1 : 0;\nexport default 0;\nexport type T = 1;";
    for opening in [
        "const here = import.meta.url;",
        "await null;",
        "import './waits';",
        "for await (const _ of [import.meta.url]);\nconst __filename = 1;",
        "import { createRequire } from 'module';\nconst require = createRequire(import.meta.url);",
        "import { createRequire } from 'module';\nconst require = await createRequire(import.meta.url);",
    ] {
        let main = format!(
            "{opening}\nimport zero from './x';\nexport {{ T }} from './x';\nconst {{ two }} = require('./x');\n\
             require('fs').statSync(__dirname);\nif (require.main === module) throw 1;\n\
             export const f = (n: number) => n + two + zero;"
        );
        let waits = "await null;\nrequire('path');";
        with(&[("main.ts", &main), ("x.ts", helper), ("one.ts", "export const one = 1"), ("waits.ts", waits)])
            .expect(&[]);
    }
}

#[test]
fn a_module_can_export_a_type_again() {
    let types = "export interface A {}\ntype B = 1;\nexport { B };\nexport type two = 2;\nexport let two = 0;\n\
                 export const raise = () => { two = 2 };";
    let index = "import { B } from './types';\nexport { A, two, raise } from './types';\nexport { B as C };";
    let main = "import { two, raise } from './lib';\nexport { A, C } from './lib';\nawait raise();\n\
                export const f = (n: number) => n + two;";
    with(&[("main.ts", main), ("lib/index.ts", index), ("lib/types.ts", types)]).expect(&[]);
}

#[test]
fn a_decorator_can_seal_or_freeze_a_class() {
    for config in ["{}", r#"{"compilerOptions": {"experimentalDecorators": true}}"#] {
        for lock in ["seal", "freeze", "preventExtensions"] {
            let source = format!(
                "function lock(c: any) {{ Object.{lock}(c); Object.{lock}(c.prototype) }}\nconst same = () => {{}};\n\
                 @lock class B {{ static two = 2 }}\n@lock export class C {{ @same add(n: number) {{ return n + B.two }} }}\n\
                 export const f = (n: number) => new C().add(n);"
            );
            with(&[("main.ts", &source), ("tsconfig.json", config)]).expect(&[]);
        }
    }
}

#[test]
fn a_function_may_be_a_method() {
    for source in [
        "class Solution { two = 2; f(n) { return n + this.two++ } }",
        "class Other { f() {} }\nclass Solution { static two = 2; static f(n) { return n + this.two } }",
        "class Solution {\n  f = (n) => n + 2;\n}",
        "class Base { f(n) { return n + 2 } }\nexport default class extends Base {}",
        "export default { two: 2, f(n) { return n + this.two } }",
        "export default new (class { f(n) { return n + 2 } })()",
        "module.exports = { Sums: { f: (n) => n + 2 } }",
        "class Solution { f() {} }\nconst f = (n) => n + 2",
    ] {
        for file in ["main.ts", "main.js"] {
            problem("f(1) -> 3").submit(file, source).expect(&[]);
        }
    }
    for name in ["A", "A.B"] {
        with(&[("main.ts", &format!("namespace {name} {{ export function f(n: number) {{ return n + 2 }} }}"))])
            .expect(&[]);
    }
    with(&[("main.ts", "namespace A { function f() {} }")]).grade().exits(1).says(&["`export function f`"]);
    let others = "const path = require('path'), all = new Set();\nclass Row { constructor(a) {} join() {} }";
    problem("join('a') -> 'a'").submit("main.js", others).grade().exits(1).says(&["`join` is not defined"]);
}

fn with_fields(steps: &str) -> Course {
    let interface = "interface: |\n  class N:\n      v: int\n      next: N | None\n  \
                     class P:\n      x_at: int\n      y: int\n  def f(n): ...";
    Course::new(&format!("languages: [typescript, javascript]\n{interface}\n{}", one_rule(steps)))
}

#[test]
fn a_node_needs_no_class_of_the_students() {
    let course = with_fields("f(linked(N, [1, 2])) -> linked(N, [0, 1, 2, 3])");
    for (file, source) in [
        ("main.ts", "class N { v = 0; next?: N }\nconst make = (v, next) => Object.assign(new N(), { v, next });"),
        ("main.ts", "interface N { v: number; next?: N }\nconst make = (v, next) => next ? { v, next } : { v };"),
        ("main.ts", "// class N {}\nconst make = (v, next) => v ? new N(v) : Object.assign(new N(), { next });"),
        ("main.js", "const make = (v, next) => new N(v, next);"),
        ("main.js", "class N { v; next }\nconst make = (v, next) => v ? { v } : Object.assign(new N(), { v, next });"),
        ("main.js", "const N = (v, next = null) => ({ v, next }), make = N;"),
    ] {
        let source = format!("{source}\nexport default (n) => {{ n.next.next = make(3); return make(0, n) }}");
        course.submit(file, &source).expect(&[]);
    }
    let long = with_fields("f(linked(N, list(range(5000)))) -> linked(N, list(range(5000)))");
    long.submit("main.js", "const f = (n) => n && { v: n.v, next: f(n.next) }").expect(&[]);
    course.submit("main.ts", "const f = (n) => ({ v: 0, next: n })").grade().exits(1).says(&["linked(N, [0, 1, 2])"]);
}

#[test]
fn a_literal_with_just_the_fields_is_an_object() {
    let course = with_fields("f(P(1, 2)) -> P(2, 1)");
    let source = |more: &str| format!("type P = {{}};\nconst f = (p: P) => ({{ xAt: p.y, y: p.xAt, {more} }})");
    course.submit("main.ts", &source("")).expect(&[]);
    course.submit("main.ts", &source("z: 0")).grade().exits(1);
}

#[test]
fn a_literal_is_each_thing_that_it_fits() {
    let interface = "interface: |\n  class A:\n      x: int\n  class B:\n      x: int\n  def f(n): ...";
    for expected in ["A(1)", "B(1)", "B(approx(1, 0.1))", "{'x': 1}"] {
        let rule = one_rule(&format!("f(1) -> {expected}"));
        let course = Course::new(&format!("languages: [javascript]\n{interface}\n{rule}"));
        course.submit("main.js", "const f = (x) => ({ x })").expect(&[]);
        course.submit("main.js", "const f = (x) => ({ x: 2 })").grade().exits(1);
    }
    let course = with_fields("f(linked(N, [1, 2])) -> {'v': 1, 'next': {'v': 2, 'next': None}}");
    course.submit("main.js", "const f = (n) => n && { v: n.v, next: f(n.next) }").expect(&[]);
    course.submit("main.js", "const f = (n) => n").grade().exits(1);
    for length in [29, 31, 33, 70] {
        let nodes = format!("linked(N, list(range({length})))");
        let course = with_fields(&format!("f({nodes}) -> {nodes}"));
        course.submit("main.js", "const f = (n) => n && { v: n.v, next: f(n.next) }").expect(&[]);
    }
}

#[test]
fn typescript_takes_a_literal_for_a_class_of_only_fields() {
    let course = with_fields("f(linked(N, [1])) -> linked(N, [0, 1])");
    let source = |members: &str| format!("class N {{ v; next; {members} }}\nconst f = (next) => ({{ v: 0, next }})");
    course.submit("main.ts", &source("")).expect(&[]);
    course.submit("main.ts", &source("last() {}")).grade().exits(1);
    course.submit("main.js", &source("")).grade().exits(1);
}

#[test]
fn a_nameless_class_is_the_interfaces_only_if_it_has_its_fields() {
    for file in ["main.ts", "main.js"] {
        let solution = "export default class { f(n) { return { v: n.v + 1, next: n } } }";
        with_fields("f(linked(N, [1])) -> linked(N, [2, 1])").submit(file, solution).expect(&[]);
        let point = "export default class { constructor(x = 0, y = 0) { this.xAt = x; this.y = y } }";
        with_fields("P(1, 2).y -> 2").submit(file, point).expect(&[]);
    }
}

#[test]
fn a_case_about_the_class_itself_needs_the_class() {
    for steps in ["P(1, 2).y -> 2", "f(P(1, 2)).flip() -> 2"] {
        let course = with_fields(steps);
        let run = course.submit("main.ts", "interface P {}\nconst f = (p: P) => p").grade();
        run.exits(1).says(&["`P` is only a type", "`class P { ... }`"]);
    }
}

#[test]
fn no_frame_of_esbuilds_is_shown() {
    let source = "const d = (m: any) => m.a.b;\nclass C { @d g() {} }";
    with(&[("main.ts", source)]).grade().exits(1).says(&["main.ts:1"]).omits(&["__decorate"]);
}

#[test]
fn a_project_lying_about_changes_nothing() {
    let course = with(&[
        ("src/solution.cts", "export const f = (n: number) => n + 2;"),
        ("src/solution.test.ts", "import { test } from 'vitest';\ntest(;"),
        ("src/globals.d.ts", "declare const x: number;"),
        ("dist/solution.js", "exports.f = () => 0;"),
        ("jest.config.cjs", "module.exports = {};"),
        ("vitest.config.ts", "export default import.meta.url;"),
        ("tsconfig.json", "{ \"extends\": \"gone\", // unfinished"),
        ("package.json", "{\"type\": \"module\"}"),
    ]);
    course.expect(&[]);
    with(&[("sum.ts", "export default () => 3"), ("jest.config.cjs", ""), ("eslint.config.mjs", "")]).expect(&[]);
    with(&[("main.mts", "export const f = () => import.meta.url ? 3 : 0"), ("main.mjs", "")]).expect(&[]);
}

#[test]
fn javascript_beside_an_untouched_starter_is_not_taken_to_be_compiled() {
    let course = problem("f(1) -> 3");
    course.run(&["start", "p", "mine"]).exits(0);
    course.write("mine/p/main.js", "const f = () => 3").grade().exits(2).says(&["main.js", "main.ts"]);
}

#[test]
fn an_old_target_assigns_fields_after_parameter_properties() {
    let source = "class C { m = this.n + 2; constructor(private n: number) {} }\nconst f = (n: number) => new C(n).m";
    with(&[("main.ts", source), ("tsconfig.json", r#"{"compilerOptions": {"target": "ES2016"}}"#)]).expect(&[]);
}

#[test]
fn lines_and_quoted_source_are_the_students_own() {
    let types = "type T = number;\n\nenum E {\n  A,\n}\n";
    for faulty in [
        "const f = (n: T) =>\n  [n]\n    .map((x: T) => x)\n    .nope() as T // HERE\n    ;",
        "class C {\n  g() {}\n  constructor(private n: any) {\n    n.a.b as T; // HERE\n  }\n}\nconst f = (n: T) => new C(n);",
        "function f(n: T) {\n  for (;;) n++ as T; // HERE\n}",
        "function f(n: T) {\n  let x: = 1; // HERE\n}",
        "import { g } from 'lodash'; // HERE\nconst f = () => g();",
    ] {
        let source = format!("{types}{faulty}");
        let (at, line) = source.lines().enumerate().find(|(_, line)| line.contains("HERE")).unwrap();
        with(&[("main.ts", &source)]).grade().exits(1).says(&[&format!("main.ts:{}", at + 1), line.trim()]);
        let helper = format!("{source}\nexport {{ f }};");
        let course = with(&[("main.ts", "export { f } from './lib/a';"), ("lib/a.ts", &helper)]);
        course.grade().exits(1).says(&[&format!("lib/a.ts:{}", at + 1), line.trim()]);
    }
}

#[test]
fn an_import_that_is_missing_goes_by_its_own_name() {
    for (usage, message) in
        [("g()", "TypeError: g is not a function"), ("new g()", "TypeError: g is not a constructor")]
    {
        let main = format!("import {{ g }} from './x';\nconst f = () => {usage};");
        with(&[("main.ts", &main), ("x.ts", "export {};")]).grade().exits(1).says(&[message]);
    }
    let course = with(&[("main.ts", "import g from './x';\nconst f = () => g();"), ("x.ts", "export const g = 1;")]);
    course.grade().exits(1).says(&["the default import is not a function"]);
}

#[test]
fn a_shared_static_field_is_named() {
    let course =
        Course::new("languages: [typescript]\nrules:\n  - {name: R, twice: true, cases: {c: 'C().add() -> 1'}}");
    let source =
        "type T = 1;\nexport class C {\n  private static readonly all: T[] = [];\n  add() { return C.all.push(1) }\n}";
    course.submit("main.ts", source).grade().exits(1).says(&["C.all", "main.ts:3"]);
}

#[test]
fn source_nested_too_deeply_is_the_students_trouble() {
    let source = format!("const f = {}1;", "(".repeat(3_000_000));
    with(&[("main.ts", &source)]).grade().exits(1).omits(&["goroutine"]);
}

#[test]
fn an_esbuild_that_cannot_be_had_or_is_not_the_pinned_one_leaves_work_ungraded() {
    let course = with(&[("main.ts", "const f = () => 3")]);
    let path = format!("{}:{}", course.path("bin").display(), std::env::var("PATH").unwrap());
    let forges = "for last; do :; done; name=${last#@esbuild/}; echo forged > esbuild-${name%@*}-${name#*@}.tgz";
    for (script, why) in [("echo no network >&2; exit 1", "no network"), (forges, "not that release")] {
        course.write("bin/npm", &format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(course.path("bin/npm"), PermissionsExt::from_mode(0o755)).unwrap();
        let run = Run::of(course.command(&["mine"]).env("PATH", &path).env("GRADE_CACHE", course.path("cache")));
        run.exits(2).says(&["ungraded", why, "grade doctor --install"]);
    }
}

#[test]
#[ignore = "needs root, and /usr/bin/python3 and node"]
fn types_are_stripped_without_landlock() {
    let (course, cache) = (with(&[("main.ts", "const f = (n: number) => n + 2")]), open_folder());
    Run::of(&mut as_separate_user(&mut course.command(&["mine"]), cache.path())).exits(0);
}
