//! Words for a conversation that went wrong.

use super::excerpt::{LINE_WIDTH, first_lines};
use crate::outcome::failure::Talked;
use crate::outcome::{Explanation, Said};
use crate::text;

pub fn both_wait() -> Explanation {
    let notes = [
        "If it has printed its answer, it must flush the output before it reads.",
        "It must also read a line at a time, not all of its input at once, and end when it is done.",
    ];
    Explanation {
        notes: notes.map(str::to_owned).into(),
        ..Explanation::saying("It is waiting for input, while the grader is waiting for it to print a line.")
    }
}

/// The case's input is the interactor's, and so moves to a key of its own.
pub fn add(explanation: &mut Explanation, talked: &Talked, is_verbose: bool) {
    let (first, last) = if is_verbose { (100, 100) } else { (6, 14) };
    let clipped = |said| match said {
        Said::Program(line) => Said::Program(text::clip(&line, LINE_WIDTH)),
        Said::Grader(line) => Said::Grader(text::clip(&line, LINE_WIDTH)),
        skipped => skipped,
    };
    explanation.conversation = talked.conversation.abridged(first, last).into_iter().map(clipped).collect();
    explanation.secret_input = std::mem::take(&mut explanation.input);
    if let Some(complaint) = &talked.later_complaint {
        explanation.notes.push(format!("The grader then said: {}", first_lines(complaint, 10)));
    }
}
