//! Words for what a program was given, and for what it should have printed, written or ended with.

use super::difference::subject;
use super::excerpt::first_lines;
use crate::outcome::failure::{Channel, Excerpt, ExitStatus, Input};
use crate::outcome::{Explanation, Source};
use crate::text;
use crate::value::{Unmet, Value};

/// A program's input of up to this many lines is shown whole.
const MAX_INPUT_LINES: usize = 24;
const MAX_FILES: usize = 3;
const MAX_FILE_LINES: usize = 10;

pub fn add_input(explanation: &mut Explanation, input: &Input) {
    let is_long = input.stdin.total > MAX_INPUT_LINES;
    let most = match is_long {
        _ if !explanation.step.is_empty() => 10,
        true => MAX_INPUT_LINES / 3,
        false => MAX_INPUT_LINES,
    };
    explanation.input = first_lines(&input.stdin, most);
    if let Some(path) = input.stdin_path.as_ref().filter(|_| is_long) {
        explanation.notes.push(format!("The whole input is the problem's {path}."));
    }
    if input.before.total > 0 {
        explanation.steps =
            vec!["# Before your program starts:".to_owned(), first_lines(&input.before, MAX_FILE_LINES)];
    }
    let command = shlex::try_join(input.command.iter().map(String::as_str)).unwrap_or_default();
    explanation.command = text::clip(&command, 300);
    let shown = |(path, excerpt): &(String, Excerpt)| Source {
        path: path.clone(),
        cell: None,
        text: first_lines(excerpt, MAX_FILE_LINES),
    };
    explanation.files = input.files.iter().take(MAX_FILES).map(shown).collect();
}

pub fn unmet(channel: &Channel, unmet: &Unmet, actual: &Excerpt) -> Explanation {
    let quoted = |phrase: &str| Value::from(phrase).brief(200);
    let demand = match unmet {
        Unmet::Absent(phrase) => format!("should contain {}", quoted(phrase)),
        Unmet::OutOfOrder { phrase, after } => format!("should contain {} after {}", quoted(phrase), quoted(after)),
        Unmet::Present(phrase) => format!("should not contain {}", quoted(phrase)),
        Unmet::NoMatch(regex) => format!("should match the regular expression `{}`", text::clip(regex.trim_end(), 200)),
    };
    let ending = if actual.total == 0 { "It is empty." } else { "It is:" };
    let message = format!("{} {demand}. {ending}", subject(channel));
    Explanation { detail: first_lines(actual, MAX_INPUT_LINES), ..Explanation::saying(message) }
}

pub fn not_written(name: &str, similar: Option<&str>) -> Explanation {
    let mut explanation = Explanation::saying(format!("It should have written the file {name}, and there is none."));
    if let Some(similar) = similar {
        explanation.notes.push(format!("There is a file called {}.", text::clip(similar, 100)));
    }
    explanation
}

pub fn wrong_exit(expected: ExitStatus, actual: i32) -> Explanation {
    Explanation::saying(match expected {
        ExitStatus::Code(code) => format!("It should have exited with status {code}, and exited with {actual}."),
        ExitStatus::Nonzero => "It should have exited with a status other than 0, to show that it failed.".to_owned(),
    })
}
