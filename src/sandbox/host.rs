//! The sandbox itself: what its processes share, and the one way to start one.

use std::path::Path;
use std::sync::Arc;

use super::cancel::Cancel;
use super::early::Early;
use super::error::SandboxError;
use super::launch::Launch;
use super::leftovers::Leftovers;
use super::os::{self, Means};
use super::parent::Origin;
use super::pool::Pool;
use super::process::Process;
use super::spawn::{Lifetime, Spawner};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Confinement {
    Full,
    /// For code that is trusted.
    LimitsOnly,
}

pub struct Sandbox {
    spawner: Spawner,
    pool: Pool,
    expected: Early,
    /// False for one that shares another's leftovers.
    sweeps: bool,
}

/// What will confine a process here, or why nothing can.
pub fn describe() -> Result<String, String> {
    let files = match os::means()? {
        Means::Landlock { .. } => "Landlock",
        Means::SeparateUser => "a separate user for each process (there is no Landlock)",
    };
    Ok(format!("{files}, seccomp and process limits"))
}

/// Whether confined processes here can read only what every user can.
pub fn needs_separate_user() -> bool {
    os::means() == Ok(Means::SeparateUser)
}

impl Sandbox {
    /// Fails where the system lacks the means for `confinement`.
    pub fn new(confinement: Confinement) -> Result<Sandbox, SandboxError> {
        let means = match confinement {
            Confinement::Full => Some(os::means().map_err(SandboxError::Unavailable)?),
            Confinement::LimitsOnly => None,
        };
        Ok(Sandbox {
            spawner: Spawner::new(means, Arc::default()),
            pool: Pool::default(),
            expected: Early::default(),
            sweeps: true,
        })
    }

    /// One with limits only, whose leftovers go with this one's.
    pub fn unconfined(&self) -> Sandbox {
        let spawner = Spawner::new(None, self.spawner.leftovers.clone());
        Sandbox { spawner, pool: Pool::default(), expected: Early::default(), sweeps: false }
    }

    /// Fails if a confined process could read `path`. From now on, so does starting one that could.
    pub fn keep_private(&self, path: &Path) -> Result<(), SandboxError> {
        self.spawner.means.map_or(Ok(()), |means| self.spawner.privacy.keep(path, means))
    }

    pub fn start<'a>(&'a self, launch: &Launch, cancel: &'a Cancel) -> Result<Process<'a>, SandboxError> {
        cancel.check()?;
        if let Some(process) = self.expected.take(launch, cancel) {
            self.pool.note(launch.command);
            return Ok(process);
        }
        Process::start(&self.spawner, Origin::Pool(&self.pool), launch, cancel)
    }

    /// A process that can wait in a `Standby` once its job is over.
    pub fn start_lasting(&self, launch: &Launch, cancel: &Cancel) -> Result<Process<'static>, SandboxError> {
        cancel.check()?;
        Process::start(&self.spawner, Origin::Direct(Lifetime::UntilDropped), launch, cancel)
    }

    /// Starts an [`Early`] process for the first start that it suits. It dies with this thread.
    pub fn expect(&self, launch: &Launch) {
        let origin = Origin::Direct(Lifetime::ThisThread);
        if let Ok(mut process) = Process::spawn(&self.spawner, origin, launch, &Cancel::default()) {
            process.keep_vigil();
            self.expected.hold(process, launch);
        }
    }

    /// Does `work` while a harness starts. That takes a thread, as one that makes threads of its own needs our answers.
    pub fn start_during<T>(&self, launch: &Launch, cancel: &Cancel, work: impl FnOnce() -> T) -> (Early, T) {
        let early = Early::default();
        let start = || {
            let spawn = || Process::spawn(&self.spawner, Origin::Direct(Lifetime::UntilDropped), launch, cancel).ok();
            let mut process = self.expected.take_as_it_is(launch, cancel).or_else(spawn)?;
            process.await_readiness(&launch.command.program).ok()?;
            early.hold(process, launch);
            Some(())
        };
        let result = std::thread::scope(|scope| {
            let _ = std::thread::Builder::new().spawn_scoped(scope, start);
            work()
        });
        (early, result)
    }

    pub fn leftovers(&self) -> &Arc<Leftovers> {
        &self.spawner.leftovers
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        (self.pool, self.expected) = Default::default();
        if self.sweeps {
            self.spawner.leftovers.sweep();
        }
    }
}

#[cfg(all(test, target_os = "linux", not(feature = "plain-unix")))]
mod tests {
    use std::ops::ControlFlow;
    use std::time::Duration;

    use super::*;
    use crate::sandbox::launch::{Command, Ending, Limit, Limits, Role};

    /// A real compiler's budget is too long to wait for, so a shell stands in.
    fn compile(script: &str) -> Result<Ending, SandboxError> {
        let args = vec!["-c".into(), script.into()];
        let command = Command { program: "/bin/sh".into(), args, role: Role::Compiler, ..Command::default() };
        let limits = Limits { time: Duration::from_millis(100), memory_mb: 512, output_kb: 64 };
        let launch = Launch::bare(&command, "", limits);
        let (sandbox, cancel) = (Sandbox::new(Confinement::LimitsOnly)?, Cancel::default());
        sandbox.start(&launch, &cancel)?.ask(&[], limits, &mut |_, _| ControlFlow::Continue(()))
    }

    #[test]
    fn a_compiler_that_gets_no_cpu_is_not_blamed_on_the_code() {
        assert!(matches!(compile("/bin/sleep 30"), Err(SandboxError::Starved)));
        assert_eq!(compile("/bin/sleep 0.15; exit 1").unwrap(), Ending::Exited(1));
    }

    #[test]
    fn a_compiler_is_charged_for_what_it_starts() {
        let count_to = |last: u32| format!("(n=0; while [ $n -lt {last} ]; do n=$((n+1)); done)");
        let one_long = format!("{}; exit 0", count_to(20_000_000));
        let many_short = format!("k=0; while [ $k -lt 5000 ]; do k=$((k+1)); {}; done", count_to(2000));
        for script in [one_long, many_short] {
            // On a machine that is busy enough, it really is starved.
            let ending = (0..10).find_map(|_| compile(&script).ok());
            assert_eq!(ending, Some(Ending::Exceeded(Limit::Time)));
        }
    }
}
