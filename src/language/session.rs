//! One built solution, and the process that currently runs it.
//!
//! Starting a process costs far more than a case does, so one is used again when its harness vouches that the next
//! load will be as fresh as in a new one. No wrong answer is tried a second time, so a harness must be sure.

use std::borrow::Cow;
use std::io;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::code::{Code, Job};
use super::error::LanguageError;
use super::exchange::{Aftermath, Exchange, Request, Stop};
use super::protocol::{AnyTask, CellError, Class, Header, Raised, Reply};
use super::reader::{Folders, LineSorter, StepOutput};
use super::rewritten::{restore_frames, restore_lines};
use super::runnable::{NotBuilt, Runnable};
use super::runtimes::Runner;
use crate::call::{Action, Calls};
use crate::sandbox::written::{self, Written};
use crate::sandbox::{
    Cancel, Ending, Launch, Limit, Limits, Partner, Process, SandboxError, Shortage, SourceFile, Stdin,
};
use crate::value::{Prompt, Transcript};

/// A case this long may leave garbage for the next to collect on its own clock, and a new process costs little beside it.
const LONG_CASE: Duration = Duration::from_millis(50);
/// Prompts are no part of the answer, so they get room of their own beside the output limit.
const PROMPTS_KB: u64 = 256;
const MAX_FINDINGS: usize = 100_000;
/// How much of what was printed is kept to explain a failure.
const KEPT_STDOUT_BYTES: u64 = 4096;
const KEPT_STDERR_BYTES: u64 = 32 << 10;

pub enum Opened<'a> {
    Ready(Box<Session<'a>>),
    /// The compiler's own words.
    Rejected(String),
}

pub struct Session<'a> {
    runner: Runner<'a>,
    pub code: &'a Code,
    job: Job<'a>,
    runnable: Arc<dyn Runnable>,
    may_reuse: bool,
    live: Option<Live<'a>>,
    /// What the last request's process was short of, if that has been retired.
    retired_short: Option<Shortage>,
}

struct Live<'a> {
    process: Process<'a>,
    setup: ProcessSetup,
    has_seen_secret: bool,
    is_reusable: bool,
    /// It takes the next request, reusable or not.
    is_kept: bool,
    /// Those since the last reply, by their offsets from the end of what had been printed by then.
    prompts: Vec<Prompt>,
    failed_cells: Vec<CellError>,
}

/// What a process is started with, and cannot change.
#[derive(Clone, Copy, PartialEq)]
struct ProcessSetup {
    memory_mb: u64,
    output_kb: u64,
    metered: bool,
    marks_prompts: bool,
}

impl<'a> Session<'a> {
    pub fn open(runner: Runner<'a>, code: &'a Code, job: Job<'a>) -> Result<Opened<'a>, LanguageError> {
        match code.language.build(runner, code, job) {
            Ok(runnable) => Ok(Opened::Ready(Box::new(Session::new(runner, code, job, runnable)))),
            Err(NotBuilt::Rejected(words)) => Ok(Opened::Rejected(words)),
            Err(NotBuilt::Trouble(error)) => Err(error),
        }
    }

    pub(super) fn new(runner: Runner<'a>, code: &'a Code, job: Job<'a>, runnable: Box<dyn Runnable>) -> Session<'a> {
        Session {
            runner,
            code,
            job,
            may_reuse: runnable.may_reuse_process(),
            runnable: runnable.into(),
            live: None,
            retired_short: None,
        }
    }

    /// Another for the same build, with processes of its own that `cancel` stops.
    pub fn sibling<'s>(&self, cancel: &'s Cancel) -> Session<'s>
    where
        'a: 's,
    {
        let Session { code, job, may_reuse, .. } = *self;
        let (runner, runnable) = (Runner { cancel, ..self.runner }, self.runnable.clone());
        Session { runner, code, job, runnable, may_reuse, live: None, retired_short: None }
    }

    /// Whether the last request has left a process that may take the next.
    pub fn has_process_waiting(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.is_reusable)
    }

    /// Has the next request load the code anew in the process that answered the last, whatever that left in the
    /// runtime. False for compiled code, whose globals would stay as they are.
    pub fn keep_for_reloading(&mut self) -> bool {
        let can_reload = self.code.language.conventions().calls != Calls::ByEntry;
        let Some(live) = self.live.as_mut().filter(|live| can_reload && live.process.has_room()) else { return false };
        live.is_kept = true;
        true
    }

    pub fn never_reuse(&mut self) {
        self.may_reuse = false;
    }

    /// Passes each reply to `listener` as it comes, with what was printed on the way to it.
    pub fn run<T: AnyTask>(
        &mut self,
        request: &Request<T>,
        listener: &mut dyn FnMut(Reply, &StepOutput) -> ControlFlow<()>,
    ) -> Result<Exchange, LanguageError> {
        self.run_with(request, listener, None)
    }

