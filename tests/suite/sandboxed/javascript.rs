//! What is particular to JavaScript.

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
