//! Reads a rule's cases: written out, in a folder of data, or as a pattern for generated ones.

use std::path::PathBuf;
use std::sync::Arc;

use super::case::{Case, Run};
use super::content::Content;
use super::dice::Dice;
use super::error::RoutedError;
use super::file::{CaseFile, FullCase, GenerateFile};
use super::folder::files_under;
use super::generate::Generator;
use super::inputs::{CaseReader, MAX_DATA_FILE_MB};
use super::reader::RuleReader;
use super::step::Step;
use super::step_reader::StepReader;
use super::yaml::route;
use crate::syntax::{Line, Node};

const MAX_GENERATED_STEPS: usize = 1_000_000;

pub(super) fn written(reader: &RuleReader, cases: &[(String, CaseFile)]) -> Result<Vec<Case>, RoutedError> {
    if cases.is_empty() {
        return Err(reader.mistake("cases", "this rule has no cases", "add a line such as `simple: f(1) -> 2`"));
    }
    let mut after_setup = StepReader::new(reader, None);
    let setup = shared(after_setup.setup()?);
    let read = |(name, written): &(String, CaseFile)| {
        let route = route!(reader.route; "cases", name);
        let (full, steps_route) = match written {
            CaseFile::Steps(steps) => (&FullCase { steps: Some(steps.clone()), ..FullCase::default() }, route.clone()),
            CaseFile::Full(full) => (&**full, route!(route; "steps").clone()),
        };
        let (run, checks_a_step) = match &full.steps {
            Some(scripts) => {
                let own = shared(after_setup.clone().steps(scripts, &steps_route)?);
                let checks_a_step = own.iter().any(|step| step.checks_anything());
                (Run::Steps([&setup[..], &own].concat()), checks_a_step)
            }
            None => (Run::Program { before: before(reader, full, route)? }, false),
        };
        let case = CaseReader { rule: reader, file: full, route }.read(name, run)?;
        if full.steps.is_some() && (case.steps().is_empty() || (!checks_a_step && case.outputs.is_empty())) {
            return Err(RoutedError::new(route, "this case checks nothing", "end a step with `-> EXPECTED`"));
        }
        Ok(case)
    };
    cases.iter().map(read).collect()
}

fn shared(steps: Vec<(Line, Step)>) -> Vec<Arc<Step>> {
    steps.into_iter().map(|(_, step)| Arc::new(step)).collect()
}

/// The steps that run in a program's process before the program does.
fn before(reader: &RuleReader, case: &FullCase, route: &[String]) -> Result<Vec<Arc<Step>>, RoutedError> {
    let (Some(scripts), route) = (&case.before, route!(route; "before")) else { return Ok(Vec::new()) };
    if !reader.problem.names.is_python_only {
        return Err(RoutedError::new(
            route,
            "`before` is for Python-only problems",
            "remove it, or the other languages",
        ));
    }
    let steps = shared(StepReader::before_loading(reader).steps(scripts, route)?);
    if steps.iter().any(|step| step.checks_anything()) {
        return Err(RoutedError::new(
            route,
            "`before` checks nothing, so it takes no `->`",
            "check the program's output",
        ));
    }
    Ok(steps)
}

/// Whether a step of a `generate` rule is compared with anything.
fn is_checked(line: &Line) -> bool {
    let is_statement =
        matches!(line.node, Node::Assign(..)) || matches!(&line.node, Node::Source(source) if !source.is_expression);
    line.expected.is_some() || (line.binds.is_none() && !is_statement)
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
    let is_conversation =
        reader.file.interactor.is_some() || reader.file.validator.as_ref().is_some_and(|its| its.interactive);
    let mut cases = Vec::new();
    for (path, size) in files {
        let Some((stem, extension @ ("in" | "ans"))) = path.rsplit_once('.') else { continue };
        let half = |extension| Content::of_file(folder.join(format!("{stem}.{extension}")));
        let (input, answer) = (half("in"), half("ans").ok());
        // An interactor needs no answer to judge by.
        let Some(input) = input.ok().filter(|_| answer.is_some() || is_conversation) else {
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
    if cases == 0 || repeat == 0 || !steps.iter().any(is_checked) {
        let help = "it needs a case, a repeat, and a step that gives a value";
        return Err(reader.mistake("generate", "this checks nothing", help));
    }
    if cases.saturating_mul(repeat.saturating_mul(steps.len()).saturating_add(setup.len())) > MAX_GENERATED_STEPS {
        let message = format!("this makes over {MAX_GENERATED_STEPS} steps");
        return Err(reader.mistake("generate", message, "lower `cases` or `repeat`"));
    }
    Ok(Generator { setup, steps, names: reader.problem.names.clone(), cases, repeat })
}
