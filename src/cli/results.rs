//! Prints one student's results, wherever they are judged: text as it comes, and any other format at the end.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::console;
use super::exit::Exit;
use super::options::{Common, Format};
use crate::outcome::{Reader, Record, Redacted, RuleRecord, Status, Verdict};
use crate::report::{Style, github, gradescope, json, junit, text};
use crate::submission::SubmissionError;

#[derive(clap::Args, Default, PartialEq)]
pub struct Output {
    /// Show the failures of hidden rules in full
    #[arg(long)]
    reveal: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Output {
    /// Whether a person is waiting to read it, so that it is no grade that counts.
    pub fn is_for_a_terminal(&self) -> bool {
        self.format == Format::Text && io::stdout().is_terminal()
    }

    /// Gradescope needs results even where an `error` left nothing to grade.
    pub fn report(&self, error: &anyhow::Error) -> io::Result<()> {
        match error.downcast_ref::<SubmissionError>().filter(|_| self.format == Format::Gradescope) {
            Some(ours) if ours.is_our_trouble() => console::print(&gradescope::no_score(&ours.to_string())),
            Some(theirs) => console::print(&gradescope::refusal(&theirs.to_string())),
            None => Ok(()),
        }
    }

    /// Whether a submission that is refused by its author's fault gets a result that says why, in place of an error.
    /// On Gradescope, they will hear of it in no other way.
    pub fn scores_refusals(&self) -> bool {
        self.format == Format::Gradescope
    }
}

pub struct Results {
    format: Format,
    reader: Reader,
    style: Style,
    finished: Vec<Redacted<Record>>,
    begun: Option<Begun>,
}

/// A result whose start has been printed.
struct Begun {
    report: text::Report,
    /// The name and verdict of each rule that has.
    rules: Vec<(String, Verdict)>,
}

impl Results {
    pub fn new(output: &Output, common: &Common) -> Results {
        let reader = if output.reveal { Reader::Staff } else { Reader::Student };
        Results { format: output.format, reader, style: console::style(common), finished: Vec::new(), begun: None }
    }

    pub fn are_printed_as_they_come(&self) -> bool {
        self.format == Format::Text
    }

    /// Prints what is new in a record that is still being judged.
    pub fn show(&mut self, so_far: &Record) -> io::Result<()> {
        if !self.are_printed_as_they_come() {
            return Ok(());
        }
        let is_sequel = |begun: &Begun| {
            let mut pairs = begun.rules.iter().zip(&so_far.rules);
            pairs.all(|((name, verdict), rule)| *name == rule.name && *verdict == rule.verdict)
        };
        // A job that was cut short is judged again, and may come out otherwise.
        if !self.begun.as_ref().is_some_and(is_sequel) {
            let gap = if self.finished.is_empty() && self.begun.is_none() { "" } else { "\n" };
            let mut report = text::Report::new(self.style);
            console::print(&format!("{gap}{}", report.opening(&so_far.redacted(self.reader))))?;
            self.begun = Some(Begun { report, rules: Vec::new() });
        }
        let printed = self.begun.as_ref().map_or(0, |begun| begun.rules.len());
        so_far.rules.iter().skip(printed).try_for_each(|rule| self.show_rule(rule))
    }

    /// The next rule of the record that was last shown.
    pub fn show_rule(&mut self, rule: &RuleRecord) -> io::Result<()> {
        let Some(begun) = &mut self.begun else { return Ok(()) };
        begun.rules.push((rule.name.clone(), rule.verdict));
        console::print(&begun.report.rule(&rule.redacted(self.reader)))
    }

    /// Prints the rest of a record that has been judged.
    pub fn add(&mut self, record: &Record) -> io::Result<()> {
        self.show(record)?;
        let record = record.redacted(self.reader);
        if let Some(mut begun) = self.begun.take() {
            console::print(&begun.report.closing(&record))?;
        }
        self.finished.push(record);
        Ok(())
    }

    /// For one that was not judged. As text, an error has said all that there is to say.
    pub fn add_unjudged(&mut self, record: &Record) {
        self.begun = None;
        self.finished.push(record.redacted(self.reader));
    }

    /// For the worst so far.
    pub fn exit(&self) -> Exit {
        let exits = self.finished.iter().map(|record| match record.status {
            Status::Passed | Status::Missing => Exit::Passed,
            Status::Failed => Exit::Failed,
            Status::Ungraded => Exit::NoGrade,
        });
        exits.max().unwrap_or(Exit::Passed)
    }

    pub fn finish(self) -> Result<Exit> {
        match self.format {
            Format::Text => {}
            Format::Json => console::print(&json::results(&self.finished))?,
            Format::Junit => console::print(&junit::results(&self.finished)?)?,
            Format::Github => console::print_for_github(&github::results(&self.finished))?,
            Format::Gradescope => console::print(&gradescope::results(&self.finished))?,
        }
        Ok(self.exit())
    }
}
