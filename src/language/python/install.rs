//! The pinned packages that some rules need, installed with pip into our cache on first use.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::interpreter::SEARCH;
use crate::language::error::LanguageError;
use crate::language::runtimes::Runner;
use crate::language::toolchain::output;
use crate::language::tools::Package;

const PIP_INSTALL: [&str; 8] =
    ["-m", "pip", "install", "--quiet", "--no-user", "--retries=1", "--only-binary=:all:", "--target=site"];

pub struct Wheel {
    pub name: &'static str,
    pub version: &'static str,
    /// Finishes the installation, given its folder.
    pub prepare: fn(Runner, &Path) -> Result<(), LanguageError>,
}

impl Wheel {
    /// The folder that holds it, under `site`.
    pub fn folder(&self, runner: Runner) -> Result<PathBuf, LanguageError> {
        let key = self.key(runner)?;
        runner.folder(&key, |cache| {
            cache.folder("tools", &key, |folder| {
                self.pip(runner, folder)?;
                (self.prepare)(runner, folder)
            })
        })
    }

    fn key(&self, runner: Runner) -> Result<String, LanguageError> {
        Ok(format!("{}-{}-python-{}", self.name, self.version, runner.toolchain(&SEARCH)?.version))
    }

    fn pip(&self, runner: Runner, folder: &Path) -> Result<(), LanguageError> {
        let Wheel { name, version, .. } = self;
        runner.runtimes.announce(format!("Installing {name} {version} into grade's cache (first use only)..."));
        let install = |python: &Path| {
            let mut pip = Command::new(python);
            pip.current_dir(folder).args(PIP_INSTALL).arg(format!("{name}=={version}"));
            output(pip.env("PIP_REQUIRE_VIRTUALENV", "0"))
        };
        let mut result = install(&runner.toolchain(&SEARCH)?.program);
        // A virtualenv may have the pip that its base interpreter lacks.
        if result.as_ref().is_err_and(|reason| reason.contains("No module named pip")) {
            result = install(&SEARCH.front()?);
        }
        result.map(drop).map_err(|reason| LanguageError::Unavailable {
            problem: format!("{name} {version} could not be installed: {reason}"),
            remedy:
                "this needs pip and a network once; check `python3 -m pip --version`, then run `grade doctor --install`"
                    .to_owned(),
        })
    }
}

impl Package for Wheel {
    fn name(&self) -> &'static str {
        self.name
    }

    fn version(&self) -> &'static str {
        self.version
    }

    fn is_installed(&self, runner: Runner) -> bool {
        self.key(runner).is_ok_and(|key| runner.runtimes.cache.existing("tools", &key).is_some())
    }

    fn install(&self, runner: Runner) -> Result<(), LanguageError> {
        self.folder(runner).map(drop)
    }
}
