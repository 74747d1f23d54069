//! The tokens that `grade login` keeps, each under the address of the server that it came from.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::connection::Connection;
use crate::server::PublicUrl;

#[derive(Default, Deserialize, Serialize)]
pub struct Logins {
    /// The server that was last logged in to.
    current: Option<String>,
    servers: BTreeMap<String, Login>,
}

#[derive(Deserialize, Serialize)]
pub struct Login {
    pub token: String,
    pub allows_http: bool,
}

/// To the server that the environment names, or else the one that was last logged in to.
pub fn connect(allows_http: bool, patience: Duration) -> Result<Connection> {
    let connection = match (server_in_environment()?, variable("GRADE_TOKEN")) {
        (Some(server), Some(token)) => Connection::to(server, allows_http)?.with_token(&token)?,
        (None, Some(_)) => bail!("GRADE_TOKEN is set, but not GRADE_SERVER\nhelp: set both, or neither"),
        (_, None) => {
            let (server, login) = Logins::read()?.take()?;
            Connection::to(server, login.allows_http)?.with_token(&login.token)?
        }
    };
    Ok(connection.retrying_for(patience))
}

impl Logins {
    pub fn read() -> Result<Logins> {
        let path = path()?;
        match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes)
                .map_err(|_| anyhow!("{} is damaged\nhelp: remove it, and run `grade login URL`", path.display())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Logins::default()),
            Err(error) => bail!("{} cannot be read: {error}", path.display()),
        }
    }

    pub fn add(&mut self, server: &PublicUrl, login: Login) {
        self.current = Some(server.to_string());
        self.servers.insert(server.to_string(), login);
    }

    /// Takes out the login for the server that the environment names, or else the current one.
    pub fn take(&mut self) -> Result<(PublicUrl, Login)> {
        let server = match (server_in_environment()?, &self.current) {
            (Some(named), _) => named,
            (None, Some(current)) => address(current)?,
            (None, None) => bail!("you are not logged in\nhelp: run `grade login URL`, with the judge's address"),
        };
        let Some(login) = self.servers.remove(&server.to_string()) else {
            bail!("you are not logged in to {server}\nhelp: run `grade login {server}`");
        };
        self.current.take_if(|current| *current == server.to_string());
        Ok((server, login))
    }

    pub fn write(&self) -> Result<()> {
        let path = path()?;
        self.write_to(&path).map_err(|error| anyhow!("{} cannot be written: {error}", path.display()))
    }

    fn write_to(&self, path: &Path) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        // It has mode 0600 from the start, whatever the file that it replaces had.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec_pretty(self)?)?;
        file.persist(path)?;
        Ok(())
    }
}

fn path() -> Result<PathBuf> {
    Ok(etcetera::choose_base_strategy()?.config_dir().join("grade/logins.json"))
}

fn server_in_environment() -> Result<Option<PublicUrl>> {
    variable("GRADE_SERVER").map(|text| address(&text)).transpose()
}

fn address(text: &str) -> Result<PublicUrl> {
    text.parse().map_err(|advice| anyhow!("`{text}` is not a server's address\nhelp: {advice}"))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
