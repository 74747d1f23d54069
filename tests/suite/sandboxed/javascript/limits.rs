//! The stack and the memory.

use serde_json::json;

use super::courses::{rules, steps};

#[test]
fn javascript_recurses_deeply_but_not_for_ever() {
    let course = steps(&["depth(100000) -> 100000", "depth(-1) -> raises(Exception)", "depth(1) -> 1"]);
    course.submit("main.js", "const depth = (n) => (n === 0 ? 0 : [n - 1].map((m) => 1 + depth(m))[0]);");
    course.expect(&[("1", "error")]).grade().says(&["keeps calling itself", "main.js:1"]);
}

#[test]
fn javascript_has_its_memory_limit_and_no_more() {
    let course = rules("limits: {memory_mb: 100}", &[json!("take(95) -> 95"), json!("take(250) -> 250")]);
    course.submit("main.js", "const take = (mb) => new ArrayBuffer(mb << 20).byteLength >> 20;");
    course.expect(&[("1", "memory-limit")]);
}
