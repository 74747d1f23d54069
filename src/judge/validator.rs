//! Runs a problem's own validator, in a process and a folder that the submission never sees.

use std::ops::ControlFlow;
use std::sync::PoisonError;
use std::time::Duration;

use super::grading::Context;
use super::ungraded::Ungraded;
use crate::interface::Interface;
use crate::language::{Cause, Job, Opened, Raised, Reply, Request, Session, StepOutput, Task};
use crate::outcome::failure::Excerpt;
use crate::sandbox::written::Written;
use crate::sandbox::{Ending, Limit, Limits, Partner, SourceFile};
use crate::spec::Validator;
use crate::text;

/// For each case.
pub const VALIDATOR_LIMITS: Limits = Limits { time: Duration::from_secs(60), memory_mb: 2048, output_kb: 256 << 10 };
const ACCEPTS: i32 = 42;
const REJECTS: i32 = 43;
const INPUT: &str = "judging/case.in";
const ANSWER: &str = "judging/case.ans";
const FEEDBACK: &str = "judging/feedback/";

/// One case, as a validator is given it.
#[derive(Clone, Copy)]
pub struct Validation<'a> {
    pub context: &'a Context<'a>,
    pub validator: &'a Validator,
    pub input: &'a [u8],
    pub answer: &'a [u8],
}

impl Validation<'_> {
    /// What it finds wrong with the `output`, or with what its `partner` says.
    pub fn complaint(self, output: &[u8], partner: Option<&mut Partner>) -> Result<Option<Excerpt>, Ungraded> {
        let mut args = [INPUT, ANSWER, FEEDBACK].map(str::to_owned).to_vec();
        args.extend(self.validator.flags.iter().cloned());
        let files = [
            SourceFile::new(INPUT, self.input),
            SourceFile::new(ANSWER, self.answer),
            // Only so that the folder is there.
            SourceFile::new(format!("{FEEDBACK}.empty"), ""),
        ];
        let request = Request {
            stdin: output,
            args: &args,
            files: &files,
            secret: true,
            ..Request::new(Task::Program(&[]), VALIDATOR_LIMITS)
        };
        in_session(self.context, self.validator, |session| {
            let mut raised = None;
            let mut listener = |reply, _: &StepOutput| {
                if let Reply::Raised(error) = reply {
                    raised.get_or_insert(error);
                }
                ControlFlow::Continue(())
            };
            match session.run_with(&request, &mut listener, partner)?.ending {
                Ending::Exited(ACCEPTS) => check_acceptance(session).map(|()| None),
                Ending::Exited(REJECTS) => Ok(Some(Excerpt::of(&message(session)?))),
                ending => Err(Ungraded::Validator(breakdown(ending, raised.as_deref()))),
            }
        })
    }
}

/// Fails if any of the problem's validators cannot be built here.
pub fn build_validators(context: &Context) -> Result<(), Ungraded> {
    context.problem.validators().try_for_each(|validator| in_session(context, validator, |_| Ok(())))
}

fn in_session<T>(
    context: &Context,
    validator: &Validator,
    work: impl FnOnce(&mut Session) -> Result<T, Ungraded>,
) -> Result<T, Ungraded> {
    let (interface, seed) = (&Interface::default(), context.options.seed);
    let job = Job { interface, program: true, sanitize: false, seed, usual_limits: None, ..context.problem.job() };
    let building = validator.building.lock().unwrap_or_else(PoisonError::into_inner);
    let opened = Session::open(context.runner, &validator.code, job)?;
    drop(building);
    match opened {
        Opened::Ready(mut session) => work(&mut session),
        Opened::Rejected(words) => {
            // The lines after it quote its source.
            let first = words.lines().find(|line| line.contains("error")).or(words.lines().next());
            Err(Ungraded::Validator(format!("it does not compile: {}", text::clip(first.unwrap_or_default(), 300))))
        }
    }
}

fn feedback(session: &Session, name: &str) -> Result<Option<String>, Ungraded> {
    Ok(match session.written(&format!("{FEEDBACK}{name}"))? {
        Written::File(bytes) => Some(String::from_utf8_lossy(&bytes).trim().to_owned()),
        Written::Absent(_) | Written::TooLarge => None,
    })
}

/// With one of these files, an acceptance does not mean full marks.
fn check_acceptance(session: &Session) -> Result<(), Ungraded> {
    for name in ["score.txt", "score_multiplier.txt", "nextpass.in"] {
        if feedback(session, name)?.is_some() {
            return Err(Ungraded::Validator(format!("it wrote {name}, and may only accept or reject")));
        }
    }
    Ok(())
}

fn message(session: &Session) -> Result<String, Ungraded> {
    let mut messages = Vec::new();
    for name in ["teammessage.txt", "judgemessage.txt"] {
        messages.extend(feedback(session, name)?.filter(|message| !message.is_empty()));
    }
    messages.dedup();
    Ok(if messages.is_empty() {
        "The problem's validator rejects this output.".to_owned()
    } else {
        messages.join("\n")
    })
}

fn breakdown(ending: Ending, raised: Option<&Raised>) -> String {
    match (ending, raised.filter(|raised| raised.cause != Cause::Exit)) {
        (Ending::Exceeded(Limit::Time), _) => format!("it took over {} seconds", VALIDATOR_LIMITS.time.as_secs()),
        (Ending::Exceeded(_), _) => "it passed one of its limits".to_owned(),
        (_, Some(raised)) => {
            let place = raised.frames.last().map(|place| format!(" ({}:{})", place.file, place.line));
            let error = text::clip(&format!("{}: {}", raised.kind, raised.message), 300);
            error + &place.unwrap_or_default()
        }
        (Ending::Exited(status), None) => {
            format!("it ended with status {status}, where {ACCEPTS} accepts and {REJECTS} rejects")
        }
        _ => "it crashed".to_owned(),
    }
}
