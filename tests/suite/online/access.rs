//! Walks every route as a stranger, as the student whose work it shows, as another student and as staff.

use std::collections::BTreeSet;

use serde_json::json;

use super::served::{Answer, PROBLEM, SQUARE, Served, account};
use crate::course::Course;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reception {
    /// Even if the request itself was no good.
    LetIn,
    SentToSignIn,
    Forbidden,
    NotThere,
}
use Reception::*;

const ANYONE: [Reception; 4] = [LetIn; 4];
const NOBODY: [Reception; 4] = [NotThere; 4];
const MEMBERS: [Reception; 4] = [SentToSignIn, LetIn, LetIn, LetIn];
const OWNER: [Reception; 4] = [SentToSignIn, LetIn, NotThere, LetIn];
const STAFF: [Reception; 4] = [SentToSignIn, Forbidden, Forbidden, LetIn];

const ROUTES: &[(&str, [Reception; 4])] = &[
    ("GET /healthz", ANYONE),
    ("GET /metrics", STAFF),
    ("GET /assets/{digest}/{*path}", NOBODY),
    ("GET /", MEMBERS),
    ("GET /problems/{problem}", MEMBERS),
    ("GET /problems/{problem}/images/{*path}", [SentToSignIn, NotThere, NotThere, NotThere]),
    ("GET /problems/{problem}/downloads/{*path}", [SentToSignIn, NotThere, NotThere, NotThere]),
    ("GET /submissions", MEMBERS),
    ("GET /submissions/{id}", OWNER),
    ("GET /submissions/{id}/result", OWNER),
    ("GET /sign-in", ANYONE),
    ("POST /sign-in", ANYONE),
    ("POST /sign-out", ANYONE),
    ("GET /sign-up", ANYONE),
    ("POST /sign-up", ANYONE),
    ("GET /join/{secret}", NOBODY),
    ("POST /join/{secret}", ANYONE),
    ("GET /account", MEMBERS),
    ("POST /account", MEMBERS),
    ("GET /staff/gradebook", STAFF),
    ("GET /staff/gradebook/{login}", STAFF),
    ("GET /staff/marking/{problem}", STAFF),
    ("GET /staff/marking/{problem}/{login}", STAFF),
    ("POST /staff/marking/{problem}/{login}", STAFF),
    ("GET /staff/extensions", STAFF),
    ("POST /staff/extensions", STAFF),
    ("GET /staff/changes", STAFF),
    ("GET /staff/judge", STAFF),
    ("POST /staff/judge", STAFF),
    ("GET /staff/judge/rejudges/{id}", [SentToSignIn, Forbidden, Forbidden, NotThere]),
    ("GET /staff/people", STAFF),
    ("GET /staff/people/add", STAFF),
    ("POST /staff/people/add", STAFF),
    ("GET /staff/people/import", STAFF),
    ("POST /staff/people/import", STAFF),
    ("GET /staff/people/{id}", STAFF),
    ("POST /staff/people/{id}", STAFF),
    ("GET /staff/reports", STAFF),
    ("GET /staff/reports/class", STAFF),
    ("GET /staff/reports/results.zip", STAFF),
    ("GET /staff/reports/grades.csv", STAFF),
    ("GET /staff/reports/submissions.zip", STAFF),
    ("GET /staff/reports/lms", STAFF),
    ("POST /staff/reports/lms", STAFF),
    ("POST /staff/preview", STAFF),
    ("POST /leave-preview", MEMBERS),
    ("GET /api/v1/openapi.json", ANYONE),
    ("GET /api/v1/problems", MEMBERS),
    ("GET /api/v1/problems/{problem}", MEMBERS),
    ("GET /api/v1/problems/{problem}/standing", MEMBERS),
    ("PUT /api/v1/assignments/{assignment}/extensions/{login}", STAFF),
    ("DELETE /api/v1/assignments/{assignment}/extensions/{login}", STAFF),
    ("GET /api/v1/problems/{problem}/drafts", MEMBERS),
    ("PUT /api/v1/problems/{problem}/drafts/{language}", MEMBERS),
    ("POST /api/v1/problems/{problem}/rejudge", STAFF),
    ("POST /api/v1/submissions", MEMBERS),
    ("POST /api/v1/runs", MEMBERS),
    ("POST /api/v1/uploads", MEMBERS),
    ("GET /api/v1/submissions", MEMBERS),
    ("GET /api/v1/submissions/{id}", OWNER),
    ("GET /api/v1/submissions/{id}/files", OWNER),
    ("GET /api/v1/grades", STAFF),
    ("GET /api/v1/me", MEMBERS),
    ("POST /api/v1/tokens", ANYONE),
    // Last, as it ends the tokens in use.
    ("DELETE /api/v1/tokens/current", MEMBERS),
];

