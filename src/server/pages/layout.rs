//! What every page has around it.

use askama::Template;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::assets;
use crate::server::app::App;
use crate::server::http::guard;
use crate::server::refusal::Refusal;
use crate::server::store::User;

/// A template that extends `layout.html` has one of these as its `layout`.
pub struct Layout {
    pub course: String,
    pub title: String,
    pub user: Option<User>,
    /// The address of the link in the navigation that this page comes under.
    section: &'static str,
}

impl Layout {
    pub fn new(app: &App, title: &str, user: Option<&User>) -> Layout {
        let course = app.catalogue.now().syllabus.title.clone().unwrap_or_else(|| "grade".to_owned());
        Layout { course, title: title.to_owned(), user: user.cloned(), section: "" }
    }

    pub fn under(self, section: &'static str) -> Layout {
        Layout { section, ..self }
    }

    pub fn asset(&self, path: &str) -> String {
        assets::address(path)
    }

    /// For the `aria-current` of the link to `section`.
    pub fn is_under(&self, section: &str) -> bool {
        self.section == section
    }
}

/// What a page with an editor in it tells its script.
pub struct Scripted {
    /// Lets the editor add its own stylesheet.
    nonce: String,
    /// As JSON that cannot end the element which holds it.
    pub data: String,
}

impl Scripted {
    pub fn new(user: &User, mut data: serde_json::Value) -> Scripted {
        let nonce = format!("{:032x}", rand::random::<u128>());
        data["nonce"] = nonce.as_str().into();
        data["account"] = serde_json::json!({"id": user.id, "login": user.login});
        Scripted { nonce, data: data.to_string().replace('<', "\\u003c") }
    }

    pub fn render(&self, page: &impl Template) -> Result<Response, Refusal> {
        Ok(([(CONTENT_SECURITY_POLICY, guard::policy_with_style(&self.nonce))], render(page)?).into_response())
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
pub fn refusal(app: &App, user: Option<&User>, status: StatusCode, message: &str, uri: &Uri) -> Response {
    if status == StatusCode::UNAUTHORIZED {
        let wanted = uri.path_and_query().map_or("/", |path| path.as_str());
        return Redirect::to(&format!("/sign-in?next={}", utf8_percent_encode(wanted, NON_ALPHANUMERIC)))
            .into_response();
    }
    let layout = Layout::new(app, status.canonical_reason().unwrap_or_default(), user);
    (status, render(&RefusalPage { layout, message })).into_response()
}
