//! `/assignments`.

use std::sync::Arc;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::StatusCode;

use super::endpoint::Endpoint;
use crate::server::app::App;
use crate::server::extending::{self, Wish};
use crate::server::http::Access::Staff;
use crate::server::http::{Route, body};
use crate::server::person::Login;
use crate::server::refusal::Refusal;
use crate::server::store::User;

const EXTENSION: &str = "/api/v1/assignments/{assignment}/extensions/{login}";

pub fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(Route::put(EXTENSION, Staff, grant), "Give a student more time or attempts").takes::<Wish>(),
        Endpoint::new(Route::delete(EXTENSION, Staff, withdraw), "Withdraw a student's extension"),
    ]
}

async fn grant(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Path((assignment, login)): Path<(String, String)>,
    sent: Bytes,
) -> Result<StatusCode, Refusal> {
    let wish = body::parse(&sent)?;
    extending::extend(&app, &staff, &assignment, &[student(&app, &login).await?], Some(wish)).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn withdraw(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Path((assignment, login)): Path<(String, String)>,
) -> Result<StatusCode, Refusal> {
    extending::extend(&app, &staff, &assignment, &[student(&app, &login).await?], None).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn student(app: &App, login: &str) -> Result<User, Refusal> {
    let unknown = || Refusal::not_found("student");
    let login = Login::parse(login).map_err(|_| unknown())?;
    Ok(app.store.account(&login).await?.ok_or_else(unknown)?.user)
}
