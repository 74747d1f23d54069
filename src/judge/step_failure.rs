//! Puts a step that went wrong into words, with the steps that led up to it.

use std::ops::Range;
use std::sync::Arc;

use super::listener::Wrong;
use super::{Trial, diff, fault};
use crate::call::Expr;
use crate::language::{Cause, Session};
use crate::outcome::{Failure, Verdict};
use crate::spec::{Expect, Step};
use crate::syntax::interface::Item;
use crate::text;
use crate::value::{Pattern, Value};

/// The longest that a value, and a step, may be in a line of a failure.
const VALUE_WIDTH: usize = 60;
const STEP_WIDTH: usize = 200;

/// The last of `steps` is the one that went `wrong`, having `printed` that part of the output.
pub fn explain(
    trial: &Trial,
    session: &Session,
    steps: &[Arc<Step>],
    wrong: Wrong,
    printed: Range<u64>,
) -> (Verdict, Failure) {
    let (before, step) = (&steps[..steps.len() - 1], &steps[steps.len() - 1]);
    // Output that is being compared is in the diff already.
    let printed = fault::printed(session, if matches!(wrong, Wrong::Printed(_)) { 0..0 } else { printed });
    let (verdict, failure) = difference(trial, session, step, wrong);
    (verdict, Failure { steps: lead_up(before, trial.options.verbose), printed, ..failure })
}

fn difference(trial: &Trial, session: &Session, step: &Step, wrong: Wrong) -> (Verdict, Failure) {
    let gave = |value: &Value, failure: Failure| {
        (Verdict::WrongAnswer, Failure { actual: Some(value.brief(VALUE_WIDTH)), ..failure })
    };
    let (verdict, failure) = match (wrong, &step.expect) {
        (Wrong::Value(value), Some(Expect::Value(pattern))) => {
            let mut failure = diff::values(pattern, &value, VALUE_WIDTH);
            let forgot_return = matches!(value, Value::None) && is_never_none(&step.expr, trial);
            failure.notes.extend(
                forgot_return.then(|| "Yours gave nothing. Is a `return` missing, or returning nothing?".to_owned()),
            );
            gave(&value, failure)
        }
        (Wrong::Value(value), _) => gave(&value, Failure::saying("It should have raised an error.")),
        (Wrong::Unsatisfying(value, said), _) => gave(&value, Failure::saying(said)),
        (Wrong::Printed(printed), expect) => {
            let wanted = if let Some(Expect::Prints(text)) = expect { text.as_bytes() } else { &[] };
            let mut failure = diff::outputs(trial.rule.output.comparison, wanted, &printed).unwrap_or_default();
            failure
                .notes
                .extend(printed.is_empty().then(|| "This step should print its answer, not return it.".to_owned()));
            (Verdict::WrongAnswer, failure)
        }
        (Wrong::Raised(raised), Some(Expect::Raises { kind, .. })) if raised.cause == Cause::Raised => {
            let mut failure = fault::raised(session, &raised, trial.limits).1;
            if raised.types.is_empty() || raised.types.contains(kind) {
                failure
                    .notes
                    .push("This error will do, but its message lacks the expected text. Capitals count.".to_owned());
            }
            let actual = format!(
                "raises({}, {})",
                text::clip(&raised.kind, 60),
                Value::from(raised.message.as_str()).brief(VALUE_WIDTH)
            );
            (Verdict::WrongAnswer, Failure { actual: Some(actual), ..failure })
        }
        (Wrong::Raised(raised), _) => fault::raised(session, &raised, trial.limits),
        (Wrong::Ended(ending), _) => fault::ended(session, ending, trial.limits),
    };
    let expected = match (&step.expect, &step.expect_written) {
        (Some(Expect::Value(Pattern::Exact(value))), None) => Some(value.brief(VALUE_WIDTH)),
        _ => step.expected().map(|expected| one_line(&expected, VALUE_WIDTH)),
    };
    (verdict, Failure { step: one_line(&step.call(), STEP_WIDTH), expected, ..failure })
}

fn is_never_none(expr: &Expr, trial: &Trial) -> bool {
    let Expr::Call(callee, ..) = expr else { return false };
    let may_be_none = |item: &&Item| item.header.contains("None") || item.header.contains("Optional");
    !trial.job.interface.meanings(callee).iter().any(may_be_none)
}

/// The steps before a failure. Of many, only the first few, which make the objects, and the last few.
fn lead_up(steps: &[Arc<Step>], verbose: bool) -> Vec<String> {
    let (first, last) = if verbose { (100, 100) } else { (3, 7) };
    let shown =
        |steps: &[Arc<Step>]| steps.iter().map(|step| one_line(&step.to_string(), STEP_WIDTH)).collect::<Vec<_>>();
    match steps.len().saturating_sub(first + last) {
        0 | 1 => shown(steps),
        skipped => {
            [shown(&steps[..first]), vec![format!("# … {skipped} more steps")], shown(&steps[first + skipped..])]
                .concat()
        }
    }
}

fn one_line(written: &str, most: usize) -> String {
    text::clip(&written.lines().take(most).map(str::trim).collect::<Vec<_>>().join(" "), most)
}
