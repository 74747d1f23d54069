//! Reads a rule's cases: written out, in a folder of data, or as a pattern for generated ones.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::case::Case;
use super::content::Content;
use super::dice::Dice;
use super::error::RoutedError;
use super::expand::{Expander, StepError};
use super::file::{CaseFile, FullCase, GenerateFile, Texts};
use super::folder::files_under;
use super::generate::Generator;
use super::reader::RuleReader;
use super::step::{Expect, Step};
use super::yaml::route;
use crate::call::{Calls, Expr, Fate, Lowering};
use crate::language::Language;
use crate::syntax::{Line, SyntaxError, parse_steps};
use crate::value::{Pattern, Value};

const MAX_GENERATED_STEPS: usize = 1_000_000;
const MAX_DATA_FILE_MB: u64 = 1024;

pub(super) fn written(reader: &RuleReader, cases: &[(String, CaseFile)]) -> Result<Vec<Case>, RoutedError> {
    if cases.is_empty() {
        return Err(reader.mistake("cases", "this rule has no cases", "add a line such as `simple: f(1) -> 2`"));
    }
    let mut after_setup = StepReader::new(reader, None);
    let setup: Vec<Arc<Step>> = after_setup.setup()?.into_iter().map(|(_, step)| Arc::new(step)).collect();
    let read = |(name, case): &(String, CaseFile)| {
        let route = route!(reader.route; "cases", name);
        let (stdin, scripts, scripts_route) = match case {
            CaseFile::Steps(scripts) => (None, scripts, route.clone()),
            CaseFile::Full(FullCase { stdin, steps: Some(scripts), stdout: None }) => {
                (stdin.as_ref(), scripts, route!(route; "steps").clone())
            }
            CaseFile::Full(FullCase { stdin, steps: None, stdout: Some(stdout) }) => {
                return Ok(Case::of_program(name.clone(), typed(stdin.as_ref()), Content::Inline(stdout.clone())));
            }
            CaseFile::Full(_) => {
                return Err(RoutedError::new(
                    route,
                    "a case has either `steps` or `stdout`",
                    "use `stdout` for a whole program",
                ));
            }
        };
        let reads_once = reader.problem.languages.iter().find(|language| !language.conventions().rewinds_input);
        if let Some(language) = reads_once.filter(|_| reader.file.twice && stdin.is_some()) {
            let message = format!("in {}, a case cannot read its `stdin` twice", language.name());
            return Err(RoutedError::new(route, message, "move it to a rule without `twice`"));
        }
        let own = after_setup.clone().steps(scripts, &scripts_route)?;
        if own.iter().all(|(_, step)| step.expect.is_none()) {
            return Err(RoutedError::new(route, "this case checks nothing", "end a step with `-> EXPECTED`"));
        }
        let steps = setup.iter().cloned().chain(own.into_iter().map(|(_, step)| Arc::new(step))).collect();
        Ok(Case::of_steps(name.clone(), typed(stdin), steps))
    };
    cases.iter().map(read).collect()
}

/// Input as a person would type it, with Enter after the last line.
fn typed(stdin: Option<&String>) -> Content {
    let mut text = stdin.cloned().unwrap_or_default();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Content::Inline(text)
}

pub(super) fn in_folder(reader: &RuleReader, name: &str) -> Result<Vec<Case>, RoutedError> {
    let folder = reader.path("data", name)?;
    let mistake = |message: String, help: &str| reader.mistake("data", message, help);
    let mut files = files_under(&folder).map_err(|error| mistake(error.to_string(), ""))?;
    // A hidden rule's folder may lie inside a visible rule's, which must not then show its cases.
    let hidden = reader.problem.file.rules.iter().filter(|rule| rule.hidden && !reader.file.hidden);
    let secret: Vec<PathBuf> = hidden
        .filter_map(|rule| reader.problem.beside(rule.data.as_ref()?))
        .filter(|other| other.starts_with(&folder) && *other != folder)
        .collect();
    files.retain(|(path, _)| !secret.iter().any(|other| folder.join(path).starts_with(other)));
    let mut cases = Vec::new();
    for (path, size) in files {
        let Some((stem, extension @ ("in" | "ans"))) = path.rsplit_once('.') else { continue };
        let half = |extension| Content::of_file(folder.join(format!("{stem}.{extension}")));
        let (Ok(input), Ok(answer)) = (half("in"), half("ans")) else {
            return Err(mistake(
                format!("`{path}` is only half of a case"),
                &format!("it takes both {stem}.in and {stem}.ans"),
            ));
        };
        if size > MAX_DATA_FILE_MB << 20 {
            return Err(mistake(format!("`{path}` is over {MAX_DATA_FILE_MB} MB"), ""));
        }
        if extension == "in" {
            cases.push(Case::of_program(stem.to_owned(), input, answer));
        }
    }
    if cases.is_empty() {
        return Err(mistake(format!("`{name}` holds no cases"), "add pairs of files such as 1.in and 1.ans"));
    }
    Ok(cases)
}

