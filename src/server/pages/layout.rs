//! What every page has around it.

use askama::Template;
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::server::refusal::Refusal;
use crate::server::store::User;

/// A template that extends `layout.html` has one of these as its `layout`.
pub struct Layout {
    pub title: String,
    pub user: Option<User>,
}

impl Layout {
    pub fn new(title: &str, user: Option<&User>) -> Layout {
        Layout { title: title.to_owned(), user: user.cloned() }
    }
}

pub fn render(page: &impl Template) -> Result<Html<String>, Refusal> {
    page.render().map(Html).map_err(Refusal::our_fault)
}

#[derive(Template)]
#[template(path = "refusal.html")]
struct RefusalPage<'a> {
    layout: Layout,
    message: &'a str,
}

/// The answer to a request for `uri` that was refused.
pub fn refusal(status: StatusCode, message: &str, uri: &Uri) -> Response {
    if status == StatusCode::UNAUTHORIZED {
        let wanted = uri.path_and_query().map_or("/", |path| path.as_str());
        return Redirect::to(&format!("/sign-in?next={}", utf8_percent_encode(wanted, NON_ALPHANUMERIC)))
            .into_response();
    }
    let layout = Layout::new(status.canonical_reason().unwrap_or_default(), None);
    (status, render(&RefusalPage { layout, message })).into_response()
}
