//! Who starts a process, and so must end it: we ourselves, or a fork server.

use std::io;
use std::os::fd::BorrowedFd;

use rustix::process::Pid;

use super::caps::Caps;
use super::error::SandboxError;
use super::fork_server::ForkServer;
use super::launch::{Ending, Launch, SourceFile};
use super::os::{Means, Supervisor};
use super::pool::Pool;
use super::spawn::{Child, Lifetime, Spawner};
use super::workspace::Workspace;

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// A fork server from here, if that pays. The process does not outlast its job.
    Pool(&'a Pool),
    Direct(Lifetime),
}

impl<'a> Origin<'a> {
    pub fn pool(self) -> Option<&'a Pool> {
        if let Origin::Pool(pool) = self { Some(pool) } else { None }
    }
}

pub enum Parent {
    Us(Child, Workspace, Box<Supervisor>),
    Server(Box<ForkServer>),
}

impl Parent {
    pub fn start(
        spawner: &Spawner,
        origin: Origin,
        launch: &Launch,
        descriptors: &[BorrowedFd],
    ) -> Result<(Parent, Pid), SandboxError> {
        // A fork would be the same user as its server, and could write to that one's memory.
        let may_fork = spawner.means != Some(Means::SeparateUser);
        let Some(pool) = origin.pool().filter(|pool| may_fork && pool.is_worth_a_server(launch.command)) else {
            let mut workspace = Workspace::new(&spawner.leftovers, launch.command.home.as_deref())?;
            workspace.stage(launch.folder, launch.files)?;
            let caps = Caps::new(launch.command, launch.limits);
            let lifetime = if let Origin::Direct(lifetime) = origin { lifetime } else { Lifetime::ThisThread };
            let (child, supervisor) = spawner.spawn(launch.command, &workspace, descriptors, Some(caps), lifetime)?;
            let pid = child.pid;
            return Ok((Parent::Us(child, workspace, supervisor.into()), pid));
        };
        // A server may have died while it waited. It is then dropped, and the next one is tried.
        while let Some(mut server) = pool.take(launch.command) {
            if let Ok(pid) = server.fork(launch, descriptors) {
                return Ok((Parent::Server(server.into()), pid));
            }
        }
        let mut server = ForkServer::start(spawner, launch.command)?;
        let pid = server.fork(launch, descriptors)?;
        Ok((Parent::Server(server.into()), pid))
    }

    pub fn workspace(&self) -> &Workspace {
        match self {
            Parent::Us(_, workspace, _) => workspace,
            Parent::Server(server) => &server.workspace,
        }
    }

    pub fn add_files(&mut self, files: &[SourceFile]) -> io::Result<()> {
        match self {
            Parent::Us(_, workspace, _) => workspace.add(files)?,
            Parent::Server(server) => server.workspace.add(files)?,
        }
        self.supervisor().hand_over_folder()
    }

    pub fn supervisor(&self) -> &Supervisor {
        match self {
            Parent::Us(_, _, supervisor) => supervisor,
            Parent::Server(server) => &server.supervisor,
        }
    }

    pub fn supervisor_mut(&mut self) -> &mut Supervisor {
        match self {
            Parent::Us(_, _, supervisor) => supervisor,
            Parent::Server(server) => &mut server.supervisor,
        }
    }

    /// Kills the process unless it has ended, and tells how it ended.
    pub fn finish(&mut self) -> Result<Ending, SandboxError> {
        match self {
            Parent::Us(child, ..) => Ok(child.finish()?),
            Parent::Server(server) => server.finish(),
        }
    }

    /// Ends the process if need be, and clears up after it. A lone submission's can die while we finish.
    pub fn release(self, pool: Option<&Pool>, is_lone: bool) {
        match self {
            Parent::Us(mut child, workspace, supervisor) => {
                // Dying takes a while, and its folder can be removed meanwhile.
                child.kill();
                workspace.discard();
                if is_lone && !supervisor.conduct().has_written {
                    child.reap_last();
                } else {
                    let _ = child.finish();
                }
            }
            Parent::Server(mut server) => {
                if let Some(pool) = pool
                    && server.make_ready().is_ok()
                {
                    pool.put_back(*server);
                }
            }
        }
    }
}