pub(super) fn generator(reader: &RuleReader, file: &GenerateFile) -> Result<Generator, RoutedError> {
    let mut dice = Dice::new(None);
    dice.passed_over = Some(Vec::new());
    let mut step_reader = StepReader::new(reader, Some(dice));
    let lines = |steps: Vec<(Line, Step)>| steps.into_iter().map(|(line, _)| line).collect::<Vec<_>>();
    let setup = lines(step_reader.setup()?);
    let steps = lines(step_reader.steps(&file.steps, route!(reader.route; "generate", "steps"))?);
    let (cases, repeat) = (file.cases.unwrap_or(50), file.repeat.unwrap_or(1));
    if cases == 0 || repeat == 0 || steps.iter().all(|line| line.binds.is_some()) {
        let help = "it needs a case, a repeat, and a step that binds no name";
        return Err(reader.mistake("generate", "this checks nothing", help));
    }
    if cases.saturating_mul(repeat.saturating_mul(steps.len()).saturating_add(setup.len())) > MAX_GENERATED_STEPS {
        let message = format!("this makes over {MAX_GENERATED_STEPS} steps");
        return Err(reader.mistake("generate", message, "lower `cases` or `repeat`"));
    }
    Ok(Generator { setup, steps, builtins: reader.problem.builtins.clone(), cases, repeat })
}

/// Reads the steps of one case in turn, and sees that each of the problem's languages can run them.
#[derive(Clone)]
struct StepReader<'a> {
    rule: &'a RuleReader<'a>,
    expander: Expander<'a>,
    /// For each language that cannot run just anything.
    lowerings: Vec<(&'static dyn Language, Lowering<'a>)>,
}

impl<'a> StepReader<'a> {
    fn new(rule: &'a RuleReader<'a>, dice: Option<Dice>) -> StepReader<'a> {
        let (interface, builtins) = (&rule.problem.interface, &rule.problem.builtins[..]);
        let mut lowerings = Vec::new();
        for language in rule.problem.languages.iter().filter(|language| language.conventions().calls != Calls::ByName) {
            lowerings.push((*language, Lowering::new(interface, language.conventions().calls)));
        }
        StepReader {
            rule,
            expander: Expander { interface, builtins, room: rule.room, names: HashMap::new(), dice },
            lowerings,
        }
    }

    fn setup(&mut self) -> Result<Vec<(Line, Step)>, RoutedError> {
        match (&self.rule.file.setup, &self.rule.problem.file.setup) {
            (Some(own), _) => self.steps(own, route!(self.rule.route; "setup")),
            (None, Some(shared)) => self.steps(shared, route!("setup")),
            (None, None) => Ok(Vec::new()),
        }
    }

    fn steps(&mut self, scripts: &Texts, route: &[String]) -> Result<Vec<(Line, Step)>, RoutedError> {
        let mut steps = Vec::new();
        for (at, script) in scripts.0.iter().enumerate() {
            let located = |error| RoutedError::in_script(route!(route; at), script, error);
            for line in parse_steps(script).map_err(located)? {
                let step = self.expander.step(&line).map_err(located)?;
                self.check(&step).map_err(|error| located(SyntaxError::new(line.offset, error.message, error.help)))?;
                steps.push((line, step));
            }
        }
        Ok(steps)
    }

    fn check(&mut self, step: &Step) -> Result<(), StepError> {
        if let Some(Expect::Satisfies { check, .. }) = &step.expect {
            self.rule.has_check(check)?;
        }
        let passed_over = self.expander.dice.as_mut().and_then(|dice| dice.passed_over.as_mut());
        let passed_over = passed_over.map(std::mem::take).unwrap_or_default();
        for (language, lowering) in &mut self.lowerings {
            if let Err(reason) = can_run(*language, lowering, step, &passed_over) {
                let message = format!("this step cannot be run in {}: {reason}", language.name());
                return Err(StepError::new(message, "change the step, or take that language out of `languages`"));
            }
        }
        Ok(())
    }
}

/// `passed_over` are the choices that a generator could have made in its place.
fn can_run(language: &dyn Language, lowering: &mut Lowering, step: &Step, passed_over: &[Expr]) -> Result<(), String> {
    let mut values: Vec<&Value> = Vec::new();
    if let Some(Expect::Value(Pattern::Exact(value))) = &step.expect {
        values.push(value);
    }
    for expr in passed_over.iter().chain([&*step.expr]) {
        expr.visit(&mut |part| {
            if let Expr::Value(value) = part {
                values.push(value);
            }
        });
    }
    while let Some(value) = values.pop() {
        language.cannot_hold(value).map_or(Ok(()), Err)?;
        values.extend(value.children());
    }
    for expr in passed_over {
        lowering.step(expr, Fate::Drop).map_err(|error| error.to_string())?;
    }
    lowering.step(&step.expr, step.fate()).map(drop).map_err(|error| error.to_string())
}