    /// As [`Session::run`]. A whole program may have a `partner`, who gives it its input in place of the request.
    pub fn run_with<T: AnyTask>(
        &mut self,
        request: &Request<T>,
        listener: &mut dyn FnMut(Reply, &StepOutput) -> ControlFlow<()>,
        partner: Option<&mut Partner>,
    ) -> Result<Exchange, LanguageError> {
        self.retired_short = None;
        let limits = request.limits;
        let metered = request.task.actions().iter().any(|action| matches!(action, Action::Weigh));
        let setup = ProcessSetup {
            memory_mb: limits.memory_mb,
            output_kb: limits.output_kb,
            metered,
            marks_prompts: request.marks_prompts,
        };
        let is_plain = request.stdin.is_empty() && !request.task.is_program();
        let can_share = is_plain || (self.runnable.reruns_programs() && partner.is_none());
        let needs_own_process = !can_share || !request.has_only_stdin() || metered;
        let may_stay = self.may_reuse && !needs_own_process;
        let fits = |live: &Live| live.is_reusable && live.setup == setup && (request.secret || !live.has_seen_secret);
        let must_go_on = |live: &Live| live.is_kept || request.task.resumes_the_last();
        let previous = self.live.take().filter(|live| must_go_on(live) || (fits(live) && !needs_own_process));
        let reused = previous.is_some();
        let stdin = if partner.is_some() { Stdin::Piped } else { Stdin::Whole(request.stdin) };
        let (mut process, failed_cells) = match previous {
            Some(mut live) => {
                live.process.replace_input(request.stdin)?;
                (live.process, live.failed_cells)
            }
            None => (self.start(request, stdin, metered)?, Vec::new()),
        };
        let paths = self.code.files.iter().map(|file| file.path.as_str());
        let header = Header {
            task: &request.task,
            entry: &self.code.entry,
            module: &self.code.module,
            folder: &self.code.folder,
            files: paths.filter(|path| self.code.language.can_import(path)).collect(),
            classes: Class::all_of(self.job.interface),
            args: request.args,
            seed: self.job.seed as u32,
            metered,
            marks_prompts: request.marks_prompts,
            may_stay,
        };
        let room_for_prompts = if request.marks_prompts { PROMPTS_KB } else { 0 };
        let limits = Limits { output_kb: limits.output_kb + room_for_prompts, ..limits };
        let mut reader = LineSorter::new(&process, limits, failed_cells);
        let mut hear = |mut reply: Reply, output: &StepOutput| {
            restore_lines(&mut reply, &*self.runnable);
            if let Reply::Raised(raised) = &mut reply {
                if let Some(places) = self.runnable.places(&raised.trace) {
                    raised.frames = places;
                }
                self.code.language.read_error(raised, self.code, self.job);
            }
            listener(reply, output)
        };
        let lines = header.request(self.code.language.conventions().calls)?;
        let mut read = |line: &[u8], stdout: &_| reader.read(line, stdout, &mut hear);
        let ending = match partner {
            Some(partner) => process.converse(&lines, limits, &mut read, partner)?,
            None => process.ask(&lines, limits, &mut read)?,
        };
        let ending = reader.cut.unwrap_or(ending);
        let charged = process.charged;
        let is_quick = charged < LONG_CASE || request.task.keeps_its_process();
        // A program's errors may be compared, and a runtime gives some of its warnings only once.
        let has_warned = self.job.program && process.stderr.written() > 0 && !request.task.keeps_its_process();
        let is_reusable = may_stay && is_quick && !has_warned && ending == Ending::Answered { reusable: true };
        let has_stayed = may_stay && request.task.is_program() && matches!(ending, Ending::Answered { .. });
        let ending = if has_stayed { Ending::Exited(0) } else { ending };
        let has_hung_blindly = ending == Ending::Exceeded(Limit::Time)
            && !metered
            && request.has_only_stdin()
            && process.has_left_its_input_unread();
        let LineSorter { prompts, failed_cells, has_guessed, .. } = reader;
        let has_seen_secret = request.secret;
        self.live = Some(Live { process, setup, has_seen_secret, is_reusable, is_kept: false, prompts, failed_cells });
        Ok(Exchange { ending, reused, charged, has_guessed, has_hung_blindly })
    }

