//! One plain sentence for each kind of failure, and what helps to understand it.

use super::difference::{self, VALUE_WIDTH};
use super::excerpt::{LINE_WIDTH, first_lines};
use super::place::place;
use super::{cells, conversation, own_tests, program};
use crate::outcome::failure::{Channel, Error, ErrorMismatch, Excess, Exit, Phase, Printed, StepTrail, WrongTyping};
use crate::outcome::{DiffLine, Explanation, Failure, FailureKind, Frame};
use crate::text;
use crate::value::Value;

const STEP_WIDTH: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Usual,
    /// With the names of the cases that pass, and many more of the steps before a failure.
    Verbose,
    /// The usual, for one who is already running `grade check`.
    ForCheck,
}

/// `entry` is the file that was loaded.
pub fn explain(failure: &Failure, entry: &str, detail: Detail) -> Explanation {
    let mut explanation = of_kind(failure, entry, detail);
    explanation.notes.splice(..0, advice(failure));
    if let Some(trail) = &failure.steps {
        explanation.steps = steps_before(trail, detail);
        explanation.step = text::clip(&trail.call, STEP_WIDTH);
        explanation.expected = trail.expected.as_ref().map(|expected| text::clip(expected, VALUE_WIDTH));
    }
    if let Some(input) = &failure.input {
        program::add_input(&mut explanation, input);
    }
    if let Some(talked) = &failure.talked {
        conversation::add(&mut explanation, talked, detail == Detail::Verbose);
    }
    for culprit in failure.culprits.iter().take(3) {
        let place =
            text::clip(&format!("{} ({})", culprit.name, place(&culprit.file, culprit.cell, culprit.line)), 200);
        explanation.notes.push(match failure.phase {
            Phase::Repeating => format!("{place} kept its contents from the first run."),
            _ => format!("{place} changes while the steps run."),
        });
        explanation.notes.push(text::clip(&culprit.advice, 200));
    }
    explanation.trace = failure.trace.iter().map(clipped).collect();
    explanation.printed = printed(&failure.printed);
    explanation
}

