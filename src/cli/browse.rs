//! `grade list` and `grade show`.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::console;
use super::exit::Exit;
use super::options::{self, Common};
use crate::language::Requirement;
use crate::report::{Page, Tone, example, statement};
use crate::sandbox::Limits;
use crate::spec::{CourseError, Problem};
use crate::value::contest::ContestFlags;
use crate::{parallel, text};

#[derive(clap::Args)]
pub struct ListArgs {
    /// Only problems on this topic
    #[arg(long)]
    topic: Option<String>,
}

#[derive(clap::Args)]
pub struct ShowArgs {
    /// As `grade list` gives it
    id: String,
}

/// What `list` keeps of a problem.
struct Entry<'a> {
    id: &'a str,
    title: String,
    facts: String,
    topics: Vec<String>,
}

pub fn list(args: &ListArgs, common: &Common) -> Result<Exit> {
    let course = common.course(None)?;
    let ids = options::or_all(&course, Vec::new())?;
    let read = parallel::map(&ids, common.threads()?, |id| {
        let problem = course.load(id).map_err(Box::new)?;
        let (title, facts) = (problem.title().to_owned(), facts(&problem));
        Ok::<_, CourseError>(Entry { id, title, facts, topics: problem.file.topics.0 })
    });
    let (mut entries, mut exit) = (Vec::new(), Exit::Passed);
    for entry in read {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(error) => {
                console::complain(&error.into(), common);
                exit = Exit::NoGrade;
            }
        }
    }
    if let Some(topic) = &args.topic {
        let topics: BTreeSet<String> = entries.iter().flat_map(|entry| entry.topics.clone()).collect();
        entries.retain(|entry| entry.topics.iter().any(|its| text::are_alike(its, topic)));
        if entries.is_empty() {
            let help = text::suggest(topic, topics.iter().map(String::as_str));
            bail!("no problem has the topic `{topic}`\nhelp: {help}");
        }
    }
    let mut page = Page::new(console::style(common));
    let width = entries.iter().map(|entry| Page::width_of(entry.id)).max().unwrap_or(0).min(28);
    for entry in entries {
        page.labelled(0, (Tone::Accent, &format!("{}  ", Page::padded(entry.id, width))), Tone::Strong, &entry.title);
        page.prose(width + 2, Tone::Quiet, &entry.facts);
    }
    console::print(&page.take())?;
    Ok(exit)
}

fn facts(problem: &Problem) -> String {
    let languages = problem.languages.iter().map(|language| language.name()).collect::<Vec<_>>().join(", ");
    let facts = [problem.file.difficulty.clone().unwrap_or_default(), problem.file.topics.0.join(", "), languages];
    facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · ")
}

pub fn show(args: &ShowArgs, common: &Common) -> Result<Exit> {
    let course = common.course(None)?;
    let problem = course.outline(&args.id)?;
    let mut page = Page::new(console::style(common));
    page.prose(0, Tone::Strong, problem.title());
    page.prose(0, Tone::Quiet, &format!("{} · {}\n ", problem.id, facts(problem)));
    statement::write(&mut page, &problem.statement()?, problem.title());
    if !problem.interface.text.is_empty() {
        page.prose(0, Tone::Strong, "Interface");
        page.code(4, Tone::Accent, &problem.interface.text.replace('\t', "    "));
        page.blank();
    }
    for (rule, case) in problem.examples() {
        page.labelled(0, (Tone::Strong, "Example: "), Tone::Plain, &case.name);
        example::write(&mut page, rule, case)?;
        page.blank();
    }
    page.prose(0, Tone::Strong, "Rules");
    for rule in &problem.rules {
        let mut remarks = String::new();
        if rule.hidden {
            remarks += " (hidden)";
        }
        if rule.is_manual() {
            remarks += " (marked by staff)";
        }
        if rule.partial {
            remarks += " (partial credit)";
        }
        match (&rule.output.validator, rule.output.comparison.contest) {
            (Some(validator), _) if validator.is_interactive => remarks += " (interactive)",
            (Some(_), _) => remarks += " (judged by a validator)",
            (None, Some(flags)) => remarks += &format!(" ({})", leniency(flags)),
            (None, None) => {}
        }
        if rule.limits != problem.limits {
            remarks += &format!(" ({})", limits(rule.limits));
        }
        page.labelled(
            0,
            (Tone::Quiet, &format!("{:>5} pt  ", rule.points.to_string())),
            Tone::Plain,
            &format!("{}{remarks}", rule.name),
        );
    }
    page.blank();
    if !problem.packages.is_empty() {
        page.labelled(0, (Tone::Strong, "Packages: "), Tone::Plain, &Requirement::listed(&problem.packages));
    }
    page.labelled(0, (Tone::Strong, "Limits for each case: "), Tone::Plain, &limits(problem.limits));
    page.labelled(0, (Tone::Strong, "To begin: "), Tone::Accent, &format!("grade start {}", problem.id));
    console::finish(&page.take())
}

fn leniency(flags: ContestFlags) -> String {
    let mut terms = vec![if flags.space_change_sensitive { "exact spacing" } else { "any spacing" }.to_owned()];
    terms.push(if flags.case_sensitive { "exact case" } else { "any case" }.to_owned());
    let tolerances = [("absolute", flags.absolute_tolerance), ("relative", flags.relative_tolerance)];
    let errors: Vec<String> =
        tolerances.into_iter().filter_map(|(kind, most)| Some(format!("{:e} {kind}", most?))).collect();
    if !errors.is_empty() {
        terms.push(format!("numbers within {}", errors.join(" or ")));
    }
    terms.join(", ")
}

fn limits(limits: Limits) -> String {
    format!("{} ms, {} MB, {} KB of output", limits.time.as_millis(), limits.memory_mb, limits.output_kb)
}
