//! `grade backup`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::database::Database;
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::cli::options::Common;
use crate::server::{self, Location};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// A new file, which `--database` can open
    file: PathBuf,
    #[command(flatten)]
    database: Database,
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let Location::File(source) = args.database.location(common)? else {
        bail!(
            "this copies only the embedded database\nhelp: for PostgreSQL, run `pg_dump --format=custom --file=FILE URL`"
        )
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(server::back_up(&source, &args.file))?;
    console::finish(&format!("Wrote {}\n", text::inert(&args.file.to_string_lossy())))
}
