//! What is wrong with a student's own tests.

use crate::outcome::Explanation;
use crate::outcome::failure::TestsFault;
use crate::text;

pub fn explain(fault: &TestsFault) -> Explanation {
    let (message, note) = match fault {
        TestsFault::Missed => {
            return Explanation::saying("Not caught: your tests all pass on a solution with this mistake.");
        }
        TestsFault::NoTests { file } => (
            "You have no tests, or only ones that are skipped or expected to fail.".to_owned(),
            format!("Put them in {file}, as functions whose names start with `test_`."),
        ),
        TestsFault::IgnoreSolution { module } => (
            format!("Your tests never import `{module}`, so they do not test the solutions that they are tried on."),
            format!("Import what you test with `from {module} import ...`."),
        ),
        TestsFault::NotLoaded => (
            "Your tests do not load with a right solution.".to_owned(),
            "Check the names that you import, and any code outside your test functions.".to_owned(),
        ),
        TestsFault::FailsRightCode { test, time } => (
            match test {
                Some(name) => format!("Your test `{}` fails on a right solution.", text::clip(name, 200)),
                None => "One of your tests fails on a right solution.".to_owned(),
            },
            format!(
                "It may expect something that the problem does not promise, have an error of its own, or run out of \
                 time: your tests have {} ms. Run it on a solution of your own to see more.",
                time.as_millis()
            ),
        ),
    };
    Explanation { notes: vec![note], ..Explanation::saying(message) }
}
