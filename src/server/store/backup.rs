//! A copy of the embedded database as it was at one moment.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::AnyConnectOptions;
use sqlx::{ConnectOptions, Connection};

use super::error::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("there is no database at {0}\nhelp: run this in the course's folder, or name the file with --database")]
    NoSource(PathBuf),
    #[error("{0} cannot be read as a database of grade's: {1}")]
    Unreadable(PathBuf, sqlx::Error),
    #[error("{0} is there already, and has been left as it is\nhelp: give each backup a name of its own")]
    Exists(PathBuf),
    #[error("{0} cannot be written: {1}")]
    Unwritable(PathBuf, io::Error),
    #[error("no backup was made, as {0}")]
    Copying(StoreError),
}

/// Only reads `source`, whatever its format, and holds up none of its writers. `target` appears once it is whole.
pub async fn back_up(source: &Path, target: &Path) -> Result<(), BackupError> {
    let unwritable = |error| BackupError::Unwritable(target.to_owned(), error);
    let unreadable = |error| BackupError::Unreadable(source.to_owned(), error);
    let found = source.canonicalize().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => BackupError::NoSource(source.to_owned()),
        _ => unreadable(error.into()),
    })?;
    // SQLite would take a journal that another database left under this name for the copy's own.
    for ending in ["", "-wal", "-journal"] {
        let mut name = target.as_os_str().to_owned();
        name.push(ending);
        if Path::new(&name).symlink_metadata().is_ok() {
            return Err(BackupError::Exists(name.into()));
        }
    }
    let absolute = std::path::absolute(target).map_err(unwritable)?;
    let folder = absolute.parent().unwrap_or(&absolute);
    // It is made for its owner's eyes only, and is removed if anything fails.
    let partial = tempfile::Builder::new().prefix(".partial-backup-").tempfile_in(folder).map_err(unwritable)?;

    sqlx::any::install_default_drivers();
    let options: AnyConnectOptions = format!("sqlite:{}?mode=ro", encoded(&found)).parse().map_err(unreadable)?;
    let mut connection = options.disable_statement_logging().connect().await.map_err(unreadable)?;
    sqlx::query("SELECT number FROM migrations").fetch_all(&mut connection).await.map_err(unreadable)?;
    let copy = sqlx::query("VACUUM INTO $1").bind(format!("file:{}", encoded(partial.path())));
    let copied = copy.execute(&mut connection).await;
    let _ = connection.close().await;
    copied.map_err(|error| BackupError::Copying(error.into()))?;

    partial.as_file().sync_all().map_err(unwritable)?;
    partial.persist_noclobber(target).map_err(|failure| unwritable(failure.error))?;
    File::open(folder).and_then(|folder| folder.sync_all()).map_err(unwritable)
}

fn encoded(path: &Path) -> String {
    percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC).to_string()
}
