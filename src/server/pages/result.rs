//! A result as far as it has come, in the terminal's words. The pages fetch it again whenever there is more.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::Html;
use serde::Deserialize;

use super::layout::render;
use crate::outcome::{Frame, Reader, Record, Redacted, RuleRecord, Verdict};
use crate::points::Points;
use crate::report::text::{self, Report};
use crate::report::{Line, Style, Tone, origin};
use crate::server::app::App;
use crate::server::following::{self, Followed, Patience};
use crate::server::http::{Access, Route};
use crate::server::refusal::Refusal;
use crate::server::store::{Stage, User};

pub const USUAL_COLUMNS: usize = 100;

pub fn routes() -> Vec<Route> {
    vec![Route::get("/submissions/{id}/result", Access::Member, follow)]
}

#[derive(Template)]
#[template(path = "result.html")]
pub struct ResultView {
    id: i64,
    is_run: bool,
    mark: String,
    columns: usize,
    headline: Headline,
    /// With no rules, while it is queued.
    record: Redacted<Record>,
    opening: Vec<Line>,
    rules: Vec<RuleView>,
}

enum Headline {
    /// With its place.
    Queued(i64),
    Running,
    Done(Tone, String),
}

struct RuleView {
    record: Redacted<RuleRecord>,
    tone: Tone,
    sign: &'static str,
    remarks: String,
    /// `None` if it was not judged.
    score: Option<Points>,
    lines: Vec<Line>,
}

#[derive(Deserialize)]
struct Room {
    /// How many characters fit on a line.
    columns: Option<usize>,
}

impl ResultView {
    pub fn of(followed: &Followed, reader: Reader, columns: usize) -> ResultView {
        let (record, headline) = match &followed.submission.stage {
            Stage::Queued => (Record::default().redacted(reader), Headline::Queued(followed.place.unwrap_or(1))),
            Stage::Running(record) => (record.redacted(reader), Headline::Running),
            Stage::Done { record, .. } => {
                let record = record.redacted(reader);
                let (tone, summary) = text::summary(&record);
                (record, Headline::Done(tone, summary))
            }
        };
        let mut report = Report::new(Style { color: false, width: columns });
        let opening = report.opening_lines(&record);
        let mut rules = Vec::new();
        for rule in record.each_rule() {
            let (tone, sign) = text::mark(rule.verdict);
            let (remarks, lines) = (text::remarks(&rule), report.rule_lines(&rule));
            let score = rule.score.filter(|_| rule.verdict != Verdict::NotRun);
            rules.push(RuleView { record: rule, tone, sign, remarks, score, lines });
        }
        let line = &followed.submission.line;
        ResultView {
            id: line.id,
            is_run: line.is_run,
            mark: followed.mark(),
            columns,
            headline,
            record,
            opening,
            rules,
        }
    }

    /// Where each error was raised, with its message.
    fn errors(&self) -> Vec<(Frame, &str)> {
        let failures = self.record.fault.iter().chain(self.record.rules.iter().flat_map(|rule| &rule.failures));
        failures.filter_map(origin).collect()
    }

    fn has_rules_left_out(&self) -> bool {
        self.record.rules.iter().any(|rule| rule.hidden && rule.verdict == Verdict::NotRun)
    }
}

async fn follow(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Query(patience): Query<Patience>,
    Query(room): Query<Room>,
) -> Result<Html<String>, Refusal> {
    let followed = following::follow(&app, &user, id, patience).await?;
    render(&ResultView::of(&followed, user.reader(), room.columns.unwrap_or(USUAL_COLUMNS).clamp(30, 200)))
}

fn class_of(tone: &Tone) -> &'static str {
    match tone {
        Tone::Plain => "",
        Tone::Quiet => "quiet",
        Tone::Strong => "strong",
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Warning => "warning",
        Tone::Accent => "accent",
        Tone::GoodMarked => "good marked",
        Tone::BadMarked => "bad marked",
    }
}
