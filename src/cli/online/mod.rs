//! The commands of the online judge.

mod database;
mod serve;
mod users;

use anyhow::Result;

use super::exit::Exit;
use super::options::Common;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve the course as an online judge
    Serve(serve::Args),
    /// Make accounts and tokens for the online judge
    Users(users::Args),
}

pub fn run(command: &Command, common: &Common) -> Result<Exit> {
    match command {
        Command::Serve(args) => serve::run(args, common),
        Command::Users(args) => users::run(args, common),
    }
}
