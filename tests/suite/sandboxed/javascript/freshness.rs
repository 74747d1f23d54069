//! No case depends on luck, or on another case.

use serde_json::json;

use super::courses::{bracketed, rules, steps, submit_with};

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
        const path = require('path');
        async function where(d) {
          for (i of new Set([Math.random(), JSON.stringify(d), d.size, new Date(0)])) Object.freeze([i]);
          try { throw new RangeError(path.sep); } catch {}
          return `<${__dirname.split('/').slice(-4).join('')}>`;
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
