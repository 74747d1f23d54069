//! `grade login` and `grade logout`.

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::json;
use ureq::http::StatusCode;

use super::connection::{Connection, Payload};
use super::logins::{Login, Logins};
use super::prompt;
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::cli::options::Common;
use crate::server::PublicUrl;
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// The judge's address, such as https://judge.example.edu
    url: PublicUrl,
    /// Ask for an API token, in place of a login and a password
    #[arg(long)]
    token: bool,
    /// Send the password and token even over plain http to another machine
    #[arg(long)]
    allow_http: bool,
}

#[derive(Deserialize)]
struct Granted {
    token: String,
    login: String,
}

#[derive(Deserialize)]
struct Account {
    login: String,
}

pub fn login(args: &Args, common: &Common) -> Result<Exit> {
    let connection = Connection::to(args.url.clone(), args.allow_http)?;
    let mut logins = Logins::read()?;
    let Granted { token, login } =
        if args.token { by_token(connection, common)? } else { by_password(&connection, common)? };
    logins.add(&args.url, Login { token, allows_http: args.allow_http });
    logins.write()?;
    console::finish(&format!(
        "Logged in to {} as {}. Hand in with `grade submit PATH`.\n",
        args.url,
        text::inert(&login)
    ))
}

fn by_password(connection: &Connection, common: &Common) -> Result<Granted> {
    let login = prompt::ask("Login")?;
    let password = prompt::ask_secret("Password", &common.interrupts)?;
    let json = json!({"login": login.trim(), "password": password, "label": "grade login"}).to_string();
    Ok(connection.post("/tokens", &Payload { json: json.as_bytes(), idempotency_key: None })?)
}

fn by_token(connection: Connection, common: &Common) -> Result<Granted> {
    let token = prompt::ask_secret("Token", &common.interrupts)?.trim().to_owned();
    let Account { login } = connection.with_token(&token)?.get("/me")?;
    Ok(Granted { token, login })
}

pub fn logout() -> Result<Exit> {
    let mut logins = Logins::read()?;
    let (server, login) = logins.take()?;
    // Whoever leaves a shared computer needs the token gone from it, even while the server is away.
    logins.write()?;
    match Connection::to(server.clone(), login.allows_http)?.with_token(&login.token)?.delete("/tokens/current") {
        Err(error) if error.status() != Some(StatusCode::UNAUTHORIZED) => {
            let cause = error.to_string();
            bail!(
                "the token is gone from this computer, but was not revoked: {}\nhelp: revoke it on your account's page at {server}",
                cause.lines().next().unwrap_or_default()
            )
        }
        _ => console::finish(&format!("Logged out of {server}.\n")),
    }
}
