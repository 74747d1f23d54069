//! `/tokens` and `/me`.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::endpoint::Endpoint;
use crate::server::accounts::granted;
use crate::server::app::App;
use crate::server::http::Access::{Anyone, Member};
use crate::server::http::{Client, Route, access, body};
use crate::server::person;
use crate::server::refusal::Refusal;
use crate::server::store::{CredentialKind, Proof, User};

pub fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(Route::post("/api/v1/tokens", Anyone, make_token), "Get a token for a login and its password")
            .takes::<TokenRequest>()
            .gives::<NewToken>(StatusCode::CREATED),
        Endpoint::new(Route::delete("/api/v1/tokens/current", Member, revoke_token), "Revoke the token in use"),
        Endpoint::new(Route::get("/api/v1/me", Member, me), "Whose token this is").gives::<Me>(StatusCode::OK),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct TokenRequest {
    login: String,
    password: String,
    /// What the account's page calls it.
    label: Option<String>,
}

#[derive(JsonSchema, Serialize)]
struct NewToken {
    token: String,
    login: String,
}

#[derive(JsonSchema, Serialize)]
struct Me {
    login: String,
    name: String,
    is_staff: bool,
}

async fn make_token(
    State(app): State<Arc<App>>,
    client: Client,
    body: Bytes,
) -> Result<(StatusCode, Json<NewToken>), Refusal> {
    let TokenRequest { login, password, label } = body::parse(&body)?;
    let label = person::line("label", &label.unwrap_or_default())?;
    let (user, hashed) = app.gate.check(&app.store, &login, &password, client.address).await?;
    let token = granted(app.store.grant(CredentialKind::Token, &user, &label, Proof::Password(&hashed)).await?)?;
    Ok((StatusCode::CREATED, Json(NewToken { token: token.reveal().to_owned(), login: user.login })))
}

async fn revoke_token(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<StatusCode, Refusal> {
    let token = access::bearer_token(&headers).ok_or_else(|| Refusal::invalid("This request came with no token."))?;
    app.store.forget(CredentialKind::Token, &token).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn me(Extension(user): Extension<User>) -> Json<Me> {
    Json(Me { login: user.login, name: user.name, is_staff: user.is_staff })
}
