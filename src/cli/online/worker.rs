//! `grade worker`.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::database::Database;
use super::log;
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::cli::options::Common;
use crate::server::{Stop, WorkerConfig, installed_languages, run_worker};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: Database,
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let location = args.database.existing(common)?;
    args.database.check_confinement(common)?;
    log::start();
    let cores = common.threads()?.unwrap_or_else(crate::parallel::cores);
    let engine = Arc::new(common.engine()?);
    let languages = installed_languages(&engine);
    ensure!(
        !languages.is_empty(),
        "this machine has none of the languages\nhelp: `grade doctor` tells what to install"
    );
    let greeting =
        format!("Judging {} on {}, from {location}\n", languages.join(", "), text::count(cores.get(), "core"));
    let config = WorkerConfig { scratch: engine.folder_for("versions")?, engine, cores, languages };
    let stop = Stop::default();
    let stopping = stop.clone();
    common.interrupts.first_ask(move || stopping.request());
    args.database.with(common, async |store| {
        config.engine.keep_private(location.file().as_slice())?;
        console::print(&greeting)?;
        run_worker(store.clone(), config, stop).await?;
        Ok(Exit::Passed)
    })
}
