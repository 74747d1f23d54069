//! Starts a rejudge, and finds whose grade it changed.
//!
//! The grade after is worked out from the new results and from all else as it was when the rejudge was asked for. So
//! later submissions, marks and deadlines play no part, however late anyone looks.

use axum::http::StatusCode;
use jiff::Timestamp;

use super::app::App;
use super::limits::LEDGERS_AT_ONCE;
use super::refusal::Refusal;
use super::store::{Baseline, Extension, Ledger, NewRejudge, Rejudge, Scope, Score, Setting, Stage, User};
use super::term::Grade;
use crate::spec::syllabus::Deadline;
use crate::spec::{Problem, Syllabus};

pub struct Begun {
    pub id: i64,
    pub queued: u64,
}

pub async fn begin(app: &App, staff: &User, problem: &str, scope: Scope) -> Result<Begun, Refusal> {
    // The mended file may have been saved only a moment ago.
    app.reload().await.map_err(Refusal::our_fault)?;
    let version = app.problem(staff, problem)?;
    if let Some(mistake) = app.catalogue.now().mistakes.get(problem) {
        return Err(Refusal::invalid(format!("Its files have a mistake, so nothing was rejudged:\n{mistake}")));
    }
    // The results that the last one gave are about to be replaced.
    if let Some(last) = app.store.rejudges(Some(problem), i64::MAX, 1).await?.pop().filter(|last| !last.is_settled) {
        if scope == Scope::Ungraded && last.is_under_way() {
            return Err(Refusal::new(StatusCode::CONFLICT, "This problem is being rejudged. Wait until that is over."));
        }
        settle(app, &last).await?;
    }
    let written = app.store.setting(Setting::Syllabus).await?.unwrap_or_default();
    let syllabus = Syllabus::parse(written.clone()).map_err(Refusal::our_fault)?;
    let mut baselines = Vec::new();
    for students in app.store.students().await?.chunks(LEDGERS_AT_ONCE) {
        let ids: Vec<i64> = students.iter().map(|student| student.id).collect();
        for (user_id, ledger) in app.store.ledgers_on(&ids, &[problem]).await? {
            baselines.extend(baseline(user_id, ledger, &version.problem, &syllabus));
        }
    }
    let new = NewRejudge { problem, scope, version: &version.digest, syllabus: &written, baselines: &baselines };
    let (id, queued) = app.store.begin_rejudge(staff, new).await?;
    app.news.announce_job();
    Ok(Begun { id, queued })
}

/// With its grades compared, if it is over.
pub async fn look_at(app: &App, id: i64) -> Result<Rejudge, Refusal> {
    let find = async || app.store.rejudge(id).await?.ok_or_else(|| Refusal::not_found("rejudge"));
    let rejudge = find().await?;
    if rejudge.is_settled || rejudge.is_under_way() {
        return Ok(rejudge);
    }
    settle(app, &rejudge).await?;
    find().await
}

/// `None` if they have no result that a rejudge could replace.
fn baseline(user_id: i64, ledger: Ledger, problem: &Problem, syllabus: &Syllabus) -> Option<Baseline> {
    let attempts = ledger.attempts.get(&problem.id)?;
    let judged: Vec<i64> = attempts.iter().filter(|attempt| attempt.is_judged).map(|attempt| attempt.id).collect();
    if judged.is_empty() {
        return None;
    }
    let extension = syllabus.assignment_with(&problem.id).and_then(|assignment| ledger.extensions.get(&assignment.id));
    Some(Baseline {
        user_id,
        score: score(problem, syllabus, &ledger),
        judged,
        extended_to: extension.and_then(|extension| extension.due).map(|due| due.time().as_millisecond()),
        marks: ledger.marks.into_iter().filter(|mark| mark.problem == problem.id).collect(),
    })
}

fn score(problem: &Problem, syllabus: &Syllabus, ledger: &Ledger) -> Score {
    let grade = Grade::on(problem, syllabus, ledger);
    Score { points: grade.score, out_of: grade.out_of }
}

async fn settle(app: &App, rejudge: &Rejudge) -> Result<(), Refusal> {
    let version = app.library.version(&rejudge.problem, &rejudge.version).await.map_err(Refusal::our_fault)?;
    let syllabus = Syllabus::parse(rejudge.syllabus.clone()).map_err(Refusal::our_fault)?;
    let mut changed = Vec::new();
    for baselines in app.store.baselines(rejudge.id).await?.chunks(LEDGERS_AT_ONCE) {
        let ids: Vec<i64> = baselines.iter().map(|baseline| baseline.user_id).collect();
        let mut ledgers = app.store.ledgers_on(&ids, &[&rejudge.problem]).await?;
        for baseline in baselines {
            let today = ledgers.remove(&baseline.user_id).unwrap_or_default();
            let ledger = wound_back(app, today, baseline, &rejudge.problem, &syllabus).await?;
            let after = score(&version.problem, &syllabus, &ledger);
            if after != baseline.score {
                changed.push((baseline.user_id, after));
            }
        }
    }
    Ok(app.store.settle_rejudge(rejudge, &changed).await?)
}

/// The ledger as it was at `baseline`, but with today's results.
async fn wound_back(
    app: &App,
    mut today: Ledger,
    baseline: &Baseline,
    problem: &str,
    syllabus: &Syllabus,
) -> Result<Ledger, Refusal> {
    let mut ledger = Ledger { marks: baseline.marks.clone(), ..Ledger::default() };
    let mut attempts = today.attempts.remove(problem).unwrap_or_default();
    // Those that were waiting go on waiting here.
    for attempt in attempts.iter_mut().filter(|attempt| !baseline.judged.contains(&attempt.id)) {
        attempt.score = None;
    }
    let last_judged = baseline.judged.iter().max().copied().unwrap_or_default();
    attempts.retain(|attempt| attempt.id <= last_judged);
    ledger.attempts.insert(problem.to_owned(), attempts);
    for id in baseline.marks.iter().filter_map(|mark| mark.submission).filter(|id| baseline.judged.contains(id)) {
        if let Some(record) = today.marked_records.remove(&id) {
            ledger.marked_records.insert(id, record);
        } else if !ledger.marked_records.contains_key(&id)
            && let Some(Stage::Done { record, .. }) = app.store.submission(id).await?.map(|its| its.stage)
        {
            ledger.marked_records.insert(id, record);
        }
    }
    if let Some(assignment) = syllabus.assignment_with(problem) {
        let due = baseline.extended_to.and_then(|time| Timestamp::from_millisecond(time).ok()).map(Deadline::at);
        ledger.extensions.insert(assignment.id.clone(), Extension { due, ..Extension::default() });
    }
    Ok(ledger)
}
