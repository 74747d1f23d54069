//! Small JavaScript problems, for the tests beside this file.

use serde_json::{Value, json};

use crate::course::Course;

/// A problem with a rule for each of `cases`, named by its position, so that a failure tells which it was.
pub fn rules(head: &str, cases: &[Value]) -> Course {
    let rule = |(at, case): (usize, &Value)| format!("  - {}\n", json!({"name": at.to_string(), "cases": {"c": case}}));
    let rules: String = cases.iter().enumerate().map(rule).collect();
    Course::new(&format!("languages: [javascript]\n{head}\nrules:\n{rules}"))
}

pub fn steps(cases: &[&str]) -> Course {
    rules("", &cases.iter().map(|case| json!(case)).collect::<Vec<_>>())
}

/// Each part of `text` that lies between `<` and `>`.
pub fn bracketed(text: &str) -> Vec<String> {
    text.split('<').skip(1).map(|rest| rest.split('>').next().unwrap().to_owned()).collect()
}

/// Submits the first of `files`, and provides the others.
pub fn submit_with<'a>(course: &'a Course, files: &[(&str, &str)]) -> &'a Course {
    let _ = std::fs::remove_dir_all(course.path("problems/p/provided"));
    for (name, text) in &files[1..] {
        course.write(&format!("problems/p/provided/{name}"), text);
    }
    course.submit(files[0].0, files[0].1)
}
