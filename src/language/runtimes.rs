//! What all jobs share: the sandbox, the cache, and the toolchains and tools that have been found.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use include_dir::Dir;

use super::cache::Cache;
use super::code::{Code, Job};
use super::definition::Language;
use super::error::LanguageError;
use super::runnable::Runnable;
use super::toolchain::{Search, Toolchain};
use crate::digest;
use crate::memo::Memo;
use crate::sandbox::{Cancel, Early, Launch, Limits, Process, Sandbox, SandboxError, Standby};

/// Tells the user of a wait that they would not expect.
pub type Announce = fn(&str);

pub struct Runtimes {
    /// First, so that its processes end before the sandbox clears up.
    pub(super) standby: Standby,
    pub sandbox: Sandbox,
    pub cache: Cache,
    announce: Announce,
    announced: Mutex<HashSet<String>>,
    toolchains: Memos<Arc<Toolchain>>,
    folders: Memos<PathBuf>,
}

/// The runtimes, as one job uses them.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub runtimes: &'a Runtimes,
    pub cancel: &'a Cancel,
}

struct Memos<T>(Mutex<HashMap<String, Arc<Memo<T, LanguageError>>>>);

impl<T> Memos<T> {
    fn named(&self, name: &str) -> Arc<Memo<T, LanguageError>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(name.to_owned()).or_default().clone()
    }
}

impl Runtimes {
    pub fn new(sandbox: Sandbox, cache_folder: Option<PathBuf>, announce: Announce) -> Runtimes {
        let cache = Cache::new(cache_folder, sandbox.leftovers().clone());
        let (toolchains, folders) = (Memos(Mutex::default()), Memos(Mutex::default()));
        Runtimes {
            standby: Standby::default(),
            sandbox,
            cache,
            announce,
            announced: Mutex::default(),
            toolchains,
            folders,
        }
    }

    /// Once only, however often the work is tried.
    pub(super) fn announce(&self, news: String) {
        if self.announced.lock().unwrap_or_else(PoisonError::into_inner).insert(news.clone()) {
            (self.announce)(&news);
        }
    }

    /// For running our own text through a tool that must write into the cache.
    pub(super) fn unconfined(&self) -> Runtimes {
        Runtimes::new(self.sandbox.unconfined(), self.cache.root().map(Path::to_owned), self.announce)
    }
}

impl<'a> Runner<'a> {
    pub(super) fn start(self, launch: &Launch) -> Result<Process<'a>, SandboxError> {
        self.runtimes.sandbox.start(launch, self.cancel)
    }

    /// Starts the process that code in `language` is likely to want first. This thread must outlast that code's job.
    pub fn expect(self, language: &dyn Language, folder: &str, seed: u64, limits: Limits) {
        if let Some(command) = language.usual_command(self, seed, limits) {
            self.runtimes.sandbox.expect(&Launch::bare(&command, folder, limits));
        }
    }

    /// Does `build` while `unbuilt` starts.
    pub(super) fn start_during<T>(
        self,
        unbuilt: &dyn Runnable,
        code: &Code,
        job: Job,
        build: impl FnOnce() -> T,
    ) -> (Early, T) {
        let Some(limits) = job.usual_limits else { return (Early::default(), build()) };
        let command = unbuilt.command(limits, false);
        self.runtimes.sandbox.start_during(&Launch::bare(&command, &code.folder, limits), self.cancel, build)
    }

    pub(super) fn toolchain(self, search: &Search) -> Result<Arc<Toolchain>, LanguageError> {
        let find = || search.find(&self.runtimes.cache).map(Arc::new);
        self.runtimes.toolchains.named(search.variable).get(|found| found.is_unchanged(), find)
    }

    /// The folder that `make` gives, remembered under `name` for as long as it is there.
    pub(super) fn folder(
        self,
        name: &str,
        make: impl FnOnce(&Cache) -> Result<PathBuf, LanguageError>,
    ) -> Result<PathBuf, LanguageError> {
        let memo = self.runtimes.folders.named(name);
        let folder = memo.get(|folder| Cache::is_ready(folder), || make(&self.runtimes.cache));
        if self.cancel.is_cancelled() {
            memo.forget_failures();
        }
        folder
    }

    /// A folder holding the built-in `harness`, once `prepare` has readied it for `toolchain`.
    pub(super) fn harness(
        self,
        harness: &Dir,
        toolchain: &Toolchain,
        prepare: impl FnOnce(&Path) -> Result<(), LanguageError>,
    ) -> Result<PathBuf, LanguageError> {
        // By its place too, as what is readied may name the files of that installation.
        let name = format!("harness for {} {}", toolchain.program.display(), toolchain.version);
        self.folder(&name, |cache| {
            let mut parts = vec![name.as_str(), env!("HARNESSES_DIGEST")];
            // The names of its files tell one harness from another.
            parts.extend(harness.files().filter_map(|file| file.path().to_str()));
            cache.folder("harnesses", &digest::of(parts), |folder| {
                harness.extract(folder)?;
                prepare(folder)
            })
        })
    }
}
