//! A server's problems, and handing in to them.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use ureq::http::StatusCode;

use super::connection::{Connection, Payload, RequestError};
use crate::outcome::{ProblemSummary, Record, RuleRecord};
use crate::server::Work;
use crate::spec::Problem;
use crate::submission::Problems;
use crate::text;

const WAIT_SECONDS: u64 = 25;
/// A server that is stopping answers at once, and should not be asked again at once.
const PAUSE_WITHOUT_NEWS: Duration = Duration::from_millis(200);
const CLEAR_LINE: &str = "\r\x1b[K";

pub struct Remote {
    connection: Connection,
    problems: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
}

#[derive(Deserialize)]
struct Receipt {
    id: u64,
}

#[derive(Deserialize)]
struct Progress {
    mark: String,
    place: Option<u64>,
    opening: Option<Record>,
    judged: Vec<RuleRecord>,
    result: Option<Record>,
}

impl Remote {
    pub fn open(connection: Connection) -> Result<Remote> {
        let server = &connection.server;
        let problems: Vec<Listed> = connection.get("/problems").map_err(|error| match error.status() {
            Some(StatusCode::UNAUTHORIZED) => {
                anyhow!("{error}\nhelp: run `grade login {server}`, or check GRADE_TOKEN")
            }
            _ => error.into(),
        })?;
        if problems.is_empty() {
            bail!("{server} has no problem open to you");
        }
        Ok(Remote { connection, problems })
    }

    /// `name` as the server spells it.
    pub fn id(&self, name: &str) -> Result<&str> {
        let unknown = || anyhow!("there is no problem `{name}`\nhelp: {}", text::suggest(name, self.ids()));
        self.named_like(name).ok_or_else(unknown)
    }

    /// With no rules, if the server does not give them.
    pub fn summary(&self, problem: &str) -> ProblemSummary {
        let path = format!("/problems/{}", utf8_percent_encode(problem, NON_ALPHANUMERIC));
        self.connection.get(&path).unwrap_or_else(|_| ProblemSummary::unknown(problem))
    }

    /// What to know before handing in to `problem` now.
    pub fn warning(&self, problem: &str) -> Result<Option<String>> {
        #[derive(Deserialize)]
        struct Standing {
            warning: Option<String>,
        }
        let path = format!("/problems/{}/standing", utf8_percent_encode(problem, NON_ALPHANUMERIC));
        Ok(self.connection.get::<Standing>(&path)?.warning)
    }

    /// Gives the submission's id. However often it has to be sent, it is handed in once.
    pub fn hand_in(&self, problem: &str, work: &Work, is_run: bool) -> Result<u64> {
        #[derive(Serialize)]
        struct Offered<'a> {
            problem: &'a str,
            #[serde(flatten)]
            work: &'a Work,
        }
        let json = serde_json::to_vec(&Offered { problem, work })?;
        let key = format!("{:032x}", rand::random::<u128>());
        let payload = Payload { json: &json, idempotency_key: Some(&key) };
        match self.connection.post(if is_run { "/runs" } else { "/submissions" }, &payload) {
            Ok(Receipt { id }) => Ok(id),
            Err(error) if is_run || !may_have_arrived(&error) => Err(error.into()),
            Err(error) => bail!(
                "{error}\nhelp: it may have arrived all the same; look in your history at {}",
                self.connection.server
            ),
        }
    }

    pub fn page_of(&self, submission: u64) -> String {
        format!("{}/submissions/{submission}", self.connection.server)
    }

    /// Waits for the result, and meanwhile passes the record so far to `show`.
    pub fn follow(&self, submission: u64, show: &mut dyn FnMut(Record) -> io::Result<()>) -> Result<Record> {
        // An idle server takes a job within moments, so the first look is no reason to tell of a queue.
        let (mut seen, mut queue_line) = ("queued-1".to_owned(), QueueLine::default());
        let mut wait = 1;
        loop {
            let mark = utf8_percent_encode(&seen, NON_ALPHANUMERIC);
            let progress: Progress =
                self.connection.get(&format!("/submissions/{submission}?wait={wait}&seen={mark}"))?;
            queue_line.show(progress.place);
            if let Some(result) = progress.result {
                return Ok(result);
            } else if let Some(opening) = progress.opening {
                show(Record { rules: progress.judged, ..opening })?;
            }
            if progress.mark == seen {
                std::thread::sleep(PAUSE_WITHOUT_NEWS);
            }
            (seen, wait) = (progress.mark, WAIT_SECONDS);
        }
    }
}

/// A gateway's error says nothing of what the server behind it did.
fn may_have_arrived(error: &RequestError) -> bool {
    matches!(error, RequestError::Unreachable(..))
        || matches!(error.status(), Some(StatusCode::BAD_GATEWAY | StatusCode::GATEWAY_TIMEOUT))
}

impl Problems for Remote {
    fn ids(&self) -> Vec<&str> {
        self.problems.iter().map(|problem| problem.id.as_str()).collect()
    }

    fn named_like(&self, name: &str) -> Option<&str> {
        let is_alike = |id: &&str| text::are_alike(id, name);
        let alike: Vec<&str> = self.ids().into_iter().filter(is_alike).collect();
        match alike[..] {
            [only] if text::folded_chars(name).next().is_some() => Some(only),
            _ => alike.into_iter().find(|id| *id == name),
        }
    }

    fn outline(&self, _: &str) -> Option<&Problem> {
        None
    }

    fn has_only_ids(&self) -> bool {
        true
    }
}

/// The place in the queue, on a terminal's last line for as long as there is one.
#[derive(Default)]
struct QueueLine {
    is_shown: bool,
}

impl QueueLine {
    fn show(&mut self, place: Option<u64>) {
        if std::mem::take(&mut self.is_shown) {
            let _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
        if let Some(place) = place.filter(|_| io::stderr().is_terminal()) {
            // The space keeps it apart from any word of a lost connection.
            let _ = write!(io::stderr(), "Waiting: number {place} in the queue. ");
            self.is_shown = true;
        }
    }
}

impl Drop for QueueLine {
    fn drop(&mut self) {
        self.show(None);
    }
}
