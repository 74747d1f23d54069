//! All that a student may know of a problem. The API and the pages show nothing else of one.

use std::collections::BTreeMap;
use std::io;

use schemars::JsonSchema;
use serde::Serialize;

use super::problems::Version;
use super::work::Work;
use crate::export::starter;
use crate::points::Points;
use crate::report::{Page, Style, example};
use crate::sandbox::Limits;
use crate::spec::{Problem, Rule};

#[derive(JsonSchema, Serialize)]
pub struct Heading {
    pub id: String,
    pub title: String,
    pub difficulty: Option<String>,
    pub topics: Vec<String>,
    pub languages: Vec<&'static str>,
    #[schemars(with = "f64")]
    pub max_score: Points,
}

#[derive(JsonSchema, Serialize)]
pub struct Description {
    #[serde(flatten)]
    pub heading: Heading,
    pub version: String,
    /// In Markdown.
    pub statement: String,
    pub interface: String,
    pub examples: Vec<Example>,
    pub rules: Vec<RuleHeading>,
    pub limits: CaseLimits,
    pub packages: Vec<String>,
    /// By language.
    pub starters: BTreeMap<&'static str, Work>,
}

#[derive(JsonSchema, Serialize)]
pub struct Example {
    pub name: String,
    pub text: String,
}

#[derive(JsonSchema, Serialize)]
pub struct RuleHeading {
    pub name: String,
    #[schemars(with = "f64")]
    pub points: Points,
    pub hidden: bool,
    pub partial: bool,
    /// Whether staff give its points.
    pub manual: bool,
    /// Where they differ from the problem's.
    pub limits: Option<CaseLimits>,
}

/// For each case.
#[derive(JsonSchema, Serialize)]
pub struct CaseLimits {
    pub time_ms: u64,
    pub memory_mb: u64,
    pub output_kb: u64,
}

impl Heading {
    pub fn of(problem: &Problem) -> Heading {
        Heading {
            id: problem.id.clone(),
            title: problem.title().to_owned(),
            difficulty: problem.file.difficulty.clone(),
            topics: problem.file.topics.0.clone(),
            languages: problem.languages.iter().map(|language| language.name()).collect(),
            max_score: problem.max_score(),
        }
    }
}

impl Description {
    pub fn of(version: &Version) -> io::Result<Description> {
        let problem = &version.problem;
        let mut examples = Vec::new();
        for (rule, case) in problem.examples() {
            let mut page = Page::new(Style::PLAIN);
            example::write(&mut page, rule, case)?;
            examples.push(Example { name: case.name.clone(), text: textwrap::dedent(&page.take()) });
        }
        let rule_heading = |rule: &Rule| RuleHeading {
            name: rule.name.clone(),
            points: rule.points,
            hidden: rule.hidden,
            partial: rule.partial,
            manual: rule.is_manual(),
            limits: (rule.limits != problem.limits).then(|| rule.limits.into()),
        };
        let starters =
            problem.languages.iter().map(|language| (language.name(), Work::of(&starter(problem, *language))));
        Ok(Description {
            heading: Heading::of(problem),
            version: version.digest.clone(),
            statement: problem.statement()?,
            interface: problem.interface.text.clone(),
            examples,
            rules: problem.rules.iter().map(rule_heading).collect(),
            limits: problem.limits.into(),
            packages: problem.packages.iter().map(ToString::to_string).collect(),
            starters: starters.collect(),
        })
    }
}

impl From<Limits> for CaseLimits {
    fn from(Limits { time, memory_mb, output_kb }: Limits) -> CaseLimits {
        CaseLimits { time_ms: time.as_millis() as u64, memory_mb, output_kb }
    }
}
