//! One case, laid out as an example beside a problem's statement.

use std::io;

use super::{Page, Tone};
use crate::spec::{Case, Channel, Content, ExitStatus, Output, Rule};
use crate::text;
use crate::value::{Phrases, Value};

const MAX_LINES: usize = 20;
const MAX_STEPS: usize = 40;

pub fn write(page: &mut Page, rule: &Rule, case: &Case) -> io::Result<()> {
    let mut rows: Vec<(String, String)> = Vec::new();
    let mut add = |label: &str, content: String| rows.push((format!("{label}:"), content));
    add("before", case.before().iter().map(|step| format!("{step}\n")).collect());
    add("args", shlex::try_join(case.args.iter().map(String::as_str)).unwrap_or_default());
    for (name, content) in &case.files {
        add(name, excerpt(content)?);
    }
    let is_conversation = rule.interactor.is_some() || rule.interactive_validator().is_some();
    add(if is_conversation { "the grader's secret input" } else { "input" }, excerpt(&case.stdin)?);
    write_rows(page, &rows);
    for step in case.steps().iter().take(MAX_STEPS) {
        page.code(4, Tone::Accent, &step.to_string());
    }
    // An interactive validator's answer file is nothing that the program prints.
    if rule.interactive_validator().is_none() {
        write_rows(page, &results(case)?);
    }
    Ok(())
}

fn results(case: &Case) -> io::Result<Vec<(String, String)>> {
    let mut rows = Vec::new();
    for (channel, output) in &case.outputs {
        let label = match channel {
            Channel::Stdout => "output:".to_owned(),
            Channel::Stderr => "stderr:".to_owned(),
            Channel::File(name) => format!("writes {name}:"),
        };
        rows.push(match output {
            Output::Text(content) => (label, excerpt(content)?),
            Output::Phrases(phrases) => (label, described(phrases)),
            Output::Reference => (label, "(as the reference solution does)".to_owned()),
        });
    }
    match case.exit {
        ExitStatus::Code(0) => {}
        ExitStatus::Code(code) => rows.push(("exit:".to_owned(), code.to_string())),
        ExitStatus::Nonzero => rows.push(("exit:".to_owned(), "not 0".to_owned())),
    }
    Ok(rows)
}

fn write_rows(page: &mut Page, rows: &[(String, String)]) {
    for (label, content) in rows.iter().filter(|(_, content)| !content.is_empty()) {
        let label = format!("{} ", Page::padded(label, "output: ".len()));
        page.labelled(4, (Tone::Quiet, &label), Tone::Accent, content);
    }
}

fn excerpt(content: &Content) -> io::Result<String> {
    Ok(text::excerpt(&String::from_utf8_lossy(&content.read()?), MAX_LINES))
}

fn described(phrases: &Phrases) -> String {
    let quoted =
        |phrases: &[String]| phrases.iter().map(|phrase| Value::from(phrase.as_str()).to_string()).collect::<Vec<_>>();
    let mut demands = Vec::new();
    if !phrases.contains.is_empty() {
        demands.push(format!("contains {}", quoted(&phrases.contains).join(", then ")));
    }
    if !phrases.lacks.is_empty() {
        demands.push(format!("does not contain {}", quoted(&phrases.lacks).join(" or ")));
    }
    if let Some((regex, _)) = &phrases.matches {
        demands.push(format!("matches {}", regex.trim_end()));
    }
    demands.join("\n")
}