fn of_kind(failure: &Failure, entry: &str, detail: Detail) -> Explanation {
    let with_note =
        |message: String, note: &str| Explanation { notes: vec![note.to_owned()], ..Explanation::saying(message) };
    let giving = |actual: &str, message: &str| Explanation {
        actual: Some(text::clip(actual, VALUE_WIDTH)),
        ..Explanation::saying(message)
    };
    match &failure.kind {
        FailureKind::Ungraded { reason, is_for_the_author: true } if detail != Detail::ForCheck => {
            Explanation::saying(format!("{reason}\nhelp: the problem's author can see why with `grade check`"))
        }
        FailureKind::Ungraded { reason, .. } => Explanation::saying(reason),
        FailureKind::NotCompiled(words) => {
            Explanation { detail: first_lines(words, 60), ..Explanation::saying(format!("{entry} does not compile.")) }
        }
        FailureKind::WrongValue { difference, may_lack_return } => {
            let mut explanation = difference::of_values(difference);
            if *may_lack_return {
                explanation.notes.push("Yours gave nothing. Is a `return` missing, or returning nothing?".to_owned());
            }
            explanation
        }
        FailureKind::NoError(actual) => giving(actual, "It should have raised an error."),
        FailureKind::Unsatisfied { actual: Some(actual), said } => giving(actual, &first_lines(said, 10)),
        FailureKind::Unsatisfied { actual: None, said } => Explanation::saying(first_lines(said, 10)),
        FailureKind::NotPlain(actual) => {
            giving(actual, "The answer should be made of plain values, such as numbers, text, lists and dicts.")
        }
        FailureKind::WrongOutput(channel, difference) => {
            let mut explanation = difference::of_outputs(channel, difference);
            let may_have_returned_it = failure.steps.as_ref().is_some_and(|trail| trail.drops_its_result);
            if difference.is_empty && may_have_returned_it && *channel == Channel::Stdout {
                explanation.notes.push("This step should print its answer, not return it.".to_owned());
            }
            explanation
        }
        FailureKind::UnmetOutput(channel, unmet, actual) => program::unmet(channel, unmet, actual),
        FailureKind::NotWritten { name, similar } => program::not_written(name, similar.as_deref()),
        FailureKind::WrongExit { expected, actual } => program::wrong_exit(*expected, *actual),
        FailureKind::BothWait => conversation::both_wait(),
        FailureKind::WrongError(error, mismatch) => wrong_error(error, *mismatch),
        FailureKind::Raised(error) | FailureKind::Asserted(error) => Explanation::saying(raised(error)),
        FailureKind::Missing(message) => Explanation::saying(format!("{}.", said(message))),
        FailureKind::Exited(exit) if failure.phase == Phase::AsProgram => {
            with_note(exited(exit), "A program must end with status 0.")
        }
        FailureKind::Exited(exit) => Explanation::saying(exited(exit)),
        FailureKind::Signalled(signal) => Explanation::saying(signalled(*signal)),
        FailureKind::StackOverflow => {
            Explanation::saying("It crashed, most likely because a function keeps calling itself.")
        }
        FailureKind::Exceeded(excess @ Excess::Time(_)) => {
            with_note(exceeded(*excess), "Look for a loop that never ends, or a way to do less work.")
        }
        FailureKind::Exceeded(excess) => Explanation::saying(exceeded(*excess)),
        FailureKind::Meddled => Explanation::saying("It wrote to a file descriptor that belongs to the grader."),
        FailureKind::MemoryGrows { bytes_per_call, calls } => with_note(
            format!("Memory keeps growing, by about {bytes_per_call:.0} bytes per call over {calls} calls."),
            "The answers are right, but something is kept that is no longer needed.",
        ),
        FailureKind::Finding { message, differs } => {
            let diff = differs.as_ref().map(|(expected, actual)| difference::of_sources(expected, actual));
            Explanation { diff: diff.unwrap_or_default(), ..Explanation::saying(text::clip(message, 300)) }
        }
        FailureKind::Uncheckable { checker, error } => {
            Explanation::saying(format!("{checker} cannot use your code: {}", text::clip(error, 300)))
        }
        FailureKind::WrongTyping(typing) => wrong_typing(typing),
        FailureKind::TestAbsent => Explanation::saying("This test did not run."),
        FailureKind::NoTests { runner, target } => Explanation::saying(format!("{runner} found no tests in {target}.")),
        FailureKind::TamperedWithTests => {
            Explanation::saying("Your code changes how the tests are run, so their results do not count.")
        }
        FailureKind::OwnTests(fault) => own_tests::explain(fault),
        FailureKind::StillTheStarter => {
            Explanation::saying(format!("`{entry}` is still the starter, which earns nothing."))
        }
    }
}

/// What the harness suggests, and a name that may be misspelt.
fn advice(failure: &Failure) -> Vec<String> {
    let mut notes = cells::notes(&failure.failed_cells);
    if !failure.help.is_empty() {
        notes.push(text::clip(&failure.help, 300));
    }
    match (&failure.misspelling, &failure.kind) {
        (Some(name), FailureKind::Missing(_)) => {
            notes.push(format!("You wrote `{}`. Did you mean `{}`?", name.found, text::clip(&name.sought, 100)));
        }
        (Some(name), _) => notes.push(format!("Did you mean `{}`?", name.found)),
        (None, _) => {}
    }
    notes
}

fn said(message: &str) -> String {
    text::clip(&message.lines().take(8).collect::<Vec<_>>().join("\n"), 500)
}

fn raised(error: &Error) -> String {
    match (text::clip(&error.kind, 100), said(&error.message)) {
        (kind, said) if said.is_empty() => kind,
        (kind, said) => format!("{kind}: {said}"),
    }
}

