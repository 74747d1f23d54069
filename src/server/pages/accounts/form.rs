//! What the forms about accounts share.

use askama::Template;
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use crate::server::accounts::NewPassword;
use crate::server::app::App;
use crate::server::http::Client;
use crate::server::limits::SIGN_IN_LIFE;
use crate::server::pages::layout::render;
use crate::server::refusal::Refusal;
use crate::server::secret::Secret;
use crate::server::store::Arrival;

/// What someone types to make an account their own.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Newcomer {
    pub login: String,
    pub name: String,
    pub password: String,
}

/// The form again, with what was typed, under the status and headers of its `refusal`.
pub fn again(page: &impl Template, refusal: &Refusal) -> Result<Response, Refusal> {
    Ok(refusal.with_body(render(page)?))
}

pub async fn arrival<'a>(app: &App, password: NewPassword, client: &'a Client) -> Result<Arrival<'a>, Refusal> {
    Ok(Arrival { password: app.gate.hash(password).await?, browser: &client.browser })
}

/// Gives the browser its `sign_in`, and sends it on to `path`.
pub fn signed_in(app: &App, sign_in: &Secret, path: &str) -> Response {
    ([(SET_COOKIE, cookie(app, sign_in.reveal(), SIGN_IN_LIFE.as_secs()))], Redirect::to(path)).into_response()
}

pub fn signed_out(app: &App) -> Response {
    ([(SET_COOKIE, cookie(app, "", 0))], Redirect::to("/sign-in")).into_response()
}

fn cookie(app: &App, value: &str, seconds: u64) -> String {
    let secure = if app.site.is_https() { "; Secure" } else { "" };
    format!("{}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}", app.site.cookie_name())
}
