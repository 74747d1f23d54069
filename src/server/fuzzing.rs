//! What the server reads from its users, with no request made.

use std::path::{Component, Path};

use super::accounts::roster::Roster;
use super::pages::statement;
use super::person::Login;
use super::site::PublicUrl;
use super::store::Location;
use super::work::Work;

/// A statement, a roster, a login, an address, or a submission as JSON or as an upload.
pub fn read(input: &[u8]) {
    let text = &*String::from_utf8_lossy(input);
    let page = statement::to_html(text, "", &|link| link.path.clone()).to_lowercase();
    assert!(!page.contains("<script") && !page.contains("<a href=\"javascript:"), "{page}");

    let people = Roster::read(input.to_vec()).map_err(|error| error.to_string()).map(|roster| roster.people);
    let logins = people.into_iter().flatten().map(|person| person.login).chain(Login::parse(text));
    for login in logins {
        // Or its owner could not sign in by what they are shown.
        assert!(Login::parse(login.as_str()).is_ok_and(|again| again == login), "{login}");
    }

    if let Ok(url) = text.parse::<PublicUrl>() {
        url.is_loopback();
    }
    let _ = Location::parse(Path::new(text)).map(|location| location.to_string());

    let uploaded = Work::of_upload("work.zip", input).ok().map(|(work, _)| work);
    for work in serde_json::from_slice::<Work>(input).into_iter().chain(uploaded).filter(|work| work.check().is_ok()) {
        for path in work.files.keys().chain(work.binary_files.keys()) {
            assert!(Path::new(path).components().all(|part| matches!(part, Component::Normal(_))), "{path}");
        }
    }
}