    /// Runs a task that replies with findings, and must finish.
    pub fn collect<T: AnyTask, F: DeserializeOwned>(&mut self, request: &Request<T>) -> Result<Vec<F>, LanguageError> {
        let (mut findings, mut trouble) = (Vec::new(), None);
        let run = self.run(request, &mut |reply, _| {
            match reply {
                Reply::Found(found) => findings.extend(serde_json::from_value(found)),
                Reply::Raised(raised) => trouble = Some(format!("{}: {}", raised.kind, raised.message)),
                _ => {}
            }
            if findings.len() < MAX_FINDINGS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        match (trouble, run.ending) {
            (None, Ending::Answered { .. }) => Ok(findings),
            (Some(trouble), _) => Err(LanguageError::Broken(trouble)),
            (None, ending) => {
                let said = self.aftermath(0..0).crash.printed;
                Err(LanguageError::Broken(format!("a tool did not finish ({ending:?}) {said}")))
            }
        }
    }

    /// All that a whole program printed.
    pub fn output(&self) -> io::Result<Transcript> {
        let Some(Live { process, prompts, .. }) = &self.live else { return Ok(Transcript::default()) };
        StepOutput { stream: &process.stdout, range: process.stdout.start()..process.stdout.end(), prompts }.read()
    }

    /// All that it wrote to its standard error.
    pub fn errors(&self) -> String {
        self.live.as_ref().map_or_else(String::new, |live| {
            Folders::of(&live.process).removed_from(&live.process.stderr.head(u64::MAX))
        })
    }

    /// The file that the last request left at `path`.
    pub fn written(&self, path: &str) -> io::Result<Written> {
        let Some(Live { process, .. }) = &self.live else { return Ok(Written::Absent(Vec::new())) };
        written::read(process.root(), &Path::new(&self.code.folder).join(path))
    }

    /// Those of a notebook, as it was last loaded.
    pub fn failed_cells(&self) -> &[CellError] {
        self.live.as_ref().map_or(&[], |live| &live.failed_cells)
    }

    /// What the last request left, with the `printed` part of its standard output.
    pub fn aftermath(&self, printed: Range<u64>) -> Aftermath {
        let Some(Live { process, .. }) = &self.live else { return Aftermath::default() };
        let folders = Folders::of(process);
        let from = printed.start.max(process.stdout.start());
        let bytes =
            process.stdout.read(from, printed.end.saturating_sub(from).min(KEPT_STDOUT_BYTES)).unwrap_or_default();
        let mut crash = self.code.language.read_crash(&folders.removed_from(&process.stderr.tail(KEPT_STDERR_BYTES)));
        if let Some(places) = self.runnable.places(&crash.trace) {
            crash.frames = places;
        }
        restore_frames(&mut crash.frames, &*self.runnable);
        Aftermath {
            stdout: folders.removed_from(&String::from_utf8_lossy(&bytes)),
            is_stdout_cut: bytes.len() as u64 == KEPT_STDOUT_BYTES,
            crash,
            failed_cells: self.failed_cells().to_vec(),
            shortage: None,
        }
    }

    /// The last request as one that stopped short, with all that it printed.
    pub fn stop(&self, raised: Option<Box<Raised>>, ending: Ending, limits: Limits) -> Stop {
        Stop {
            raised,
            ending,
            limits,
            aftermath: Aftermath { shortage: self.shortage(), ..self.aftermath(0..u64::MAX) },
        }
    }

    /// For a request that has failed: an error if the machine may be to blame, even where the code hid that.
    pub fn rule_out_the_machine(&mut self) -> Result<(), LanguageError> {
        let Some(shortage) = self.shortage() else { return Ok(()) };
        self.live = None;
        Err(SandboxError::Short(shortage).into())
    }

    fn shortage(&self) -> Option<Shortage> {
        self.live.as_ref().map_or_else(|| self.retired_short.clone(), |live| live.process.shortage())
    }

    /// Ends the current process, so that the next request gets a new one.
    pub fn retire(&mut self) {
        self.retired_short = self.shortage();
        self.live = None;
    }

    fn start<T>(&self, request: &Request<T>, stdin: Stdin, metered: bool) -> Result<Process<'a>, LanguageError> {
        let mut command = self.runnable.command(request.limits, metered);
        // Any other harness sets them itself, from the header.
        if self.code.language.conventions().calls == Calls::ByEntry && !request.args.is_empty() {
            command.to_mut().args.extend(request.args.iter().map(Into::into));
        }
        let launch = Launch {
            command: &command,
            folder: &self.code.folder,
            files: &overlaid(self.runnable.files().unwrap_or(&self.code.files), request.files, request.absent),
            stdin,
            limits: request.limits,
            warm: self.runnable.warm(),
        };
        match self.runnable.early().and_then(|early| early.take(&launch, self.runner.cancel)) {
            Some(process) => Ok(process),
            None => Ok(self.runner.start(&launch)?),
        }
    }
}

/// `own` files without the `absent` ones, and without any that are in the way of those laid `over` them.
fn overlaid<'f>(own: &'f [SourceFile], over: &[SourceFile], absent: &[&str]) -> Cow<'f, [SourceFile]> {
    if over.is_empty() && absent.is_empty() {
        return own.into();
    }
    let taken: Vec<&Path> =
        over.iter().map(|file| file.path.as_str()).chain(absent.iter().copied()).map(Path::new).collect();
    let is_in_the_way = |path: &Path| taken.iter().any(|other| path.starts_with(other) || other.starts_with(path));
    own.iter().filter(|file| !is_in_the_way(file.path.as_ref())).chain(over).cloned().collect()
}
