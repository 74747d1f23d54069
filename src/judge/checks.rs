//! Calls the problem's own checks, in a process that the submission never runs in.

use std::ops::ControlFlow;

use super::grading::Context;
use super::ungraded::Ungraded;
use crate::call::{Action, Expr, Fate, Lowering};
use crate::interface::Interface;
use crate::language::{self, Job, Opened, Raised, Reply, Request, Runner, Session, TOOL_LIMITS, Task};
use crate::outcome::failure::Excerpt;
use crate::sandbox::{Ending, Limit};
use crate::spec::Problem;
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
    let call = Expr::Call(Expr::Global(name.to_owned()).into(), plain, keywords);
    in_session(context.runner, context.problem, context.options.seed, name, |session| {
        let calls = session.code.language.conventions().calls;
        let step = Lowering::new(&Interface::default(), calls).step(&call, Fate::Show)?.encode();
        let (mut answer, mut error) = (None, None);
        let run = session.run(&Request::new(Task::Steps(&[Action::Step(&step)]), TOOL_LIMITS), &mut |reply, _| {
            match reply {
                Reply::Value(value) => answer = Some(value),
                Reply::Raised(raised) => error = Some(raised),
                _ => {}
            }
            ControlFlow::Continue(())
        })?;
        match (answer, error) {
            (Some(answer), _) => complaint_in(name, answer),
            (None, Some(error)) => Err(raised(name, &error)),
            (None, None) => Err(stopped(name, run.ending)),
        }
    })
}

/// Does `work` with the problem's checks, for the sake of the one called `name`.
pub fn in_session<T>(
    runner: Runner,
    problem: &Problem,
    seed: u64,
    name: &str,
    work: impl FnOnce(&mut Session) -> Result<T, Ungraded>,
) -> Result<T, Ungraded> {
    let file = problem.checks.as_ref().ok_or_else(|| broken(name, "there is no such file"))?;
    let code = language::checks(file, &problem.provided);
    let job = Job {
        interface: &Interface::default(),
        program: false,
        has_suite: false,
        packages: &problem.packages,
        sanitize: true,
        seed,
        usual_limits: None,
        draft: None,
    };
    match Session::open(runner, &code, job)? {
        Opened::Ready(mut session) => work(&mut session),
        Opened::Rejected(reason) => Err(broken(name, &reason)),
    }
}

/// What is wrong, by the `answer` of the check `name`.
pub fn complaint_in(name: &str, answer: Value) -> Result<Option<Excerpt>, Ungraded> {
    match answer {
        Value::None => Ok(None),
        Value::Str(said) => Ok(Some(Excerpt::of(&said))),
        other => Err(broken(name, &format!("it gave {}, and should give None or a message", other.brief(40)))),
    }
}

pub fn raised(name: &str, error: &Raised) -> Ungraded {
    broken(name, &described(error))
}

pub fn stopped(name: &str, ending: Ending) -> Ungraded {
    broken(name, if ending == Ending::Exceeded(Limit::Time) { "it did not finish" } else { "it crashed" })
}

fn broken(name: &str, reason: &str) -> Ungraded {
    Ungraded::Check(name.to_owned(), reason.to_owned())
}

/// With the line's number, but not its source, which students are not meant to see.
fn described(raised: &Raised) -> String {
    let error = text::clip(format!("{}: {}", raised.kind, raised.message).trim_end_matches(": "), 500);
    match raised.frames.last() {
        Some(place) => format!("{error} ({}:{})", place.file, place.line),
        None => error,
    }
}
