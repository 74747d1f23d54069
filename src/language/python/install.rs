//! The pinned packages that some rules need, installed with pip into our cache on first use.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use super::{Python, SEARCH};
use crate::language::toolchain::output;
use crate::language::{Language, LanguageError, cache};

pub struct Package {
    pub name: &'static str,
    pub version: &'static str,
    /// Finishes the installation, given its folder.
    prepare: fn(&Path) -> Result<(), LanguageError>,
    /// Remembers a failure too, so that a class does not wait for pip a thousand times.
    installed: OnceLock<Result<PathBuf, LanguageError>>,
}

impl Package {
    pub(super) const fn new(
        name: &'static str,
        version: &'static str,
        prepare: fn(&Path) -> Result<(), LanguageError>,
    ) -> Package {
        Package { name, version, prepare, installed: OnceLock::new() }
    }

    pub fn is_installed(&self) -> bool {
        self.key().is_ok_and(|key| cache::existing("tools", &key).is_some())
    }

    /// The folder that holds it, under `site`.
    pub fn install(&self) -> Result<PathBuf, LanguageError> {
        let fill = |folder: &Path| self.pip(folder).and_then(|()| (self.prepare)(folder));
        self.installed.get_or_init(|| cache::folder("tools", &self.key()?, fill)).clone()
    }

    fn key(&self) -> Result<String, LanguageError> {
        Ok(format!("{}-{}-python-{}", self.name, self.version, Python.toolchain()?.version))
    }

    fn pip(&self, folder: &Path) -> Result<(), LanguageError> {
        let Package { name, version, .. } = self;
        let _ = writeln!(std::io::stderr(), "Installing {name} {version} into grade's cache (first use only)...");
        let install = |python: &Path| {
            let pip =
                ["-m", "pip", "install", "--quiet", "--no-user", "--retries=1", "--only-binary=:all:", "--target=site"];
            output(
                Command::new(python)
                    .current_dir(folder)
                    .args(pip)
                    .arg(format!("{name}=={version}"))
                    .env("PIP_REQUIRE_VIRTUALENV", "0"),
            )
        };
        // A virtualenv may have the pip that its base interpreter lacks.
        let front = SEARCH.front()?;
        let result = install(&Python.toolchain()?.program)
            .or_else(|reason| if reason.contains("No module named pip") { install(&front) } else { Err(reason) });
        result.map(drop).map_err(|reason| LanguageError::Unavailable {
            problem: format!("{name} {version} could not be installed: {reason}"),
            remedy:
                "this needs pip and a network once; check `python3 -m pip --version`, then run `grade doctor --install`"
                    .to_owned(),
        })
    }
}
