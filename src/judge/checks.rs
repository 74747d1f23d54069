//! Calls the problem's own `checks.py`, in a process that the submission never runs in.

use std::ops::ControlFlow;

use super::{Trial, Ungraded, fault};
use crate::call::{Action, Expr};
use crate::language::{self, Code, Opened, Reply, Request, Session, Task, tools};
use crate::outcome::Failure;
use crate::spec::CHECKS_FILE;
use crate::text;
use crate::value::Value;

/// What the check `name` finds wrong with `result`.
pub fn satisfies(
    trial: &Trial,
    name: &str,
    result: &Value,
    arguments: &[(Option<String>, Value)],
) -> Result<Option<String>, Ungraded> {
    if !result.is_data() {
        return Ok(Some(
            "The answer should be made of plain values, such as numbers, text, lists and dicts.".to_owned(),
        ));
    }
    let plain = arguments.iter().filter(|(keyword, _)| keyword.is_none()).map(|(_, value)| value);
    let keywords = arguments.iter().filter_map(|(keyword, value)| Some((keyword.clone()?, Expr::Value(value.clone()))));
    call(trial, name, [result].into_iter().chain(plain).cloned().collect(), keywords.collect())
}

/// What the check `name` finds wrong with a program's output, given its input and the answer.
pub fn checker(trial: &Trial, name: &str, texts: [&[u8]; 3]) -> Result<Option<String>, Ungraded> {
    call(trial, name, texts.map(|bytes| Value::Str(String::from_utf8_lossy(bytes).into())).into(), Vec::new())
}

fn call(
    trial: &Trial,
    name: &str,
    arguments: Vec<Value>,
    keywords: Vec<(String, Expr)>,
) -> Result<Option<String>, Ungraded> {
    let problem = trial.judge.problem;
    let broken = |reason: String| Ungraded::Check(name.to_owned(), reason);
    let files = problem.provided.iter().chain(&problem.checks).cloned().collect();
    let code =
        Code { language: language::default(), entry: CHECKS_FILE.to_owned(), module: "checks".to_owned(), files };
    let mut session = match Session::open(trial.judge.sandbox, &code, problem.job())? {
        Opened::Ready(session) => session,
        Opened::Rejected(reason) => return Err(broken(reason)),
    };
    let call =
        Expr::Call(Expr::Global(name.to_owned()).into(), arguments.into_iter().map(Expr::Value).collect(), keywords);
    let actions = [Action::Show(call.into())];
    let request = Request::new(Task::Steps(&actions), tools::LIMITS);
    let (mut answer, mut raised) = (None, None);
    let run = session.run(&request, &mut |reply, _| {
        match reply {
            Reply::Value(value) => answer = Some(value),
            Reply::Raised(error) => raised = Some(error),
            _ => {}
        }
        ControlFlow::Continue(())
    })?;
    match answer {
        Some(Value::None) => Ok(None),
        Some(Value::Str(said)) => Ok(Some(text::excerpt(&said, 10))),
        Some(other) => Err(broken(format!("it gave {}, and should give None or a message", other.brief(40)))),
        None => {
            // The line's number, but not its source, which students are not meant to see.
            let Failure { message, trace, .. } =
                fault::stopped(&session, raised.as_deref(), run.ending, tools::LIMITS).1;
            Err(broken(
                trace.last().map_or(message.clone(), |frame| format!("{message} ({}:{})", frame.file, frame.line)),
            ))
        }
    }
}
