//! Explains where Rust cannot share a value as the steps may expect. A note goes with what the case printed, so it is
//! seen only beside a failure.

use crate::channel;
use crate::held::Held;
use crate::part::{Part, Source};
use crate::value::Doubt;

/// For what a name stands for, when a step uses it.
pub fn on_use(held: &Held) {
    if matches!(held.doubt(), Some(Doubt::Parted | Doubt::Replaced | Doubt::Followed)) {
        channel::send(r#""guessed""#);
    }
    if matches!(held.doubt(), Some(Doubt::Kept | Doubt::Parted | Doubt::Replaced)) {
        explain(held);
    }
}

pub fn if_changed(operand: &Held) {
    if operand.is_changed_copy() {
        explain(operand);
    }
}

/// Notes which of a call's arguments its receiver or its result may have kept a copy of.
pub fn mark_kept(operands: &[Held], result: &Held) {
    let is_receiver_changed = operands[0].instance().is_some_and(|it| it.is_changed.get());
    for argument in &operands[1..] {
        let class = argument.instance().map(|it| it.class.name);
        let may_be_kept = is_receiver_changed || result.instance().is_some_and(|it| Some(it.class.name) != class);
        let is_copied = match argument {
            Held::Collection(collection) => !collection.is_changed.get(),
            Held::Single(_) => argument.doubt() == Some(Doubt::Given),
        };
        if may_be_kept && is_copied {
            argument.set_doubt(Some(Doubt::Kept));
        }
    }
}

pub fn not_written_back(part: &Part) {
    let class = part.owner.class.name;
    let what = match part.source {
        Source::Field(field) => format!("`{class}::{}`", field.name),
        Source::Item { .. } | Source::Borrowed => format!("an item of `{class}`"),
    };
    eprintln!("Note from the grader: a step changed a copy of {what}, which could not be put back.");
    eprintln!("It needs to be `pub` or have a setter, and the objects in it may need `Clone`.");
}

fn explain(held: &Held) {
    let why = match held.doubt() {
        None | Some(Doubt::Followed) => return,
        Some(Doubt::Given | Doubt::Kept) => "after passing it on. Whatever kept it has a copy of its own",
        Some(Doubt::Returned) => "that a method returned, which is a copy",
        Some(Doubt::Parted) => "that was taken from something else, and is now a copy",
        Some(Doubt::Replaced) => "from a field that has changed, and sees what is there now",
    };
    held.set_doubt(None);
    let what = match held.instance() {
        Some(instance) => format!("a `{}`", instance.class.name),
        None => "a collection".to_owned(),
    };
    eprintln!("Note from the grader: a step uses {what} {why}.");
    if let Some(instance) = held.instance() {
        eprintln!("If the steps need one object in two places, keep it in an `Rc<RefCell<{}>>`.", instance.class.name);
    }
}