const PLACEHOLDERS: [(&str, &str); 8] = [
    ("{assignment}", "lab"),
    ("{login}", "s1"),
    ("{problem}", "p"),
    ("{id}", "1"),
    ("{language}", "python"),
    ("{*path}", "reference/main.py"),
    ("{digest}", "x"),
    ("{secret}", "x"),
];

fn reception(answer: &Answer) -> Reception {
    match answer.status {
        401 => SentToSignIn,
        303 if answer.header("Location").starts_with("/sign-in?next=") => SentToSignIn,
        403 => Forbidden,
        404 => NotThere,
        status if status < 500 && status != 405 => LetIn,
        status => panic!("{status}: {}", answer.text),
    }
}

#[test]
fn the_walk_knows_every_route() {
    let known: BTreeSet<String> = ROUTES.iter().map(|(route, _)| route.to_string()).collect();
    assert_eq!(BTreeSet::from_iter(grade::served_routes()), known);
}

#[test]
fn each_visitor_gets_only_what_is_theirs() {
    let course = Course::new(PROBLEM);
    course
        .write("problems/p/reference/main.py", "def f(okapi): return 2 * okapi")
        .write("course.yaml", "{sign_up: true, assignments: {lab: {problems: [p]}}}");
    course.write("problems/broken.yaml", "rules: [{name: R, hidden: true, cases: {c: 'zebra( -> 1'}}]");
    let tokens = ["s1", "s2", "t1 --staff"].map(|login| account(&course, login));
    let served = Served::start(&course, &[]);
    let [owner, other, staff] = tokens.map(|token| served.client(&token));
    let work = format!("{SQUARE}# walrus");
    owner.judged(&work);
    owner.put("/api/v1/problems/p/drafts/python", &json!({"revision": 0, "files": {"main.py": work}})).is(200);
    let visitors = [
        (served.stranger(), &["okapi", "zebra", "98765", "walrus"][..]),
        (owner, &["okapi", "zebra", "98765"]),
        (other, &["okapi", "zebra", "98765", "walrus"]),
        (staff, &["okapi"]),
    ];
    for (route, expected) in ROUTES {
        let address = PLACEHOLDERS.iter().fold(route.to_string(), |route, (name, value)| route.replace(name, value));
        let (method, path) = address.split_once(' ').unwrap();
        let answers = visitors.each_ref().map(|(visitor, _)| visitor.send(method, path, b""));
        assert_eq!(answers.each_ref().map(reception), *expected, "{route}");
        for (answer, (_, secrets)) in answers.iter().zip(&visitors) {
            assert!(!secrets.iter().any(|secret| answer.text.contains(secret)), "{route}: {}", answer.text);
            assert!(answer.header("Content-Security-Policy").contains("default-src 'none'"), "{route}");
        }
    }
}

#[test]
fn the_api_describes_every_endpoint() {
    let course = Course::new(PROBLEM);
    let described = Served::start(&course, &["--jobs", "0"]).stranger().get("/api/v1/openapi.json").is(200).json();
    for (route, _) in ROUTES.iter().filter(|(route, _)| route.contains(" /api/") && !route.ends_with(".json")) {
        let (method, path) = route.split_once(' ').unwrap();
        assert!(described["paths"][path][method.to_lowercase()]["summary"].is_string(), "{route}");
    }
}
