//! The manual's examples, run as they are written.
//!
//! A block after `<!-- file: PATH -->` is saved there, and one after `<!-- append: PATH -->` is added
//! to it. In a `console` block, each `$` line is run, and must print what follows it; `…` on a line
//! of its own stands for any lines.

use std::process::Command;

use regex::Regex;

use crate::course::{Course, GRADE, PROJECT, Run, isolate};

fn follow(page: &str, course: &Course) {
    let text = std::fs::read_to_string(format!("{PROJECT}/{page}")).unwrap();
    let mut commands = 0;
    for block in Regex::new(r"(?s)(?:<!-- (file|append): (\S+) -->\n)?```(\w*)\n(.*?)```").unwrap().captures_iter(&text)
    {
        match (block.get(1).map(|verb| verb.as_str()), &block[3]) {
            (Some("file"), _) => _ = course.write_bytes(&block[2], block[4].as_bytes()),
            (Some(_), _) => _ = course.write_bytes(&block[2], (course.read(&block[2]) + &block[4]).as_bytes()),
            (None, "console") => {
                for session in format!("\n{}", &block[4]).split("\n$ ").skip(1) {
                    let (line, shown) = session.split_once('\n').unwrap_or((session, ""));
                    run(course, line, shown);
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    assert!(commands > 0, "{page} has no examples");
}

fn run(course: &Course, line: &str, shown: &str) {
    let script = format!("grade() {{ {GRADE} \"$@\"; }}; {}", line.replace("cargo run --release --", "grade"));
    let mut command = Command::new("bash");
    isolate(command.args(["-c", &script]).current_dir(course.path("")));
    let run = Run::of(&mut command);
    let times = Regex::new(r"· \d+ ms").unwrap();
    let pattern = regex::escape(&times.replace_all(shown.trim(), "")).replace("…\n", "(?:.*\n)*");
    let pattern = pattern.strip_suffix('…').map_or(pattern.clone(), |start| format!("{start}(?s:.*)"));
    assert!(
        Regex::new(&format!("^{pattern}$")).unwrap().is_match(&times.replace_all(run.out.trim(), "")),
        "$ {line}\n{}",
        run.text
    );
}

fn example_course() -> Course {
    let course = Course::empty();
    course.run(&["init", "."]).exits(0);
    course
}

#[test]
fn the_readme_shows_real_output() {
    follow("README.md", &example_course());
}

#[test]
fn the_tutorial_can_be_followed() {
    follow("docs/tutorial.md", &Course::empty());
}

#[test]
fn the_formats_examples_are_sound() {
    follow("docs/format.md", &Course::empty());
}

#[test]
fn the_recipes_are_sound() {
    follow("docs/recipes.md", &Course::empty());
}

#[test]
fn the_class_examples_work() {
    follow("docs/classes.md", &example_course());
}

#[test]
fn a_student_can_follow_their_page() {
    follow("docs/students.md", &example_course());
}
