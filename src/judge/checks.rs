//! Calls the problem's own checks, in a process that the submission never runs in.

use std::ops::ControlFlow;

use super::grading::Context;
use super::ungraded::Ungraded;
use crate::call::{Action, Expr, Fate, Lowering};
use crate::interface::Interface;
use crate::language::{self, Job, Opened, Raised, Reply, Request, Session, TOOL_LIMITS, Task};
use crate::outcome::failure::Excerpt;
use crate::sandbox::{Ending, Limit};
use crate::text;
use crate::value::Value;

/// What the check `name` finds wrong with `result`, given the call's `arguments` and the keyword of each that has one.
pub fn satisfies(
    context: &Context,
    name: &str,
    result: &Value,
    arguments: &[(Option<String>, Value)],
) -> Result<Option<Excerpt>, Ungraded> {
    let (mut plain, mut keywords) = (vec![Expr::Value(result.clone())], Vec::new());
    for (keyword, value) in arguments.iter().cloned() {
        match keyword {
            Some(keyword) => keywords.push((keyword, Expr::Value(value))),
            None => plain.push(Expr::Value(value)),
        }
    }
    call(context, name, plain, keywords)
}

/// What the check `name` finds wrong with a program's output, given its input and the answer.
pub fn checker(context: &Context, name: &str, texts: [&[u8]; 3]) -> Result<Option<Excerpt>, Ungraded> {
    let arguments = texts.map(|bytes| Expr::Value(Value::Str(String::from_utf8_lossy(bytes).into())));
    call(context, name, arguments.into(), Vec::new())
}

fn call(
    context: &Context,
    name: &str,
    plain: Vec<Expr>,
    keywords: Vec<(String, Expr)>,
) -> Result<Option<Excerpt>, Ungraded> {
    let broken = |reason: String| Ungraded::Check(name.to_owned(), reason);
    let file = context.problem.checks.as_ref().ok_or_else(|| broken("there is no such file".to_owned()))?;
    let code = language::checks(file, &context.problem.provided);
    let (packages, seed) = (&context.problem.packages, context.options.seed);
    let job = Job { interface: &Interface::default(), program: false, has_suite: false, packages, seed };
    let mut session = match Session::open(context.runner, &code, job)? {
        Opened::Ready(session) => session,
        Opened::Rejected(reason) => return Err(broken(reason)),
    };
    let call = Expr::Call(Expr::Global(name.to_owned()).into(), plain, keywords);
    let step = Lowering::new(job.interface, code.language.conventions().calls).step(&call, Fate::Show)?.encode();
    let (mut answer, mut raised) = (None, None);
    let run = session.run(&Request::new(Task::Steps(&[Action::Step(&step)]), TOOL_LIMITS), &mut |reply, _| {
        match reply {
            Reply::Value(value) => answer = Some(value),
            Reply::Raised(error) => raised = Some(error),
            _ => {}
        }
        ControlFlow::Continue(())
    })?;
    match (answer, raised) {
        (Some(Value::None), _) => Ok(None),
        (Some(Value::Str(said)), _) => Ok(Some(Excerpt::of(&said))),
        (Some(other), _) => Err(broken(format!("it gave {}, and should give None or a message", other.brief(40)))),
        (None, Some(raised)) => Err(broken(described(&raised))),
        (None, None) if run.ending == Ending::Exceeded(Limit::Time) => Err(broken("it did not finish".to_owned())),
        (None, None) => Err(broken("it crashed".to_owned())),
    }
}

/// With the line's number, but not its source, which students are not meant to see.
fn described(raised: &Raised) -> String {
    let error = text::clip(format!("{}: {}", raised.kind, raised.message).trim_end_matches(": "), 500);
    match raised.frames.last() {
        Some(place) => format!("{error} ({}:{})", place.file, place.line),
        None => error,
    }
}
