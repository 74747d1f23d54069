//! `grade users`.

use anyhow::{Result, anyhow};

use super::database::Database;
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::cli::options::Common;
use crate::server::{CredentialKind, DEFAULT_ADDRESS, NewUser, Setting, Store, User, link_to};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make an account, and print the link at which its password is chosen
    Add {
        login: String,
        #[arg(long, default_value = "", hide_default_value = true)]
        name: String,
        #[arg(long)]
        staff: bool,
    },
    /// Print a new API token
    Token { login: String },
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    args.database.with(common, async |store| match &args.command {
        Command::Add { login, name, staff } => {
            let new = NewUser { login: login.clone(), name: name.clone(), email: String::new(), is_staff: *staff };
            let user = store.add_user(&new).await?.ok_or_else(|| anyhow!("there is already an account {login}"))?;
            let url = store.setting(Setting::Url).await?.unwrap_or_else(|| format!("http://{DEFAULT_ADDRESS}"));
            let secret = store.add_credential(CredentialKind::Link, Some(&user), "").await?;
            console::finish(&format!("{}\n", link_to(&url, &secret)))
        }
        Command::Token { login } => {
            let user = existing(store, login).await?;
            let token = store.add_credential(CredentialKind::Token, Some(&user), "grade users token").await?;
            console::finish(&format!("{}\n", token.reveal()))
        }
    })
}

async fn existing(store: &Store, login: &str) -> Result<User> {
    store.user(login).await?.ok_or_else(|| anyhow!("there is no account {login}"))
}
