//! Decides on submissions and stores them. All that are waiting share one transaction, and so one wait for the disk.

use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::{mpsc, oneshot};

use super::app::App;
use super::limits::{self, MB};
use super::refusal::Refusal;
use super::store::{HandingIn, Load, NewSubmission, StoreError, User};
use super::term::Terms;

/// On SQLite no result is stored meanwhile, so more would leave the judges idle.
const MOST_AT_ONCE: usize = 32;

pub struct Application {
    pub user: User,
    pub problem: String,
    /// Or why it could not be judged at all.
    pub language: Result<&'static str, Refusal>,
    pub is_run: bool,
    pub received_at: Timestamp,
    /// A `Work`, as JSON.
    pub files: String,
    /// The request's `Idempotency-Key`, and a digest of the rest of it.
    pub key: Option<(String, String)>,
}

/// With its id.
pub enum Accepted {
    Now(i64),
    /// Under the same key, with the same body.
    Before(i64),
}

type Decision = Result<Accepted, Refusal>;
type Waiting = (Application, oneshot::Sender<Decision>);

pub struct Intake(mpsc::Sender<Waiting>);
pub struct Applications(mpsc::Receiver<Waiting>);

pub fn open() -> (Intake, Applications) {
    let (sender, receiver) = mpsc::channel(MOST_AT_ONCE);
    (Intake(sender), Applications(receiver))
}

impl Intake {
    /// Returns once it is on disk.
    pub async fn apply(&self, application: Application) -> Decision {
        let (answer, answered) = oneshot::channel();
        self.0.send((application, answer)).await.map_err(Refusal::our_fault)?;
        answered.await.map_err(Refusal::our_fault)?
    }
}

impl Applications {
    pub async fn keep_deciding(mut self, app: &App) {
        let mut waiting = Vec::new();
        while self.0.recv_many(&mut waiting, MOST_AT_ONCE).await > 0 {
            // Whoever has hung up would not learn that an attempt was spent.
            let (applications, answers): (Vec<_>, Vec<_>) =
                waiting.drain(..).filter(|(_, answer)| !answer.is_closed()).unzip();
            let decisions = decide_all(app, applications).await.unwrap_or_else(|error| {
                let refusal = Refusal::from(error);
                answers.iter().map(|_| Err(refusal.clone())).collect()
            });
            for (answer, decision) in answers.into_iter().zip(decisions) {
                let _ = answer.send(decision);
            }
        }
    }
}

async fn decide_all(app: &App, applications: Vec<Application>) -> Result<Vec<Decision>, StoreError> {
    let mut turn = app.store.begin_handing_in(applications.iter().map(|its| its.user.id).collect()).await?;
    let mut decisions = Vec::new();
    for application in applications {
        decisions.push(decide(app, &mut turn, application).await?);
    }
    turn.commit().await?;
    app.news.announce_job();
    Ok(decisions)
}

/// Within the `turn`, so that two requests at once cannot both have the last attempt.
async fn decide(app: &App, turn: &mut HandingIn<'_>, application: Application) -> Result<Decision, StoreError> {
    let Application { user, problem, language, is_run, received_at, files, key } = application;
    // A repeat gets its first answer, whatever has become of the problem.
    if let Some((key, digest)) = &key
        && let Some((id, earlier_digest)) = turn.earlier(user.id, key).await?
    {
        let misused = || Refusal::invalid("That Idempotency-Key has been used already, for something else.");
        return Ok(if earlier_digest == *digest { Ok(Accepted::Before(id)) } else { Err(misused()) });
    }
    let language = match language {
        Ok(language) => language,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let new = NewSubmission { user_id: user.id, problem, language, is_run, received_at, files, key };
    let against_terms = if is_run || user.is_staff { None } else { refusal_by_terms(app, turn, &new).await? };
    Ok(match against_terms.or_else(|| refusal_by_load(turn.load(user.id))) {
        Some(refusal) => Err(refusal),
        None => Ok(Accepted::Now(turn.add(new).await?)),
    })
}

async fn refusal_by_terms(
    app: &App,
    turn: &mut HandingIn<'_>,
    new: &NewSubmission,
) -> Result<Option<Refusal>, StoreError> {
    let offer = app.catalogue.now();
    let Some(assignment) = offer.syllabus.assignment_with(&new.problem) else { return Ok(None) };
    let terms = Terms::of(assignment, turn.extension(new.user_id, &assignment.id).await?, offer.syllabus.zone());
    let spent = if terms.attempts.is_some() { turn.attempts_spent(new.user_id, &new.problem).await? } else { 0 };
    Ok(terms.refusal_at(new.received_at, spent).map(Refusal::forbidden))
}

/// Keeps one account from taking the whole queue, or the whole disk.
fn refusal_by_load(load: Load) -> Option<Refusal> {
    if load.waiting_jobs >= limits::WAITING_JOBS {
        let message = format!("{} of yours are still waiting to be judged. Let one finish first.", load.waiting_jobs);
        Some(Refusal::too_many(message, Duration::from_secs(5)))
    } else if load.bytes_today >= limits::DAILY_MB * MB as i64 {
        let message = format!("You have sent over {} MB in the last 24 hours, which is the limit.", limits::DAILY_MB);
        Some(Refusal::too_many(message, Duration::from_hours(1)))
    } else {
        None
    }
}
