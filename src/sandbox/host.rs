//! The sandbox itself: what its processes share, and the one way to start one.

use std::sync::Arc;

use super::cancel::Cancel;
use super::error::SandboxError;
use super::launch::Launch;
use super::leftovers::Leftovers;
use super::os;
use super::pool::Pool;
use super::process::Process;
use super::spawn::Spawner;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Confinement {
    Full,
    /// For code that is trusted.
    LimitsOnly,
}

pub struct Sandbox {
    spawner: Spawner,
    pool: Pool,
    /// False for one that shares another's leftovers.
    sweeps: bool,
}

impl Sandbox {
    /// Fails where the system lacks the means for `confinement`.
    pub fn new(confinement: Confinement) -> Result<Sandbox, SandboxError> {
        let confined = confinement == Confinement::Full;
        if confined {
            os::describe().map_err(SandboxError::Unavailable)?;
        }
        Ok(Sandbox { spawner: Spawner { confined, leftovers: Arc::default() }, pool: Pool::default(), sweeps: true })
    }

    /// One with limits only, whose leftovers go with this one's.
    pub fn unconfined(&self) -> Sandbox {
        let spawner = Spawner { confined: false, leftovers: self.spawner.leftovers.clone() };
        Sandbox { spawner, pool: Pool::default(), sweeps: false }
    }

    pub fn start<'a>(&'a self, launch: &Launch, cancel: &'a Cancel) -> Result<Process<'a>, SandboxError> {
        cancel.check()?;
        Process::start(&self.spawner, &self.pool, launch, cancel)
    }

    pub fn leftovers(&self) -> &Arc<Leftovers> {
        &self.spawner.leftovers
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.pool = Pool::default();
        if self.sweeps {
            self.spawner.leftovers.sweep();
        }
    }
}
