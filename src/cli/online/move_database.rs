//! `grade move-database`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::database::Database;
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::cli::options::Common;
use crate::server::{Location, Store};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// An empty database, as in postgres://USER@HOST/NAME
    #[arg(value_name = "URL")]
    target: PathBuf,
    #[command(flatten)]
    database: Database,
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let (source, target) = (args.database.existing(common)?, Location::parse(&args.target)?);
    ensure!(source.file().is_some(), "{source} is not a file\nhelp: name the file to move with --database");
    ensure!(target.file().is_none(), "{target} is not a URL such as postgres://USER@HOST/NAME");
    let count = args.database.with(common, async |store| {
        let empty = Store::open(&target).await?;
        let copied = store.copy_into(&empty).await;
        empty.close().await;
        Ok(copied?)
    })?;
    let rows = text::count(count as usize, "row");
    console::finish(&format!("Copied {rows} to {target}. Give its URL to `grade serve` in GRADE_DATABASE.\n"))
}
