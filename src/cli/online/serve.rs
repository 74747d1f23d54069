//! `grade serve`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::NonZero;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::database::Database;
use super::log;
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::cli::options::Common;
use crate::sandbox::Confinement;
use crate::server::{Config, DEFAULT_ADDRESS, PublicUrl, Server, Stop};

#[derive(clap::Args)]
pub struct Args {
    /// Port 0 takes a free one
    #[arg(long, value_name = "HOST:PORT", default_value = DEFAULT_ADDRESS, value_parser = address)]
    listen: SocketAddr,
    /// Where browsers reach it, if by a name, as through a proxy
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    #[command(flatten)]
    database: Database,
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let is_private = args.listen.ip().is_loopback() && args.public_url.as_ref().is_none_or(PublicUrl::is_loopback);
    ensure!(
        common.is_confined() || is_private,
        "without the sandbox, anyone who can reach the server could run code as you\n\
         help: leave out --no-sandbox and GRADE_NO_SANDBOX, or listen on 127.0.0.1 with no --public-url"
    );
    let cores = crate::parallel::cores().get();
    let places = NonZero::new(common.jobs.unwrap_or(cores));
    if places.is_some() {
        args.database.check_confinement(common)?;
    }
    log::start();
    // A machine that judges nothing need not have a sandbox.
    let engine =
        Arc::new(if places.is_some() { common.engine() } else { common.engine_with(Confinement::LimitsOnly) }?);
    let config = Config {
        problems: common.course(None)?.root,
        seed: common.seed,
        scratch: engine.folder_for("versions")?,
        listen: args.listen,
        public_url: args.public_url.clone(),
        judging: places.map(|places| (engine.clone(), places)),
    };
    let stop = Stop::default();
    let stopping = stop.clone();
    common.interrupts.first_ask(move || stopping.request());
    args.database.with(common, async |store| {
        engine.keep_private(&[&config.problems])?;
        engine.keep_private(args.database.location(common)?.file().as_slice())?;
        let server = Server::open(store.clone(), config, stop).await?;
        let mut greeting = format!("Listening on http://{}\n", server.address());
        if let Some(link) = server.first_link().await? {
            greeting += &format!("Make the first staff account at {link}\n");
        }
        console::print(&greeting)?;
        server.run().await?;
        Ok(Exit::Passed)
    })
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let first = text.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    first.ok_or_else(|| format!("write a host and a port, as in {DEFAULT_ADDRESS}"))
}
