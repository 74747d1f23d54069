//! `/grades`, and one's own standing on a problem.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::endpoint::Endpoint;
use crate::points::Points;
use crate::server::app::App;
use crate::server::http::Access::{Member, Staff};
use crate::server::http::Route;
use crate::server::limits::LEDGERS_AT_ONCE;
use crate::server::refusal::Refusal;
use crate::server::store::User;
use crate::server::term::Grade;
use crate::spec::syllabus::{Counts, Deadline};

pub fn endpoints() -> Vec<Endpoint> {
    let all = Route::get("/api/v1/grades", Staff, list);
    let own = Route::get("/api/v1/problems/{problem}/standing", Member, standing);
    vec![
        Endpoint::new(all, "Each student's grade on each problem that is set").gives::<Vec<Line>>(StatusCode::OK),
        Endpoint::new(own, "Your grade on a problem, and on what terms you can hand in")
            .gives::<Standing>(StatusCode::OK),
    ]
}

#[derive(JsonSchema, Serialize)]
struct Line {
    student: String,
    /// Whether staff have dropped them. They keep their grades.
    dropped: bool,
    problem: String,
    /// After marks and deadlines. Null if they have handed in, and none of it has a grade.
    #[schemars(with = "Option<f64>")]
    score: Option<Points>,
    /// What their work was judged out of. After the problem's points change, that differs until a rejudge.
    #[schemars(with = "f64")]
    max_score: Points,
    /// The one that counts.
    submission: Option<i64>,
    days_late: u32,
    /// Whether a manual rule is yet to be marked. The score leaves it out.
    unmarked: bool,
    submissions: usize,
    /// How many of those are waiting, ungraded or yet to be rejudged, and so may yet change the score.
    unsettled: usize,
}

#[derive(JsonSchema, Serialize)]
struct Standing {
    #[serde(flatten)]
    line: Line,
    /// With any extension. Each holds to the end of its minute.
    due: Option<String>,
    closes: Option<String>,
    /// Null if there is no limit.
    attempts_left: Option<u32>,
    counts: Counts,
    /// What to know before handing in now: that it would be late, or the last attempt.
    warning: Option<String>,
}

impl Line {
    fn of(student: &User, problem: &str, grade: &Grade) -> Line {
        Line {
            student: student.login.clone(),
            dropped: false,
            problem: problem.to_owned(),
            score: grade.score,
            max_score: grade.out_of,
            submission: grade.counted.as_ref().map(|counted| counted.id),
            days_late: grade.counted.as_ref().map_or(0, |counted| counted.days_late),
            unmarked: grade.unmarked.is_some(),
            submissions: grade.submissions,
            unsettled: grade.unsettled,
        }
    }
}

async fn list(State(app): State<Arc<App>>) -> Result<Json<Vec<Line>>, Refusal> {
    let (offer, mut lines) = (app.catalogue.now(), Vec::new());
    let (versions, dropped) = (offer.set_problems(), app.store.dropped_ids().await?);
    for students in app.store.students().await?.chunks(LEDGERS_AT_ONCE) {
        let mut ledgers = app.store.ledgers(&students.iter().map(|student| student.id).collect::<Vec<_>>()).await?;
        for student in students {
            let ledger = ledgers.remove(&student.id).unwrap_or_default();
            for problem in versions.iter().map(|version| &version.problem) {
                let line = Line::of(student, &problem.id, &Grade::on(problem, &offer.syllabus, &ledger));
                lines.push(Line { dropped: dropped.contains(&student.id), ..line });
            }
        }
    }
    Ok(Json(lines))
}

async fn standing(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Json<Standing>, Refusal> {
    let (version, ledger) = (app.problem(&user, &id)?, app.store.ledger(user.id).await?);
    let grade = Grade::on(&version.problem, &app.catalogue.now().syllabus, &ledger);
    let (terms, written) = (&grade.terms, |deadline: Deadline| deadline.time().to_string());
    Ok(Json(Standing {
        line: Line::of(&user, &id, &grade),
        due: terms.due.map(written),
        closes: terms.closes.map(written),
        attempts_left: terms.attempts_left(grade.attempts_spent),
        counts: terms.counts,
        warning: terms.warning_at(Timestamp::now(), grade.attempts_spent).filter(|_| !user.is_staff),
    }))
}
