//! A course without its secrets. It is built up from what students may see, never copied and then cut down.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use super::cases::{literal, origin};
use super::error::ExportError;
use super::files::{create_all, is_vacant, starter};
use crate::engine::{Engine, Request};
use crate::judge::{Context, Options, Ungraded};
use crate::language::{self, CHECKS_FILE, Subject, Suite};
use crate::report::{self, Detail};
use crate::sandbox::{Cancel, SourceFile};
use crate::spec::file::{Named, ProblemFile, RuleFile, Texts};
use crate::spec::{Case, Course, Expect, Problem, Rule, RuleKind, links};
use crate::submission::Submission;
use crate::text;

/// Returns the problems that have no reference to check the handout against.
pub fn write(engine: &Engine, problems: &[&Problem], seed: u64, target: &Path) -> Result<Vec<String>, ExportError> {
    if !is_vacant(target) {
        return Err(ExportError::Exists(target.to_owned()));
    }
    let (options, cancel) = (Options { seed, ..Options::default() }, Cancel::default());
    let mut files = vec![SourceFile::new("README.md", include_str!("handout.md"))];
    for problem in problems {
        for (path, bytes) in Handout::of(&engine.context(problem, &options, &cancel))?.files {
            files.push(SourceFile { path: format!("problems/{}/{path}", problem.id), bytes });
        }
    }
    let draft = engine.leftovers().temporary_path()?;
    create_all(&draft, &files)?;
    let course = Course::open(&draft.join("problems"))?;
    let mut unchecked = Vec::new();
    for problem in problems {
        if !verify(engine, course.problem(&problem.id)?, problem, &options)? {
            unchecked.push(problem.id.clone());
        }
    }
    create_all(target, &files)?;
    Ok(unchecked)
}

/// Whether there was a reference to grade.
fn verify(engine: &Engine, handout: &Arc<Problem>, original: &Problem, options: &Options) -> Result<bool, ExportError> {
    let mut references: Vec<Submission> =
        Submission::each_language(original, &original.reference).into_iter().flatten().collect();
    references.retain(|reference| reference.code.language.can_run(engine.runner(&Cancel::default())));
    let has_reference = !references.is_empty();
    for submission in references {
        let outcome = engine.grade_through(&Request { problem: handout.clone(), submission, options: options.clone() });
        let record = report::record(&outcome, Detail::ForCheck);
        if let Some(rule) = record.rules.iter().find(|rule| rule.verdict.needs_explaining()) {
            let why = record.failures_of(rule).first().map(|failure| failure.headline()).unwrap_or_default();
            return Err(ExportError::Unsound(original.id.clone(), format!("`{}`: {why}", rule.name)));
        }
    }
    Ok(has_reference)
}

/// One problem's part of a handout, as it is built up.
#[derive(Default)]
struct Handout {
    files: BTreeMap<String, Arc<[u8]>>,
    /// The checks that its rules call.
    checks: BTreeSet<String>,
}

impl Handout {
    fn of(context: &Context) -> Result<Handout, ExportError> {
        let (problem, mut handout) = (context.problem, Handout::default());
        let unanswered = |error| ExportError::Unanswered(problem.id.clone(), error);
        let rules = (0..problem.rules.len()).map(|index| handout.add_rule(context, index));
        let rules = rules.collect::<Result<_, _>>().map_err(unanswered)?;
        handout.add_checks(context).map_err(unanswered)?;
        let mut file = ProblemFile { rules, setup: None, wrong: None, ..problem.file.clone() };
        // With no reference beside it, a handout could not tell those names from the submission's.
        if !problem.reference.is_empty() {
            let steps = serde_yaml::to_string(&file.rules)?.replace("\\n", " ");
            let used: BTreeSet<&str> = text::words(&steps).collect();
            file.builtins =
                Some(Texts(problem.names.free.iter().filter(|name| used.contains(name.as_str())).cloned().collect()));
        }
        handout.add("problem.yaml".to_owned(), serde_yaml::to_string(&file)?.as_bytes());
        let statement = problem.statement()?;
        if !statement.is_empty() {
            handout.add("statement.md".to_owned(), statement.as_bytes());
        }
        for link in links::all(&statement) {
            if let Some(file) = link.file(problem) {
                handout.add(link.path, &fs::read(file)?);
            }
        }
        for file in &problem.provided {
            handout.add(format!("provided/{}", file.path), &file.bytes);
        }
        for file in problem.languages.iter().flat_map(|language| starter(problem, *language)) {
            handout.add(format!("starter/{}", file.path), &file.bytes);
        }
        Ok(handout)
    }

