//! Finds who is asking, and turns away those who may not.

use axum::http::header::{AUTHORIZATION, COOKIE};
use axum::http::{HeaderMap, StatusCode};

use super::route::Access;
use crate::server::app::App;
use crate::server::refusal::Refusal;
use crate::server::secret::Secret;
use crate::server::store::{CredentialKind, User};

/// In it a page names the account that it was opened for, as someone else may have signed in to that browser since.
const MEANT_ACCOUNT: &str = "grade-account";

/// `None` only where anyone may ask.
pub async fn admit(app: &App, access: Access, headers: &HeaderMap) -> Result<Option<User>, Refusal> {
    if access == Access::Anyone {
        return Ok(None);
    }
    let Some(user) = visitor(app, headers).await? else {
        let message = match bearer_token(headers) {
            Some(_) => "That token is not known here, or has been revoked.",
            None => "Sign in first.",
        };
        return Err(Refusal::new(StatusCode::UNAUTHORIZED, message));
    };
    if headers.get(MEANT_ACCOUNT).is_some_and(|id| *id != user.id.to_string()) {
        return Err(Refusal::new(StatusCode::UNAUTHORIZED, "Someone else has signed in here since."));
    }
    if access == Access::Staff && !user.is_staff {
        return Err(Refusal::forbidden("This is for staff only."));
    }
    Ok(Some(user))
}

pub async fn visitor(app: &App, headers: &HeaderMap) -> Result<Option<User>, Refusal> {
    Ok(match (bearer_token(headers), sign_in(app, headers)) {
        (Some(token), _) => app.store.holder_of(CredentialKind::Token, &token).await?,
        (None, Some(cookie)) => app.store.holder_of(CredentialKind::SignIn, &cookie).await?,
        (None, None) => None,
    })
}

pub fn bearer_token(headers: &HeaderMap) -> Option<Secret> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| Secret::given(token))
}

/// What the browser's cookie holds.
pub fn sign_in(app: &App, headers: &HeaderMap) -> Option<Secret> {
    let start = format!("{}=", app.site.cookie_name());
    // Another site on this host may have set cookies that are not ASCII.
    let cookies = headers.get_all(COOKIE).iter().flat_map(|header| header.as_bytes().split(|byte| *byte == b';'));
    cookies.filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().strip_prefix(&start)).map(Secret::given).next()
}
