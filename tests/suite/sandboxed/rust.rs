//! What is particular to Rust.

use crate::course::{Course, one_rule};
use crate::samples::*;

#[test]
fn rust_takes_modules_and_checks_overflow() {
    let course = Course::new(TALLY);
    course
        .submit("main.rs", "mod tally;\nuse crate::tally::Tally;")
        .write("mine/p/tally.rs", &RUST.doing("return i64::MAX - 1 + amount;"));
    course.expect(&[("Large", "error")]).grade().says(&["overflow", "tally.rs:6"]);
    course.run(&["mine/p/main.rs"]).says(&["2 of 3"]);
}

#[test]
fn rust_takes_the_layouts_and_signatures_that_students_write() {
    let course = Course::new(TALLY);
    course.submit("src/lib.rs", RUST.source).write("mine/p/src/main.rs", "fn main() {}").expect(&[]);
    course
        .submit("main.rs", "mod tally;\nmod demo { pub fn main() {} }\npub(crate) fn main() { demo::main() }")
        .write("mine/p/tally.rs", RUST.source)
        .expect(&[]);
    course.write("mine/p/tally.rs", &RUST.source.replace("pub fn new", "fn new")).grade().says(&["needs `pub`"]);
    let keeping = RUST
        .source
        .replace("<String", "<&'static str")
        .replace("key: &str", "key: &'static str")
        .replace(".to_string()", "");
    course.submit("main.rs", &keeping).expect(&[]);

    let interface = "languages: [rust]\ninterface: |\n  class P:\n      def same(self, other: P) -> bool\n      def plus(self, other: P) -> P\n";
    let source = "#[derive(Clone, Default)] struct P; impl P { fn same(&self, _: &P) -> bool { true } fn plus(&self, other: P) -> P { other } }";
    Course::new(&format!("{interface}{}", one_rule("p = P()\np.plus(p).same(p) -> True\np.same(p) -> True")))
        .submit("main.rs", source)
        .expect(&[]);
}
