//! Keeps other sites from using ours through a visitor's browser.

use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, REFERRER_POLICY, STRICT_TRANSPORT_SECURITY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};

use crate::server::refusal::Refusal;
use crate::server::site::Site;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub fn check(site: &Site, request: &Request) -> Result<(), Refusal> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = header(HOST).unwrap_or_default();
    if !site.answers_to(host) {
        let message = "This server does not answer to that name. Whoever runs it can give the name with --public-url.";
        return Err(Refusal::new(StatusCode::MISDIRECTED_REQUEST, message));
    }
    // A browser names the origin of every request that could change something. Other clients hold no cookie.
    if !request.method().is_safe() && header(ORIGIN).is_some_and(|origin| !site.is_own_origin(origin, host)) {
        return Err(Refusal::forbidden(format!("That came from a page which is not at {}.", site.url())));
    }
    Ok(())
}

/// The usual policy, for a page whose script adds a stylesheet that bears `nonce`.
pub fn policy_with_style(nonce: &str) -> String {
    POLICY.replace("style-src 'self'", &format!("style-src 'self' 'nonce-{nonce}'"))
}

/// Those that a handler has not set for itself.
pub fn add_headers(site: &Site, headers: &mut HeaderMap) {
    let mut add = |name: HeaderName, value| _ = headers.entry(name).or_insert(HeaderValue::from_static(value));
    add(CONTENT_SECURITY_POLICY, POLICY);
    add(X_CONTENT_TYPE_OPTIONS, "nosniff");
    add(REFERRER_POLICY, "same-origin");
    add(CACHE_CONTROL, "no-store");
    add(HeaderName::from_static("cross-origin-resource-policy"), "same-origin");
    if site.is_https() {
        add(STRICT_TRANSPORT_SECURITY, "max-age=31536000");
    }
}
