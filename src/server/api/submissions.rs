//! `/submissions` and `/runs`.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::endpoint::Endpoint;
use crate::outcome::{Record, Redacted, RuleRecord, Status};
use crate::points::Points;
use crate::server::app::App;
use crate::server::following::{self, Followed, Patience};
use crate::server::handing_in::{self, Offered};
use crate::server::http::Access::Member;
use crate::server::http::Route;
use crate::server::intake::Accepted;
use crate::server::refusal::Refusal;
use crate::server::store::{Stage, SubmissionLine, User};
use crate::server::work::Work;

const KEY: &str = "Idempotency-Key";
const PAGE: i64 = 100;

pub fn endpoints() -> Vec<Endpoint> {
    let offering = |route: Route, summary| {
        let endpoint = Endpoint::new(route.with_large_body(), summary).takes::<Offered>();
        endpoint
            .header(KEY, "Repeating a request with the same key hands in once")
            .gives::<Receipt>(StatusCode::CREATED)
    };
    vec![
        offering(Route::post("/api/v1/submissions", Member, submit), "Hand in, to be judged on every rule"),
        offering(Route::post("/api/v1/runs", Member, run), "Try the visible rules, which counts for nothing"),
        Endpoint::new(Route::get("/api/v1/submissions", Member, list), "Your last 100 submissions, the newest first")
            .query::<String>("problem", "Only those to this problem")
            .query::<i64>("before", "Only those with a lower id")
            .gives::<Vec<Line>>(StatusCode::OK),
        Endpoint::new(Route::get("/api/v1/submissions/{id}", Member, one), "A submission or a run, and its result")
            .query::<f64>("wait", "Wait for so many seconds, up to 60, until it is done")
            .query::<String>("seen", "Stop waiting as soon as its `mark` is other than this")
            .gives::<Answer>(StatusCode::OK),
        Endpoint::new(Route::get("/api/v1/submissions/{id}/files", Member, files), "What was handed in")
            .gives::<Work>(StatusCode::OK),
    ]
}

#[derive(JsonSchema, Serialize)]
#[serde(rename_all = "lowercase")]
enum JobState {
    Queued,
    Running,
    Done,
}

#[derive(JsonSchema, Serialize)]
struct Receipt {
    id: i64,
    state: JobState,
}

#[derive(JsonSchema, Serialize)]
struct Line {
    id: i64,
    problem: String,
    language: String,
    is_run: bool,
    received_at: String,
    /// Null while it waits, and if it is ungraded.
    #[schemars(with = "Option<f64>")]
    score: Option<Points>,
    #[schemars(with = "Option<f64>")]
    max_score: Option<Points>,
}

#[derive(JsonSchema, Serialize)]
struct Answer {
    #[serde(flatten)]
    line: Line,
    state: JobState,
    /// Changes whenever there is more to show.
    mark: String,
    /// In the queue, from 1.
    place: Option<i64>,
    /// While it runs, and once it has loaded, what its `result` will have before the rules.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    opening: Option<Redacted<Record>>,
    /// While it runs, the rules that have been judged.
    #[schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>")]
    judged: Vec<Redacted<RuleRecord>>,
    /// An entry of the results that `grade --format json` prints.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    result: Option<Redacted<Record>>,
    /// The version of the problem that gave the result.
    version: Option<String>,
}

#[derive(Deserialize)]
struct Filter {
    problem: Option<String>,
    before: Option<i64>,
}

impl JobState {
    fn of(stage: &Stage) -> JobState {
        match stage {
            Stage::Queued => JobState::Queued,
            Stage::Running(_) => JobState::Running,
            Stage::Done { .. } => JobState::Done,
        }
    }
}

impl From<SubmissionLine> for Line {
    fn from(line: SubmissionLine) -> Line {
        let SubmissionLine { id, problem, language, is_run, received_at, score, max_score, .. } = line;
        Line { id, problem, language, is_run, received_at: received_at.to_string(), score, max_score }
    }
}

type Created = Result<(StatusCode, Json<Receipt>), Refusal>;

async fn submit(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    headers: HeaderMap,
    body: Bytes,
) -> Created {
    accept(&app, &user, &headers, body, false).await
}

async fn run(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    headers: HeaderMap,
    body: Bytes,
) -> Created {
    accept(&app, &user, &headers, body, true).await
}

async fn accept(app: &App, user: &User, headers: &HeaderMap, body: Bytes, is_run: bool) -> Created {
    let key = headers.get(KEY).map(|key| String::from_utf8_lossy(key.as_bytes()));
    let receipt = match handing_in::hand_in(app, user, body, is_run, key.as_deref()).await? {
        Accepted::Now(id) => Receipt { id, state: JobState::Queued },
        Accepted::Before(id) => Receipt { id, state: JobState::of(&app.submission(user, id).await?.stage) },
    };
    Ok((StatusCode::CREATED, Json(receipt)))
}

async fn list(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Query(filter): Query<Filter>,
) -> Result<Json<Vec<Line>>, Refusal> {
    let lines = app.store.history(&user, filter.problem.as_deref(), filter.before.unwrap_or(i64::MAX), PAGE).await?;
    Ok(Json(lines.into_iter().map(Line::from).collect()))
}

async fn one(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Query(patience): Query<Patience>,
) -> Result<Json<Answer>, Refusal> {
    let followed = following::follow(&app, &user, id, patience).await?;
    let mark = followed.mark();
    let Followed { submission, place } = followed;
    let (line, state) = (submission.line.into(), JobState::of(&submission.stage));
    let queued = Answer { line, state, mark, place, opening: None, judged: Vec::new(), result: None, version: None };
    Ok(Json(match submission.stage {
        Stage::Queued => queued,
        Stage::Running(record) => {
            let judged = record.redacted(user.reader()).each_rule().collect();
            let has_loaded = record.file.is_some();
            let opening = has_loaded.then(|| {
                Record { rules: Vec::new(), score: None, status: Status::Ungraded, ..record }.redacted(user.reader())
            });
            Answer { opening, judged, ..queued }
        }
        Stage::Done { record, version } => {
            let result = Some(record.redacted(user.reader()));
            Answer { result, version: Some(version), ..queued }
        }
    }))
}

async fn files(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Json<Work>, Refusal> {
    app.submission(&user, id).await?;
    Ok(Json(app.store.work(id).await?))
}
