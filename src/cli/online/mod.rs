//! The commands of the online judge.

mod backup;
mod connection;
mod database;
mod log;
mod login;
mod logins;
mod move_database;
mod own_files;
mod prompt;
mod remote;
mod serve;
mod submit;
mod users;
mod worker;

use anyhow::Result;

use super::exit::Exit;
use super::options::Common;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Log in to an online judge
    Login(login::Args),
    /// Hand in to that judge, and print the result
    Submit(submit::Args),
    /// Revoke the token that `login` stored
    Logout,
    /// Serve the course as an online judge
    Serve(serve::Args),
    /// Make accounts and tokens for the online judge
    Users(users::Args),
    /// Judge for the servers that share a database
    Worker(worker::Args),
    /// Copy the online judge's database into PostgreSQL
    MoveDatabase(move_database::Args),
    /// Copy the online judge's database, even while it serves
    Backup(backup::Args),
}

pub fn run(command: &Command, common: &Common) -> Result<Exit> {
    match command {
        Command::Login(args) => login::login(args, common),
        Command::Submit(args) => submit::run(args, common),
        Command::Logout => login::logout(),
        Command::Serve(args) => serve::run(args, common),
        Command::Users(args) => users::run(args, common),
        Command::Worker(args) => worker::run(args, common),
        Command::MoveDatabase(args) => move_database::run(args, common),
        Command::Backup(args) => backup::run(args, common),
    }
}
