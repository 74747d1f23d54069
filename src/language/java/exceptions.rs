//! What an exception means: whether it was thrown on purpose, and how to put it to a beginner.
//!
//! The harness gives its class and the base classes as `types`, and as `trace` the library method that made it, if one did.

use std::mem;

use super::spelling;
use crate::interface::Interface;
use crate::language::compiled::{NOT_WRITTEN, UNWRITTEN};
use crate::language::protocol::{Cause, Raised};

/// How the messages of other people's stubs begin, in lower case.
#[rustfmt::skip]
const STUBS: [&str; 7] = [
    "todo", "unimplemented", "not implemented", "not yet implemented", "not supported yet", "delete this statement",
    "please implement",
];
const ENDLESS: &str = "A method keeps calling itself. Check that it reaches a case where it stops.";
const SANDBOXED: &str = "Submissions cannot use the network, start programs, or touch files outside their own folder.";
const NO_INPUT: &str = "There is no input left for this line. If you make several readers for `System.in`, \
                        the first takes it all: make one, and share it.";
const NO_SCREEN: &str = "There is no screen here, so windows and dialogs cannot be used.";

/// An exception that the JVM or its library throws.
struct Accident {
    class: &'static str,
    /// How its message begins when the JVM throws it from the submission's own line.
    signs: &'static [&'static str],
    /// What a problem file would call it.
    counterparts: &'static [&'static str],
    help: &'static str,
}

const fn accident(
    class: &'static str,
    signs: &'static [&'static str],
    counterparts: &'static [&'static str],
    help: &'static str,
) -> Accident {
    Accident { class, signs, counterparts, help }
}

const NOT_FOUND: &[&str] = &["FileNotFoundError", "OSError", "IOError"];
#[rustfmt::skip]
const ACCIDENTS: [Accident; 17] = [
    accident("NullPointerException", &["Cannot invoke \"", "Cannot read ", "Cannot load from ", "Cannot store to ", "Cannot assign field", "Cannot throw exception", "Cannot enter sync"],
        &["TypeError", "AttributeError"], "This line uses something that is null."),
    accident("IndexOutOfBoundsException", &[], &["IndexError", "LookupError"], "An index must be from 0 to one less than the length."),
    accident("ArithmeticException", &["/ by zero"], &["ZeroDivisionError", "ArithmeticError"], ""),
    accident("NumberFormatException", &[], &["ValueError"], "This text is not a number of that type."),
    accident("InputMismatchException", &[], &["ValueError"], "The next word of the input is not of the type that this line reads."),
    accident("NoSuchElementException", &[], &["IndexError", "KeyError", "LookupError", "StopIteration", "EOFError"], "This line asks for an item, and there is none left."),
    accident("EmptyStackException", &[], &["IndexError", "LookupError"], "This line takes from a stack that is empty."),
    accident("ConcurrentModificationException", &[], &["RuntimeError"], "A collection was changed while a loop was going through it."),
    accident("ClassCastException", &["class "], &["TypeError"], ""),
    accident("ArrayStoreException", &[""], &["TypeError"], "This array was made for items of another type."),
    accident("NegativeArraySizeException", &["-"], &[], "An array's length cannot be negative."),
    accident("UnsupportedOperationException", &[], &["TypeError"], "This collection cannot be changed. Copy it first, as `new ArrayList<>(items)` does."),
    accident("FileNotFoundException", &[], NOT_FOUND, ""),
    accident("NoSuchFileException", &[], NOT_FOUND, ""),
    accident("IOException", &[], &["OSError", "IOError"], ""),
    accident("DateTimeException", &[], &["ValueError"], ""),
    accident("IllegalArgumentException", &[], &["ValueError"], ""),
];

pub fn read(raised: &mut Raised, interface: &Interface) {
    let trace = mem::take(&mut raised.trace);
    match raised.cause {
        Cause::Raised => diagnose(raised, &trace),
        Cause::Missing => {
            if let Some(wanted) = spelling::wanted(&trace, interface) {
                raised.help = format!("The problem asks for `{wanted}`.");
            }
        }
        _ => {}
    }
}

fn diagnose(raised: &mut Raised, thrower: &str) {
    let classes = mem::take(&mut raised.types);
    let is =
        |class: &str| classes.iter().any(|name| name.starts_with("java.") && name.rsplit('.').next() == Some(class));
    let lowered = raised.message.to_lowercase();
    if is("OutOfMemoryError") {
        raised.cause = Cause::Memory;
    } else if is("StackOverflowError") {
        (raised.cause, raised.help) = (Cause::Slip, ENDLESS.to_owned());
    } else if is("HeadlessException") || thrower.starts_with("sun.font.") {
        (raised.cause, raised.help) = (Cause::Slip, NO_SCREEN.to_owned());
    } else if is("LinkageError") {
        raised.cause = Cause::Slip;
    } else if lowered == NOT_WRITTEN {
        (raised.cause, raised.help) = (Cause::Slip, UNWRITTEN.to_owned());
    } else if thrower.is_empty() && STUBS.iter().any(|stub| lowered.starts_with(stub)) && is_as_stubs_throw(&classes) {
        (raised.cause, raised.help) = (Cause::Slip, UNWRITTEN.to_owned());
        raised.types = vec!["NotImplementedError".to_owned()];
    } else {
        let known = ACCIDENTS.iter().find(|accident| is(accident.class));
        let is_of_the_jvm = known.is_some_and(|known| known.signs.iter().any(|sign| raised.message.starts_with(sign)))
            || (is("ArrayIndexOutOfBoundsException") && raised.message.contains(" out of bounds for length "));
        if is_of_the_jvm || !is_asked_for(thrower, &raised.message) {
            mark(raised, known, thrower);
        }
    }
}

fn is_as_stubs_throw(classes: &[String]) -> bool {
    let usual = ["UnsupportedOperationException", "RuntimeException", "IllegalStateException", "lang.Error"];
    classes.first().is_some_and(|class| usual.iter().any(|name| class.ends_with(name)))
}

/// Whether the submission made the exception itself, or called a method that exists to make it.
fn is_asked_for(thrower: &str, message: &str) -> bool {
    thrower.is_empty()
        || thrower.starts_with("java.util.Objects.require")
        || (thrower.ends_with(".orElseThrow") && message != "No value present")
}

fn mark(raised: &mut Raised, known: Option<&Accident>, thrower: &str) {
    let counterparts = match known {
        _ if raised.message.ends_with("overflow") => &["OverflowError", "ArithmeticError"],
        Some(known) => known.counterparts,
        None => &[],
    };
    let is_refused = ["Permission denied", "Operation not permitted"].iter().any(|sign| raised.message.contains(sign));
    raised.cause = Cause::Accident;
    raised.types = counterparts.iter().map(|name| name.to_string()).collect();
    // At the end of the input, `readLine` gives null.
    let has_no_input = raised.message == "Cannot parse null string"
        || (raised.kind == "NoSuchElementException" && thrower.starts_with("java.util.Scanner."));
    let help = match known {
        _ if is_refused => SANDBOXED,
        _ if has_no_input => NO_INPUT,
        Some(known) => known.help,
        None => "",
    };
    raised.help = help.to_owned();
    // The JVM spells out every package.
    for package in ["java.lang.", "java.util."] {
        raised.message = raised.message.replace(package, "");
    }
}
