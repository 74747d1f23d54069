//! A dict as an argument.

use serde_json::json;

use super::courses::{rules, steps};
use crate::course::{Course, one_rule};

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
