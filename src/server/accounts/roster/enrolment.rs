//! Gives a roster's new people their accounts, and tells what was done.

use std::collections::HashMap;
use std::io;

use super::rows::{Mark, Roster, marks};
use crate::report::csv::{as_text, for_spreadsheets};
use crate::server::person::Person;
use crate::server::secret::Secret;
use crate::server::site::link_to;
use crate::server::store::{Account, Entry, Membership, Store, StoreError};
use crate::text;

/// Who is to get a link.
#[derive(Clone, Copy, PartialEq)]
pub enum Invitees {
    New,
    /// Also those who were invited before, and have yet to join.
    NotJoined,
}

#[derive(Default)]
pub struct Enrolment {
    pub invitations: Vec<Invitation>,
    added: usize,
    already_here: usize,
    logins_from: Option<String>,
    /// About rows that staff should look at.
    pub doubts: Vec<String>,
}

pub struct Invitation {
    login: String,
    name: String,
    email: String,
    link: Secret,
}

impl Enrolment {
    /// In one transaction. An account that is there already only gains the details that it lacks.
    pub async fn of(roster: Roster, invitees: Invitees, store: &Store) -> Result<Enrolment, StoreError> {
        let mut inviting = store.begin_inviting().await?;
        let accounts = inviting.everyone().await?;
        let mut by_mark: HashMap<Mark, &Account> = HashMap::new();
        for account in &accounts {
            for mark in marks(&account.user.login, &account.school_id, &account.email, &account.lms_id) {
                by_mark.insert(mark, account);
            }
        }
        let mut enrolment = Enrolment { logins_from: roster.logins_from, ..Enrolment::default() };
        for person in roster.people {
            let marks = marks(person.login.as_str(), &person.school_id, &person.email, &person.lms_id);
            let Some(&account) = marks.iter().find_map(|mark| by_mark.get(mark)) else {
                let link = inviting.add(&person, Entry::Student).await?;
                enrolment.note_new(person, link);
                continue;
            };
            enrolment.already_here += 1;
            if let Some(doubt) = doubt_about(account, &person) {
                enrolment.doubts.push(doubt);
                continue;
            }
            inviting.fill_blanks(account, &person).await?;
            // A link to a staff account must not go out in a mailing to the class.
            if invitees == Invitees::NotJoined && account.membership == Membership::Invited && !account.user.is_staff {
                let (login, link) = (account.user.login.clone(), inviting.another_link(&account.user).await?);
                enrolment.invitations.push(Invitation { login, name: person.name, email: person.email, link });
            }
        }
        inviting.commit().await?;
        Ok(enrolment)
    }

    /// With no `link`, another server has added them in the meantime.
    fn note_new(&mut self, Person { login, name, email, .. }: Person, link: Option<Secret>) {
        let Some(link) = link else {
            self.already_here += 1;
            return;
        };
        self.added += 1;
        self.invitations.push(Invitation { login: login.to_string(), name, email, link });
    }

    pub fn summary(&self) -> String {
        let mut summary = format!("Added {}.", text::count(self.added, "student"));
        if self.already_here > 0 {
            summary += &format!(" {} already had an account.", self.already_here);
        }
        if self.invitations.len() > self.added {
            summary += &format!(" {} of those got a new link.", self.invitations.len() - self.added);
        }
        if let Some(title) = self.logins_from.as_ref().filter(|_| self.added > 0) {
            summary += &format!(" Their logins are from the column \"{}\".", text::inert(title));
        }
        summary
    }

    /// The invitations to the site at `url`, for a mail merge.
    pub fn csv(&self, url: &str) -> io::Result<Vec<u8>> {
        let mut csv = for_spreadsheets();
        csv.write_record(["login", "name", "email", "link"])?;
        for Invitation { login, name, email, link } in &self.invitations {
            csv.write_record([as_text(login), as_text(name), as_text(email), link_to(url, link)])?;
        }
        csv.into_inner().map_err(|error| error.into_error())
    }
}

/// Why `account` is left as it is: it was dropped, or may not be this person's after all.
fn doubt_about(account: &Account, person: &Person) -> Option<String> {
    let (login, known, given) = (&account.user.login, &account.school_id, &person.school_id);
    // A spreadsheet drops leading zeros.
    let is_same_id = known.trim_start_matches('0').eq_ignore_ascii_case(given.trim_start_matches('0'));
    if account.membership == Membership::Revoked {
        Some(format!("{login} was dropped, and has not been invited again. To take them back, reset the account."))
    } else if account.signed_up {
        Some(format!("{login} was made by signing up, so anyone may hold it. If in doubt, reset it."))
    } else if !known.is_empty() && !given.is_empty() && !is_same_id {
        Some(format!("{login} has the student id {known} here, but {given} in the roster. It was left as it is."))
    } else {
        None
    }
}
