//! The one way in: every command grades through [`Engine::grade`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use etcetera::BaseStrategy;

use crate::judge::{self, AnswerKeys, Context, Event, Options, Ungraded};
use crate::language::{Runner, Runtimes};
use crate::outcome::Outcome;
use crate::sandbox::{self, Cancel, Confinement, Leftovers, Sandbox, SandboxError};
use crate::spec::Problem;
use crate::submission::Submission;

pub struct Settings {
    pub confinement: Confinement,
    /// Where tools and builds are kept. With none, they last as long as the engine.
    pub cache: Option<PathBuf>,
    /// Told of a wait that the user would not expect, such as a tool being fetched.
    pub announce: fn(&str),
}

impl Default for Settings {
    /// Confined and quiet, with `GRADE_CACHE` or else the user's cache folder.
    fn default() -> Settings {
        let cache = match std::env::var_os("GRADE_CACHE") {
            Some(path) => std::path::absolute(path).ok(),
            // Root's own cache is closed to that user.
            None if sandbox::needs_separate_user() => Some("/var/cache/grade".into()),
            None => etcetera::choose_base_strategy().ok().map(|base| base.cache_dir().join("grade")),
        };
        Settings { confinement: Confinement::Full, cache, announce: |_| {} }
    }
}

/// One submission to grade. It borrows nothing, so it can wait in a queue.
#[derive(Clone)]
pub struct Request {
    pub problem: Arc<Problem>,
    pub submission: Submission,
    pub options: Options,
}

#[derive(Debug, thiserror::Error)]
#[error("the grading was cancelled")]
pub struct Cancelled;

/// Grades any number of submissions, to any problems, from any number of threads, for as long as it lives.
///
/// It owns all that jobs share, and keeps only what succeeded. Dropping it ends its processes and removes its temporary
/// files. It handles no signals: a program that does calls [`Leftovers::halt`] before it dies.
pub struct Engine {
    runtimes: Runtimes,
    keys: AnswerKeys,
}

impl Engine {
    /// Fails where the system cannot confine a process as asked.
    pub fn new(settings: Settings) -> Result<Engine, SandboxError> {
        let runtimes = Runtimes::new(Sandbox::new(settings.confinement)?, settings.cache, settings.announce);
        Ok(Engine { runtimes, keys: AnswerKeys::default() })
    }

    /// Blocks until the job is done. Its processes die with the calling thread.
    ///
    /// Any fault of ours, even a panic, makes this job's rules ungraded and touches no other.
    pub fn grade(
        &self,
        request: &Request,
        cancel: &Cancel,
        events: &mut dyn FnMut(Event),
    ) -> Result<Outcome, Cancelled> {
        let Request { problem, submission, options } = request;
        if let Err(error) = self.keep_private(&[problem.folder.as_ref().unwrap_or(&problem.path)]) {
            return Ok(judge::ungraded(problem, submission, options, Ungraded::Language(error.into())));
        }
        let job = || judge::grade(&self.context(problem, options, cancel), submission, events);
        let outcome = catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            judge::ungraded(problem, submission, options, Ungraded::Bug(message.unwrap_or("a panic").to_owned()))
        });
        if cancel.is_cancelled() { Err(Cancelled) } else { Ok(outcome) }
    }

    /// [`Engine::grade`], for a job that nobody watches or cancels.
    pub(crate) fn grade_through(&self, request: &Request) -> Outcome {
        self.grade(request, &Cancel::default(), &mut |_| {}).unwrap_or_else(|cancelled| {
            judge::ungraded(
                &request.problem,
                &request.submission,
                &request.options,
                Ungraded::Bug(cancelled.to_string()),
            )
        })
    }

    /// Fails if a submission could read any of `paths`. Each problem that is graded is kept private without asking.
    pub fn keep_private(&self, paths: &[&Path]) -> Result<(), SandboxError> {
        paths.iter().try_for_each(|path| self.runtimes.sandbox.keep_private(path))
    }

    pub fn leftovers(&self) -> Arc<Leftovers> {
        self.runtimes.sandbox.leftovers().clone()
    }

    /// A folder in the cache, or a temporary one if that cannot be written to.
    #[cfg(feature = "server")]
    pub(crate) fn folder_for(&self, purpose: &str) -> std::io::Result<PathBuf> {
        self.runtimes.cache.writable(purpose)
    }

    pub(crate) fn runner<'a>(&'a self, cancel: &'a Cancel) -> Runner<'a> {
        Runner { runtimes: &self.runtimes, cancel }
    }

    pub(crate) fn context<'a>(&'a self, problem: &'a Problem, options: &'a Options, cancel: &'a Cancel) -> Context<'a> {
        Context::new(self.runner(cancel), &self.keys, problem, options)
    }
}
