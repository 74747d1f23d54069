//! One built solution, and the process that currently runs it.
//!
//! Starting a process costs far more than a case does, so one is used again when its harness vouches
//! that the code can leave nothing behind, and the judge confirms any failure in a new one.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::{Autopsy, Build, Built, Code, Job, LanguageError, Reply, Task, positional};
use crate::call::{Action, Expr};
use crate::sandbox::{Command, Ending, Launch, Limits, Process, Sandbox, Stream};

pub struct Request<'a> {
    pub task: Task<'a>,
    pub stdin: &'a [u8],
    pub limits: Limits,
    /// A process that has seen a secret never takes a request that is not one.
    pub secret: bool,
    /// Drop what is printed in asking for input.
    pub ignore_prompts: bool,
}

impl<'a> Request<'a> {
    /// With no input, and no secret.
    pub fn new(task: Task<'a>, limits: Limits) -> Request<'a> {
        Request { task, stdin: &[], limits, secret: false, ignore_prompts: false }
    }
}

/// How a request went, apart from its replies.
pub struct Run {
    pub ending: Ending,
    /// Whether the process had served a request before.
    pub reused: bool,
    pub charged: Duration,
}

pub enum Opened<'a> {
    Ready(Box<Session<'a>>),
    /// The compiler's own words.
    Rejected(String),
}

pub struct Session<'a> {
    sandbox: &'a Sandbox,
    pub code: &'a Code,
    pub job: Job<'a>,
    built: Built,
    /// A tool's own way to start, in place of the language's.
    command: Option<Command>,
    live: Option<Live<'a>>,
}

struct Live<'a> {
    process: Process<'a>,
    /// What the process was started with, and cannot change: memory, output, and whether it is metered.
    fixed: (u64, u64, bool),
    secret: bool,
    reusable: bool,
}

impl<'a> Session<'a> {
    pub fn open(sandbox: &'a Sandbox, code: &'a Code, job: Job<'a>) -> Result<Opened<'a>, LanguageError> {
        Ok(match code.language.build(sandbox, code, job)? {
            Build::Ready(built) => {
                Opened::Ready(Box::new(Session { sandbox, code, job, built, command: None, live: None }))
            }
            Build::Rejected(reason) => Opened::Rejected(reason),
        })
    }

    pub(super) fn for_tool(
        sandbox: &'a Sandbox,
        code: &'a Code,
        job: Job<'a>,
        command: Command,
        warm: Vec<String>,
    ) -> Session<'a> {
        Session { sandbox, code, job, built: Built { warm, ..Built::default() }, command: Some(command), live: None }
    }

    /// Passes each reply to `listener` as it comes, with the standard output that its offsets refer to.
    pub fn run(
        &mut self,
        request: &Request,
        listener: &mut dyn FnMut(Reply, &Stream) -> ControlFlow<()>,
    ) -> Result<Run, LanguageError> {
        let limits = request.limits;
        let fixed = (limits.memory_mb, limits.output_kb, request.task.is_metered());
        let alone = !request.stdin.is_empty() || matches!(request.task, Task::Program) || fixed.2;
        let usable = |live: &Live| live.reusable && !alone && live.fixed == fixed && (request.secret || !live.secret);
        let previous = self.live.take().filter(usable);
        let reused = previous.is_some();
        let mut process = match previous {
            Some(live) => live.process,
            None => self.start(request)?,
        };
        let encoded = request
            .task
            .encode(self.code, &self.adapted(request.task.actions())?, request.ignore_prompts)
            .map_err(std::io::Error::from)?;
        let mut garbled = false;
        let ending = process.ask(&encoded, limits, &mut |line, stdout| match Reply::decode(line) {
            Some(reply) => listener(reply, stdout),
            None => {
                garbled = true;
                ControlFlow::Break(())
            }
        })?;
        let ending = if garbled { Ending::Garbled } else { ending };
        let reusable = ending == Ending::Answered { reusable: true } && !alone && !self.built.needs_fresh_process;
        let charged = process.charged;
        self.live = Some(Live { process, fixed, secret: request.secret, reusable });
        Ok(Run { ending, reused, charged })
    }

    /// Runs a task that replies with findings, and must finish.
    pub fn collect<T: DeserializeOwned>(&mut self, request: &Request) -> Result<Vec<T>, LanguageError> {
        let (mut findings, mut trouble) = (Vec::new(), None);
        let run = self.run(request, &mut |reply, _| {
            match reply {
                Reply::Found(found) => findings.extend(serde_json::from_value(found)),
                Reply::Raised(raised) => trouble = Some(format!("{}: {}", raised.kind, raised.message)),
                _ => {}
            }
            if findings.len() < 100_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        match (trouble, run.ending) {
            (None, Ending::Answered { .. }) => Ok(findings),
            (Some(trouble), _) => Err(LanguageError::Broken(trouble)),
            (None, ending) => {
                Err(LanguageError::Broken(format!("a tool did not finish ({ending:?}) {}", self.autopsy().printed)))
            }
        }
    }

    /// The standard output of the last request.
    pub fn stdout(&self) -> Option<&Stream> {
        self.live.as_ref().map(|live| &live.process.stdout)
    }

    /// Reads the standard error of the last request.
    pub fn autopsy(&self) -> Autopsy {
        let stderr = self.live.as_ref().map(|live| live.process.stderr.tail(32 << 10)).unwrap_or_default();
        self.code.language.autopsy(&self.without_folder(&stderr))
    }

    /// `text` without the temporary folder's name, which is new every time and means nothing to the student.
    pub fn without_folder(&self, text: &str) -> String {
        self.live
            .as_ref()
            .map_or_else(|| text.to_owned(), |live| text.replace(&format!("{}/", live.process.folder().display()), ""))
    }

    /// Ends the current process, so that the next request gets a new one.
    pub fn retire(&mut self) {
        self.live = None;
    }

    fn start(&self, request: &Request) -> Result<Process<'a>, LanguageError> {
        let command = match &self.command {
            Some(command) => Cow::Borrowed(command),
            None => Cow::Owned(self.code.language.command(&self.built, request.limits, request.task.is_metered())?),
        };
        let launch = Launch {
            command: &command,
            files: &self.code.files,
            stdin: request.stdin,
            limits: request.limits,
            warm: &self.built.warm,
        };
        Ok(self.sandbox.start(&launch)?)
    }

    fn adapted<'s>(&self, actions: &'s [Action]) -> Result<Cow<'s, [Action]>, LanguageError> {
        if self.code.language.conventions().keywords {
            return Ok(actions.into());
        }
        let adapt =
            |expr: &Arc<Expr>| match positional::rewrite(expr, self.job.interface).map_err(LanguageError::Broken)? {
                Cow::Borrowed(_) => Ok::<_, LanguageError>(expr.clone()),
                Cow::Owned(rewritten) => Ok(Arc::new(rewritten)),
            };
        let adapt_action = |action: &Action| match action {
            Action::Do(expr) => adapt(expr).map(Action::Do),
            Action::Show(expr) => adapt(expr).map(Action::Show),
            Action::Bind(name, expr) => adapt(expr).map(|expr| Action::Bind(name.clone(), expr)),
            other => Ok(other.clone()),
        };
        actions.iter().map(adapt_action).collect()
    }
}