fn wrong_error(error: &Error, mismatch: ErrorMismatch) -> Explanation {
    let note = match mismatch {
        ErrorMismatch::Type => None,
        ErrorMismatch::Message => Some("This error will do, but its message lacks the expected text. Capitals count."),
        ErrorMismatch::Accident if error.kind == "panic" => {
            Some("This panic happened by accident. Check for this case yourself, and return an `Err` or call `panic!`.")
        }
        ErrorMismatch::Accident => {
            Some("This error happened by accident. Check for this case yourself, and raise an error on purpose.")
        }
    };
    let message = Value::from(error.message.as_str()).brief(VALUE_WIDTH);
    Explanation {
        actual: Some(format!("raises({}, {message})", text::clip(&error.kind, 60))),
        notes: note.map(str::to_owned).into_iter().collect(),
        ..Explanation::saying(raised(error))
    }
}

fn exited(exit: &Exit) -> String {
    match exit {
        Exit::Silently => "It exited.".to_owned(),
        Exit::WithStatus(status) => format!("It exited, with status {status}."),
        Exit::Saying(message) => format!("It exited, saying {}.", Value::from(message.as_str()).brief(200)),
    }
}

fn signalled(signal: i32) -> String {
    match signal_hook::low_level::signal_name(signal).unwrap_or("a signal") {
        "SIGSEGV" => "It crashed with SIGSEGV, a segmentation fault.".to_owned(),
        name => format!("It crashed with {name}."),
    }
}

fn exceeded(excess: Excess) -> String {
    match excess {
        Excess::Time(time) => format!("It was still running after {} ms, so it was stopped.", time.as_millis()),
        Excess::Memory { mb } => format!("It needed more than {mb} MB of memory."),
        Excess::Output { kb } => format!("It printed more than {kb} KB, so it was stopped."),
        Excess::Threads(most) => format!("It tried to run more than {most} threads at once, so it was stopped."),
        Excess::Files { mb } => format!("It wrote too many files, or over {mb} MB, so it was stopped."),
    }
}

fn wrong_typing(typing: &WrongTyping) -> Explanation {
    let how = match (&typing.due, typing.is_due_absent, &typing.surplus) {
        (None, ..) => "should accept this line, but refuses it",
        (Some(_), true, None) => "should refuse this line, but accepts it",
        (Some(_), true, Some(_)) => "refuses this line for the wrong reason",
        (Some(_), false, _) => "refuses this line for another reason too",
    };
    let side = |error: &Option<String>| match error {
        Some(error) => format!("error: {}", text::clip(error, 200)),
        None => "no error".to_owned(),
    };
    let diff = vec![
        DiffLine::Same(typing.code.clone()),
        DiffLine::Expected(side(&typing.due)),
        DiffLine::Actual(side(&typing.surplus)),
    ];
    Explanation { diff, ..Explanation::saying(format!("{} {how}:", typing.checker)) }
}

/// Of many, only the first few, which make the objects, and the last few.
fn steps_before(trail: &StepTrail, detail: Detail) -> Vec<String> {
    let (first, last) = if detail == Detail::Verbose { (100, 100) } else { (3, 7) };
    let mut steps: Vec<String> =
        trail.first.iter().chain(&trail.last).map(|step| text::clip(step, STEP_WIDTH)).collect();
    let skipped = (steps.len() + trail.skipped).saturating_sub(first + last);
    if skipped > 1 {
        let between = first..steps.len() - last;
        steps.splice(between, [format!("# … {skipped} more steps")]);
    }
    steps
}

fn clipped(frame: &Frame) -> Frame {
    Frame { function: text::clip(&frame.function, 60), source: text::clip(&frame.source, LINE_WIDTH), ..frame.clone() }
}

/// The start of the standard output, and the end of the standard error.
fn printed(printed: &Printed) -> String {
    const STDOUT_LINES: usize = 8;
    const STDERR_LINES: usize = 6;
    let mut stdout: Vec<String> = printed.stdout.lines().take(STDOUT_LINES).map(|line| text::clip(line, 140)).collect();
    if printed.is_stdout_cut || printed.stdout.lines().nth(STDOUT_LINES).is_some() {
        stdout.push("…".to_owned());
    }
    let mut parts = vec![text::clip(&stdout.join("\n"), 560)];
    let last_lines = &printed.stderr[printed.stderr.len().saturating_sub(STDERR_LINES)..];
    parts.extend(last_lines.iter().map(|line| text::clip(line, LINE_WIDTH)));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}
