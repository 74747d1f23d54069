//! What a student sees. It can be written a rule at a time, as results come.

#[cfg(feature = "server")]
use super::Line;
use super::wording::place;
use super::{Page, Style, Tone, failure};
use crate::outcome::{Explanation, Record, Redacted, RuleRecord, Status, Verdict};
use crate::points::Points;
use crate::{language, text};

/// Where a rule's points end.
const POINTS_COLUMN: usize = 74;
const SPELLING: &str = "Steps are shown as Python spells them. Your code keeps to its own language's spelling.";

pub struct Report {
    page: Page,
    /// The errors that have been explained, so that each is told once.
    told: Vec<ToldError>,
    /// How many of the record's notes have been. More may come while it is judged.
    notes_told: usize,
    /// Whether the [`SPELLING`] of steps is foreign to the reader, and has yet to be explained.
    is_spelling_strange: bool,
}

#[derive(PartialEq)]
struct ToldError {
    message: String,
    /// Its file and line.
    place: Option<String>,
}

pub fn whole(record: &Redacted<Record>, style: Style) -> String {
    let mut report = Report::new(style);
    let mut text = report.opening(record);
    for rule in record.each_rule() {
        text += &report.rule(&rule);
    }
    text + &report.closing(record)
}

impl Report {
    pub fn new(style: Style) -> Report {
        Report { page: Page::new(style), told: Vec::new(), notes_told: 0, is_spelling_strange: false }
    }

    pub fn opening(&mut self, record: &Redacted<Record>) -> String {
        let page = &mut self.page;
        let language = record.language.as_ref().map_or_else(String::new, |language| format!(" · {language}"));
        let file = record.file.as_ref().map_or_else(String::new, |file| format!(" · {file}"));
        let fits = Page::width_of(&format!("{}{language}{file}", record.problem)) <= page.style.width;
        page.line(
            0,
            &[(Tone::Strong, &record.problem), (Tone::Quiet, &language), (Tone::Quiet, if fits { &file } else { "" })],
        );
        if let (Some(file), false) = (&record.file, fits) {
            page.prose(2, Tone::Quiet, file);
        }
        self.write_notes(record, 2);
        self.note_language(record);
        self.page.blank();
        if let Some(fault) = &record.fault {
            failure::write(&mut self.page, 2, fault);
            self.page.blank();
        }
        self.page.take()
    }

    pub fn rule(&mut self, rule: &Redacted<RuleRecord>) -> String {
        self.heading(rule);
        self.write_cases(rule, 6);
        self.page.take()
    }

    pub fn closing(&mut self, record: &Redacted<Record>) -> String {
        let (tone, summary) = summary(record);
        let time = if record.time_ms > 0 { format!(" · {} ms", record.time_ms) } else { String::new() };
        self.page.blank();
        self.write_notes(record, 2);
        if let Some(words) = penalty_words(record) {
            self.page.prose(2, Tone::Warning, &words);
        }
        self.page.line(2, &[(tone, &summary), (Tone::Quiet, &time)]);
        self.page.take()
    }

    /// What [`opening`](Self::opening) says under its heading.
    #[cfg(feature = "server")]
    pub fn opening_lines(&mut self, record: &Redacted<Record>) -> Vec<Line> {
        self.write_notes(record, 0);
        self.note_language(record);
        if let Some(fault) = &record.fault {
            failure::write(&mut self.page, 0, fault);
        }
        self.page.take_lines()
    }

    /// What [`rule`](Self::rule) says under its heading.
    #[cfg(feature = "server")]
    pub fn rule_lines(&mut self, rule: &Redacted<RuleRecord>) -> Vec<Line> {
        self.write_cases(rule, 0);
        self.page.take_lines()
    }

    fn note_language(&mut self, record: &Record) {
        self.is_spelling_strange = record.language.as_deref().is_some_and(|name| !language::is_that_of_steps(name));
    }

    fn write_notes(&mut self, record: &Record, indent: usize) {
        let told = std::mem::replace(&mut self.notes_told, record.notes.len());
        for note in record.notes.iter().skip(told).take(10) {
            self.page.labelled(indent, (Tone::Warning, "note: "), Tone::Plain, note);
        }
    }

    fn write_cases(&mut self, rule: &RuleRecord, indent: usize) {
        for case in &rule.passed_cases {
            self.page.labelled(indent, (Tone::Good, "✓ "), Tone::Quiet, case);
        }
        self.write_mark(rule, indent);
        let mut has_news = rule.failures.is_empty();
        for failure in &rule.failures {
            if self.is_retold(rule.verdict, failure) {
                let case = if failure.case.is_empty() { String::new() } else { format!("{}: ", failure.case) };
                self.page.prose(indent, Tone::Quiet, &format!("{case}the same error as above"));
            } else {
                failure::write(&mut self.page, indent, failure);
                has_news = true;
            }
        }
        if let Some(hint) = rule.hint.as_ref().filter(|_| has_news) {
            failure::write_hint(&mut self.page, indent, hint);
        }
        if rule.failures.iter().any(|failure| !failure.step.is_empty()) && std::mem::take(&mut self.is_spelling_strange)
        {
            self.page.prose(indent, Tone::Quiet, SPELLING);
        }
    }

    fn write_mark(&mut self, rule: &RuleRecord, indent: usize) {
        if let Some(words) = override_words(rule) {
            self.page.prose(indent, Tone::Warning, &words);
        }
        if let Some(mark) = rule.mark.as_ref().filter(|mark| !mark.comment.is_empty()) {
            self.page.labelled(indent, (Tone::Accent, "comment: "), Tone::Plain, &mark.comment);
        }
    }

