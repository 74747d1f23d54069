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
        let advice = if user.is_previewing { " Leave the student view to see it." } else { "" };
        return Err(Refusal::forbidden(format!("This is for staff only.{advice}")));
    }
    Ok(Some(user))
}

pub async fn visitor(app: &App, headers: &HeaderMap) -> Result<Option<User>, Refusal> {
    Ok(match (bearer_token(headers), sign_in(app, headers)) {
        (Some(token), _) => app.store.holder_of(CredentialKind::Token, &token).await?,
        (None, Some(secret)) => match app.store.holder_of(CredentialKind::SignIn, &secret).await? {
            // It only takes rights away, so it needs no proof.
            Some(user) if user.is_staff && cookie(headers, &preview_cookie(app)) == Some("on") => {
                Some(User { is_staff: false, is_previewing: true, ..user })
            }
            user => user,
        },
        (None, None) => None,
    })
}

pub fn bearer_token(headers: &HeaderMap) -> Option<Secret> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| Secret::given(token))
}

/// What the browser's cookie holds.
pub fn sign_in(app: &App, headers: &HeaderMap) -> Option<Secret> {
    cookie(headers, &app.site.cookie_name()).map(Secret::given)
}

/// The name of the cookie that keeps staff in the student view.
pub fn preview_cookie(app: &App) -> String {
    format!("{}-preview", app.site.cookie_name())
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let start = format!("{name}=");
    // Another site on this host may have set cookies that are not ASCII.
    let cookies = headers.get_all(COOKIE).iter().flat_map(|header| header.as_bytes().split(|byte| *byte == b';'));
    cookies.filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().strip_prefix(&start)).next()
}
