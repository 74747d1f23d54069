//! A step that went wrong, as a failure.

use std::ops::Range;
use std::sync::Arc;

use super::grading::RuleRun;
use super::listener::Misstep;
use super::ungraded::Ungraded;
use super::{difference, stop};
use crate::call::{Calls, Expr, Lowering};
use crate::interface::Type;
use crate::language::{Cause, Raised, Session, Stop};
use crate::outcome::failure::{Channel, KEPT, StepTrail};
use crate::outcome::{Failure, FailureKind};
use crate::sandbox::Ending;
use crate::spec::{self, Expect, Step};
use crate::text;
use crate::value::Value;

/// How many of the steps before a failure are kept, at each end.
const KEPT_STEPS: usize = 101;

/// The last of `steps` is the one that went wrong, having `printed` that part of the output.
pub fn failure(
    run: RuleRun,
    session: &Session,
    steps: &[Arc<Step>],
    misstep: Misstep,
    printed: Range<u64>,
) -> Result<Failure, Ungraded> {
    // Output that is being compared is in the diff already.
    let aftermath = session.aftermath(if matches!(misstep, Misstep::Printed(_)) { 0..0 } else { printed });
    let stopped = |raised, ending| {
        let stop = Stop { raised, ending, limits: run.limits, aftermath: aftermath.clone() };
        stop::failure(&stop, session.code, run.job.interface)
    };
    let step = steps.last();
    let kind = match (misstep, step.and_then(|step| step.expect.as_ref())) {
        (Misstep::Value(value), Some(Expect::Value(pattern))) => FailureKind::WrongValue {
            difference: difference::of_values(pattern, &value).into(),
            may_lack_return: matches!(value, Value::None) && is_never_none(run, steps),
        },
        (Misstep::Value(value), Some(Expect::Satisfies { .. })) => FailureKind::NotPlain(value.brief(KEPT)),
        (Misstep::Value(value), _) => FailureKind::NoError(value.brief(KEPT)),
        (Misstep::Unsatisfying(value, said), _) => FailureKind::Unsatisfied { actual: Some(value.brief(KEPT)), said },
        (Misstep::Printed(difference), _) => FailureKind::WrongOutput(Channel::Stdout, difference),
        (Misstep::WrongError(raised, mismatch), _) => {
            let kind = FailureKind::WrongError(stop::error_of(&raised), mismatch);
            return Ok(Failure { kind, ..stopped(Some(raised), Ending::Dismissed) });
        }
        (Misstep::Raised(raised), _) if step.is_some_and(|step| may_mean_a_builtin(run, step, &raised)) => {
            return Err(Ungraded::UnclearName(raised.unknown));
        }
        (Misstep::Raised(raised), _) if step.is_some_and(|step| lacks_an_import(run, step, &raised)) => {
            let reason = format!("it uses `{}`, which no step has imported", raised.unknown);
            return Err(Ungraded::Step(text::clip(&step.map(|step| step.call()).unwrap_or_default(), 100), reason));
        }
        (Misstep::Raised(raised), _) => return Ok(stopped(Some(raised), Ending::Dismissed)),
        (Misstep::Ended(ending), _) => return Ok(stopped(None, ending)),
    };
    Ok(Failure { printed: stop::printed(&aftermath), ..kind.into() })
}

/// Whether the last step is a call that, for all the interface says, should give something.
fn is_never_none(run: RuleRun, steps: &[Arc<Step>]) -> bool {
    let Some((last, before)) = steps.split_last().filter(|(last, _)| matches!(*last.expr, Expr::Call(..))) else {
        return false;
    };
    let mut lowering = Lowering::new(run.job.interface, Calls::ByName);
    for step in before.iter().filter(|step| step.binds.is_some()) {
        let _ = lowering.step(&step.expr, step.fate());
    }
    !matches!(lowering.type_of(&last.expr), Type::None | Type::Optional(_))
}

/// With no interface and no reference, `next(g)` is taken for a call of the submission's `next`. If it has none, that
/// is no reason for a zero, as a builtin that is put to the submission's own result was most likely meant.
fn may_mean_a_builtin(run: RuleRun, step: &Step, raised: &Raised) -> bool {
    let is_builtin = spec::is_builtin(&raised.unknown);
    if raised.cause != Cause::Missing || !is_builtin || run.context.problem.names.is_settled {
        return false;
    }
    let mut is_put_to_a_result = false;
    step.expr.visit(&mut |part| {
        if let Expr::Call(callee, arguments, _) = part
            && matches!(&**callee, Expr::Global(name) if *name == raised.unknown)
        {
            is_put_to_a_result |= arguments.iter().any(|argument| !matches!(argument, Expr::Value(_)));
        }
    });
    is_put_to_a_result
}

/// With no interface, `pd.Series([1])` is taken for the submission's `pd`. The reference may have one only by its import.
fn lacks_an_import(run: RuleRun, step: &Step, raised: &Raised) -> bool {
    let (problem, name) = (run.context.problem, raised.unknown.as_str());
    if raised.cause != Cause::Missing
        || !problem.interface.items.is_empty()
        || !step.call().contains(&format!("{name}."))
    {
        return false;
    }
    let is_own_module = problem.reference.iter().any(|file| text::words(&file.path).any(|word| word == name));
    let imports_it = |line: &str| line.starts_with("import ") && text::words(line).any(|word| word == name);
    !is_own_module && problem.reference.iter().any(|file| text::decode(&file.bytes).lines().any(imports_it))
}

/// `step`, and the steps `before` it.
pub fn trail(before: &[Arc<Step>], step: &Step) -> StepTrail {
    let lines = |steps: &[Arc<Step>]| steps.iter().map(|step| shown(step, &step.expr)).collect();
    let (first, rest) = before.split_at(before.len().min(KEPT_STEPS));
    let skipped = rest.len().saturating_sub(KEPT_STEPS);
    let (call, expected) = (shown(&step.call(), &step.expr), step.expected().map(|expected| one_line(&expected)));
    let drops_its_result = matches!(*step.expr, Expr::Call(..)) && step.expect.is_none();
    StepTrail { drops_its_result, first: lines(first), skipped, last: lines(&rest[skipped..]), call, expected }
}

/// A Python statement keeps its lines, which mean something.
fn shown(written: &dyn std::fmt::Display, expr: &Expr) -> String {
    match expr {
        Expr::Source(source) if !source.is_expression => text::brief(written, KEPT),
        _ => one_line(written),
    }
}

fn one_line(written: &dyn std::fmt::Display) -> String {
    // Indentation may take up most of a step that is written over several lines.
    let lines = text::brief(written, 10 * KEPT);
    text::clip(&lines.lines().map(str::trim).collect::<Vec<_>>().join(" "), KEPT)
}