    fn heading(&mut self, rule: &RuleRecord) {
        let is_excused = rule.is_overridden() && !rule.has_failed();
        let (tone, mark) = mark(if is_excused { Verdict::Passed } else { rule.verdict });
        let mut right = remarks(rule);
        let tells_points = rule.mark.is_some() || (rule.hidden && rule.verdict == Verdict::Passed);
        if rule.verdict.is_failure() || tells_points || rule.verdict == Verdict::Unmarked {
            right += &format!("  {}/{}", rule.score.map_or("–".to_owned(), |score| score.to_string()), rule.max_score);
        }
        let room = POINTS_COLUMN.min(self.page.style.width).saturating_sub(4 + Page::width_of(&right));
        let name_tone = if rule.verdict.is_failure() { Tone::Strong } else { Tone::Plain };
        if right.is_empty() || Page::width_of(&rule.name) >= room {
            self.page.labelled(
                2,
                (tone, &format!("{mark} ")),
                name_tone,
                format!("{}  {}", rule.name, right.trim()).trim_end(),
            );
        } else {
            self.page.line(
                2,
                &[(tone, mark), (name_tone, " "), (name_tone, &Page::padded(&rule.name, room)), (Tone::Quiet, &right)],
            );
        }
    }

    fn is_retold(&mut self, verdict: Verdict, failure: &Explanation) -> bool {
        let place = failure.trace.last().map(|frame| place(&frame.file, frame.cell, frame.line));
        // Two crashes with no line to their name need not be the same crash.
        let is_particular = place.is_some() || failure.message.contains('`') || verdict == Verdict::Ungraded;
        let error = ToldError { message: failure.message.clone(), place };
        let retold = self.told.contains(&error);
        if matches!(verdict, Verdict::Error | Verdict::NotLoaded | Verdict::Ungraded) && is_particular && !retold {
            self.told.push(error);
        }
        retold
    }
}

pub fn mark(verdict: Verdict) -> (Tone, &'static str) {
    match verdict {
        Verdict::Passed => (Tone::Good, "✓"),
        Verdict::NotRun | Verdict::Unmarked => (Tone::Quiet, "·"),
        Verdict::Marked => (Tone::Accent, "•"),
        Verdict::Ungraded => (Tone::Warning, "?"),
        _ => (Tone::Bad, "✗"),
    }
}

/// What the judge had given, if staff have overridden that.
pub fn override_words(rule: &RuleRecord) -> Option<String> {
    let given = rule.score.filter(|_| rule.is_overridden())?;
    let judged = rule.judges_score().map_or("no grade".to_owned(), |score| score.to_string());
    Some(format!("Staff changed these points from {judged} to {given}."))
}

/// What being late has cost, if anything.
pub fn penalty_words(record: &Record) -> Option<String> {
    let (penalty, score) = (record.late_penalty.as_ref()?, record.score?);
    let (days, percent, before) = (text::count(penalty.days as usize, "day"), penalty.percent, penalty.score_before);
    Some(format!("This was {days} late, so {percent}% was taken off: from {before} to {score}."))
}

/// What is said beside a rule's name. It may be nothing.
pub fn remarks(rule: &RuleRecord) -> String {
    let mut remarks = Vec::new();
    let tally = rule
        .cases
        .filter(|_| rule.verdict.is_failure())
        .map(|cases| format!("{} of {} passed", cases.passed, cases.total));
    if rule.hidden {
        remarks.push("hidden");
    }
    // A diff says "wrong answer" by itself, but a hidden rule shows none.
    if !matches!(rule.verdict, Verdict::Passed | Verdict::WrongAnswer) || (rule.hidden && rule.verdict.is_failure()) {
        remarks.push(match rule.verdict {
            Verdict::Unmarked => "to be marked by staff",
            Verdict::Marked => "marked by staff",
            verdict => verdict.words(),
        });
    }
    if rule.is_overridden() {
        remarks.push("overridden");
    }
    remarks.extend(tally.as_deref());
    remarks.join(", ")
}

/// The whole result in one line.
pub fn summary(record: &Record) -> (Tone, String) {
    let count = |verdict| record.rules.iter().filter(|rule| rule.verdict == verdict).count();
    let for_the_judge = record.rules.len() - count(Verdict::Unmarked) - count(Verdict::Marked);
    let has_passed =
        |rule: &&RuleRecord| (rule.verdict == Verdict::Passed || rule.is_overridden()) && !rule.has_failed();
    let passed = record.rules.iter().filter(has_passed).count();
    let mut parts = vec![format!("{passed} of {} passed", text::count(for_the_judge, "rule"))];
    if count(Verdict::NotRun) > 0 {
        parts.push(format!("{} not run", count(Verdict::NotRun)));
    }
    parts.push(
        record.score.map_or_else(
            || "no grade could be given".to_owned(),
            |score| format!("{score}/{} points", record.max_score),
        ),
    );
    if count(Verdict::Unmarked) > 0 {
        parts.push(format!("{} to be marked", record.unmarked().map(|rule| rule.max_score).sum::<Points>()));
    }
    let tone = match record.status {
        Status::Passed => Tone::Good,
        Status::Failed | Status::Missing => Tone::Bad,
        Status::Ungraded => Tone::Warning,
    };
    (tone, parts.join(" · "))
}
