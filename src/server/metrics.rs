//! `/metrics`, in Prometheus's text format. All is read from the store, so any server of a course says the same.

use std::fmt::Display;
use std::sync::Arc;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

use super::app::App;
use super::http::{Access, Route};
use super::refusal::Refusal;
use super::store::QueueLine;
use crate::language;

pub const PATH: &str = "/metrics";

pub fn route() -> Route {
    Route::get(PATH, Access::Staff, show)
}

#[derive(Default)]
struct Gauges(String);

impl Gauges {
    fn describe(&mut self, name: &str, help: &str) {
        self.0 += &format!("# HELP grade_{name} {help}\n# TYPE grade_{name} gauge\n");
    }

    fn single(&mut self, name: &str, help: &str, value: impl Display) {
        self.describe(name, help);
        self.0 += &format!("grade_{name} {value}\n");
    }

    fn by(&mut self, label: &str, name: &str, help: &str, values: &[(String, impl Display)]) {
        self.describe(name, help);
        for (key, value) in values {
            self.0 += &format!("grade_{name}{{{label}=\"{}\"}} {value}\n", escaped(key));
        }
    }
}

fn escaped(label: &str) -> String {
    label.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n")
}

async fn show(State(app): State<Arc<App>>) -> Result<Response, Refusal> {
    let queue = app.store.queue_lines().await?;
    let mut workers = app.store.workers().await?;
    workers.retain(|worker| !worker.is_silent);
    // Every language has a value, so that a graph falls to 0 and does not break off.
    let by_language = |value: &dyn Fn(&str) -> f64| -> Vec<(String, f64)> {
        language::ALL.iter().map(|language| (language.name().to_owned(), value(language.name()))).collect()
    };
    let queued = |value: fn(&QueueLine) -> f64| {
        by_language(&|name| queue.iter().find(|line| line.language == name).map_or(0.0, value))
    };
    let able = by_language(&|name| {
        workers.iter().filter(|worker| worker.profile.languages.iter().any(|its| its == name)).count() as f64
    });
    let cores: i64 = workers.iter().map(|worker| worker.profile.cores).sum();
    let (waiting, running) = (queued(|line| line.waiting as f64), queued(|line| line.running as f64));
    let (rejudges, waits) =
        (queued(|line| line.waiting_rejudges as f64), queued(|line| line.longest_wait.as_secs_f64()));
    let (submissions, ungraded) = (app.store.submission_counts().await?, app.store.ungraded_counts().await?);

    let mut gauges = Gauges::default();
    gauges.by("language", "jobs_waiting", "Jobs that wait for their first result.", &waiting);
    gauges.by("language", "jobs_running", "Jobs that are being judged.", &running);
    gauges.by("language", "rejudges_waiting", "Jobs that wait to be judged again.", &rejudges);
    gauges.by("language", "longest_wait_seconds", "The age of the oldest job that waits for its first result.", &waits);
    gauges.by("language", "language_workers", "Workers that can judge the language.", &able);
    gauges.single("workers", "Workers that are answering.", workers.len());
    gauges.single("worker_cores", "The cores of those workers.", cores);
    gauges.by("problem", "submissions", "Submissions that are stored.", &submissions);
    gauges.by("problem", "submissions_ungraded", "Submissions to which the last try gave no grade.", &ungraded);
    gauges.single("broken_files", "Problems, or course.yaml, with a mistake.", app.catalogue.now().mistakes.len());
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], gauges.0).into_response())
}

#[test]
fn a_label_cannot_end_itself_or_its_line() {
    assert_eq!(escaped("a\\\"} 1\nb"), r#"a\\\"} 1\nb"#);
}