    fn add(&mut self, path: String, bytes: &[u8]) {
        self.files.insert(path, bytes.into());
    }

    /// Adds the files that the rule at `index` needs, and gives the rule as students get it.
    fn add_rule(&mut self, context: &Context, index: usize) -> Result<RuleFile, Ungraded> {
        let (rule, written) = (&context.problem.rules[index], &context.problem.file.rules[index]);
        if is_secret(rule, context.problem) {
            let RuleFile { name, points, hidden, .. } = written.clone();
            return Ok(RuleFile { name, points, hidden, withheld: true, ..RuleFile::default() });
        }
        let mut public = RuleFile { setup: None, generate: None, ..written.clone() };
        if let Some(generate) = written.generate.as_ref().filter(|_| rule.bounded_memory) {
            public.drawn_from = Some(origin(written.setup.as_ref().or(context.problem.file.setup.as_ref()), generate));
        }
        match (&rule.kind, &written.data) {
            (_, Some(folder)) => self.add_data(rule, folder.trim_end_matches('/'))?,
            (RuleKind::Suite(suite), _) => {
                let folder = format!("tests/{}", index + 1);
                for file in &suite.files {
                    self.add(format!("{folder}/{}", file.path.trim_start_matches(Suite::FOLDER)), &file.bytes);
                }
                public.pytest = Some(format!("{folder}/{}", suite.target));
            }
            (RuleKind::Cases(_) | RuleKind::Generate(_), _) => {
                let mut cases = Vec::new();
                for case in context.answered_cases(index)?.into_owned() {
                    self.note_checks(&case);
                    cases.push((case.name.clone(), literal(&case, &mut self.files)?));
                }
                public.cases = Some(Named(cases));
            }
            _ => {}
        }
        if let Some(validator) = &rule.output.validator {
            for file in &validator.code.files {
                self.add(format!("{}/{}", validator.folder, file.path), &file.bytes);
            }
        }
        self.checks.extend([&written.checker, &written.interactor].into_iter().flatten().cloned());
        Ok(public)
    }

    fn add_data(&mut self, rule: &Rule, folder: &str) -> io::Result<()> {
        for case in rule.cases() {
            self.add(format!("{folder}/{}.in", case.name), &case.stdin.read()?);
            if let Some(answer) = case.stdout() {
                self.add(format!("{folder}/{}.ans", case.name), &answer.read()?);
            }
        }
        Ok(())
    }

    fn note_checks(&mut self, case: &Case) {
        for step in case.steps() {
            if let Some(Expect::Satisfies { check, .. }) = &step.expect {
                self.checks.insert(check.clone());
            }
        }
    }

    fn add_checks(&mut self, context: &Context) -> Result<(), Ungraded> {
        let Some(file) = context.problem.checks.as_ref().filter(|_| !self.checks.is_empty()) else { return Ok(()) };
        let code = language::checks(file, &[]);
        if let Some(analyser) = code.language.analyser() {
            let names: Vec<&str> = self.checks.iter().map(String::as_str).collect();
            let pruned =
                analyser.pruned(Subject { runner: context.runner, code: &code, job: context.problem.job() }, &names)?;
            self.add(CHECKS_FILE.to_owned(), pruned.as_bytes());
        }
        Ok(())
    }
}

/// A visible rule is secret too if it needs solutions, or if its tests, or a file that they import, are a hidden rule's tests or the checks.
fn is_secret(rule: &Rule, problem: &Problem) -> bool {
    let hidden_tests =
        problem.rules.iter().filter(|other| other.hidden).filter_map(|other| other.suite()?.files.first());
    let mut secrets = hidden_tests.chain(&problem.checks);
    let uses = |secret: &SourceFile| {
        rule.suite().is_some_and(|suite| suite.files.iter().any(|file| file.bytes == secret.bytes))
    };
    (rule.hidden && !rule.is_manual()) || rule.catches().is_some() || secrets.any(uses)
}
