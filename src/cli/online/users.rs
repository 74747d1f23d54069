//! `grade users`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use unicode_width::UnicodeWidthStr;

use super::database::Database;
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::cli::options::Common;
use crate::server::limits::{MB, ROSTER_MB, TOKENS};
use crate::server::roster::{Enrolment, Invitees, Roster};
use crate::server::{
    CredentialKind, DEFAULT_ADDRESS, Entry, Granting, Location, Login, Person, Proof, Setting, Store, User, link_to,
};
use crate::text;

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
        /// Such as a student number or an e-mail address
        login: String,
        /// Their full name
        #[arg(long, default_value = "", hide_default_value = true)]
        name: String,
        /// Their e-mail address, by which a gradebook's row can be matched
        #[arg(long, default_value = "", hide_default_value = true)]
        email: String,
        /// Let them see hidden rules and everyone's work, and manage accounts
        #[arg(long)]
        staff: bool,
    },
    /// Make an account for each new student in a roster, and print their links as CSV
    Import {
        /// With columns such as login, name and email, or as Canvas or Moodle exports it
        #[arg(value_name = "ROSTER.csv")]
        roster: PathBuf,
        /// Also print new links for those who have yet to join
        #[arg(long)]
        reinvite: bool,
    },
    /// List the accounts
    List {
        /// Only those with this in their login, name, e-mail address or ids
        search: Option<String>,
    },
    /// Print a new API token
    Token { login: String },
    /// End an account's password, sign-ins, tokens and links, and print a new link
    Reset { login: String },
    /// Shut an account out until it is reset; its work and grades stay
    #[command(alias = "revoke")]
    Drop { login: String },
}

pub fn run(args: &Args, common: &Common) -> Result<Exit> {
    let database = &args.database;
    let may_be_first = matches!(args.command, Command::Add { .. } | Command::Import { .. });
    let location = if may_be_first { database.location(common) } else { database.existing(common) }?;
    match &args.command {
        Command::Add { login, name, email, staff } => {
            let person = Person::parse(login, name, email)?;
            let entry = if *staff { Entry::Staff } else { Entry::Student };
            database.with(common, async |store| add(store, &person, entry, &url(store, &location, common).await?).await)
        }
        Command::Import { roster, reinvite } => {
            let roster = read_roster(roster)?;
            let invitees = if *reinvite { Invitees::NotJoined } else { Invitees::New };
            database.with(common, async |store| {
                let url = url(store, &location, common).await?;
                report(&Enrolment::of(roster, invitees, store).await?, &url, common)
            })
        }
        Command::List { search } => {
            database.with(common, async |store| list(store, search.as_deref().unwrap_or_default()).await)
        }
        Command::Token { login } => {
            database.with(common, async |store| token(store, &existing(store, login).await?).await)
        }
        Command::Reset { login } => database.with(common, async |store| {
            let (user, url) = (existing(store, login).await?, url(store, &location, common).await?);
            console::finish(&format!("{}\n", link_to(&url, &store.reset(&user).await?)))
        }),
        Command::Drop { login } => database.with(common, async |store| {
            let user = existing(store, login).await?;
            store.revoke(&user).await?;
            console::finish(&format!(
                "{0} is dropped, and keeps their grades. `grade users reset {0}` takes them back.\n",
                user.login
            ))
        }),
    }
}

async fn add(store: &Store, person: &Person, entry: Entry, url: &str) -> Result<Exit> {
    let Some(link) = store.invite(person, entry).await? else {
        bail!("there is already an account {0}\nhelp: for a new link, run `grade users reset {0}`", person.login);
    };
    console::finish(&format!("{}\n", link_to(url, &link)))
}

fn read_roster(path: &Path) -> Result<Roster> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take((ROSTER_MB * MB + 1) as u64).read_to_end(&mut bytes));
    read.map_err(|error| anyhow!("{} cannot be read: {error}", path.display()))?;
    Ok(Roster::read(bytes)?)
}

fn report(enrolment: &Enrolment, url: &str, common: &Common) -> Result<Exit> {
    console::print(&String::from_utf8(enrolment.csv(url)?)?).map_err(|error| {
        anyhow!(
            "the accounts were made, but their links cannot be written: {error}\nhelp: run it again with --reinvite"
        )
    })?;
    for doubt in &enrolment.doubts {
        console::warn(doubt, common);
    }
    let _ = writeln!(io::stderr(), "{}", enrolment.summary());
    Ok(Exit::Passed)
}

async fn list(store: &Store, search: &str) -> Result<Exit> {
    let mut rows = vec![["LOGIN", "ROLE", "STATE", "STUDENT ID", "EMAIL", "NAME"].map(String::from)];
    for account in store.accounts(search, 0, i64::MAX).await? {
        let User { login, name, is_staff, .. } = &account.user;
        let role = if *is_staff { "staff" } else { "student" };
        rows.push([login, role, account.membership.name(), &account.school_id, &account.email, name].map(text::inert));
    }
    let widths: [usize; 6] = std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    let mut table = String::new();
    for row in rows {
        let padded = row.iter().zip(widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width())));
        table += padded.collect::<Vec<_>>().join("  ").trim_end();
        table.push('\n');
    }
    console::finish(&table)
}

async fn token(store: &Store, user: &User) -> Result<Exit> {
    let login = &user.login;
    match store.grant(CredentialKind::Token, user, "grade users token", Proof::Operator).await? {
        Granting::Granted(token) => console::finish(&format!("{}\n", token.reveal())),
        Granting::ProofLapsed => bail!("{login} was dropped\nhelp: take them back with `grade users reset {login}`"),
        Granting::TooManyTokens => bail!(
            "{login} has {TOKENS} tokens, which is the limit\n\
             help: they can revoke some on their account's page, and `grade users reset {login}` ends all"
        ),
    }
}

/// What links begin with.
async fn url(store: &Store, location: &Location, common: &Common) -> Result<String> {
    if let Some(url) = store.setting(Setting::Url).await? {
        return Ok(url);
    }
    let warning = format!(
        "no server has used the database {location} yet, so links name the default address\n\
         help: if the course is being served, name its database with --database"
    );
    console::warn(&warning, common);
    Ok(format!("http://{DEFAULT_ADDRESS}"))
}

async fn existing(store: &Store, typed: &str) -> Result<User> {
    let login = Login::parse(typed)?;
    if let Some(account) = store.account(&login).await? {
        return Ok(account.user);
    }
    let everyone = store.accounts("", 0, i64::MAX).await?;
    match text::near_match(login.as_str(), everyone.iter().map(|account| account.user.login.as_str())) {
        Some(near) => bail!("there is no account {login}\nhelp: did you mean `{near}`?"),
        None => bail!("there is no account {login}\nhelp: `grade users list` shows those that there are"),
    }
}
