//! `/grades`.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::Serialize;

use super::endpoint::Endpoint;
use crate::points::Points;
use crate::server::app::App;
use crate::server::description::Heading;
use crate::server::http::Access::Staff;
use crate::server::http::Route;
use crate::server::refusal::Refusal;
use crate::server::store::User;

pub fn endpoints() -> Vec<Endpoint> {
    let route = Route::get("/api/v1/grades", Staff, list);
    vec![Endpoint::new(route, "Each student's best score on each problem").gives::<Vec<Grade>>(StatusCode::OK)]
}

#[derive(JsonSchema, Serialize)]
struct Grade {
    student: String,
    problem: String,
    /// Null if they have handed in, and none of it has a grade.
    #[schemars(with = "Option<f64>")]
    score: Option<Points>,
    /// What their work was judged out of. After the problem's points change, that differs until a rejudge.
    #[schemars(with = "f64")]
    max_score: Points,
    submissions: i64,
    /// How many of those are waiting, ungraded or yet to be rejudged, and so may yet change the score.
    unsettled: i64,
}

async fn list(State(app): State<Arc<App>>, Extension(user): Extension<User>) -> Result<Json<Vec<Grade>>, Refusal> {
    let (students, mut grades) = (app.store.students().await?, Vec::new());
    for version in app.problems(&user) {
        let Heading { id, max_score, .. } = Heading::of(&version.problem);
        let standings = app.store.standings_on(&id).await?;
        for student in &students {
            let standing = standings.get(&student.id);
            grades.push(Grade {
                student: student.login.clone(),
                problem: id.clone(),
                score: standing.map_or(Some(Points::ZERO), |its| its.best),
                max_score: standing.and_then(|its| its.out_of).unwrap_or(max_score),
                submissions: standing.map_or(0, |its| its.submissions),
                unsettled: standing.map_or(0, |its| its.unsettled),
            });
        }
    }
    Ok(Json(grades))
}
