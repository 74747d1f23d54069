//! Reads the steps of one case in turn, and sees that each of the problem's languages can run them.

use super::dice::Dice;
use super::error::RoutedError;
use super::expand::{Expander, StepError};
use super::file::Texts;
use super::imports;
use super::reader::RuleReader;
use super::step::{Expect, Step};
use super::yaml::route;
use crate::call::{Calls, Expr, Fate, Lowering};
use crate::language::Language;
use crate::syntax::{Line, SyntaxError, as_python, parse_python_steps, parse_steps};
use crate::value::{Form, Pattern, Standard, Value};

#[derive(Clone)]
pub(super) struct StepReader<'a> {
    rule: &'a RuleReader<'a>,
    expander: Expander<'a>,
    /// For each language that cannot run just anything.
    lowerings: Vec<(&'static dyn Language, Lowering<'a>)>,
}

impl<'a> StepReader<'a> {
    pub fn new(rule: &'a RuleReader<'a>, dice: Option<Dice>) -> StepReader<'a> {
        let interface = &rule.problem.interface;
        let mut lowerings = Vec::new();
        for language in rule.problem.languages.iter().filter(|language| language.conventions().calls != Calls::ByName) {
            lowerings.push((*language, Lowering::new(interface, language.conventions().calls)));
        }
        StepReader { rule, expander: Expander::new(interface, &rule.problem.names, rule.room, dice), lowerings }
    }

    /// For steps that run before the submission is loaded, and so can use none of its names.
    pub fn before_loading(rule: &'a RuleReader<'a>) -> StepReader<'a> {
        let mut reader = StepReader::new(rule, None);
        reader.expander.is_before_loading = true;
        reader
    }

    pub fn setup(&mut self) -> Result<Vec<(Line, Step)>, RoutedError> {
        match (&self.rule.file.setup, &self.rule.problem.file.setup) {
            (Some(own), _) => self.steps(own, route!(self.rule.route; "setup")),
            (None, Some(shared)) => self.steps(shared, route!("setup")),
            (None, None) => Ok(Vec::new()),
        }
    }

    pub fn steps(&mut self, scripts: &Texts, route: &[String]) -> Result<Vec<(Line, Step)>, RoutedError> {
        let mut steps = Vec::new();
        for (at, script) in scripts.0.iter().enumerate() {
            let located = |error| RoutedError::in_script(route!(route; at), script, error);
            let parse = if self.rule.problem.names.is_python_only { parse_python_steps } else { parse_steps };
            for line in parse(script).map_err(located)? {
                imports::refuse_unknown(self.rule.problem, &line).map_err(located)?;
                steps.push(self.step(line).map_err(located)?);
            }
        }
        Ok(steps)
    }

    fn step(&mut self, mut line: Line) -> Result<(Line, Step), SyntaxError> {
        let mut expanded = self.expander.step(&line);
        let names = &self.rule.problem.names;
        let needs_python = match &expanded {
            Ok(step) => !names.is_settled && passes_a_standard_value(step),
            Err(error) => error.needs_python,
        };
        if names.is_python_only && needs_python {
            line = as_python(line)?;
            expanded = self.expander.step(&line);
        }
        let step = expanded.and_then(|step| self.check(&step).map(|()| step)).map_err(|error| error.in_line(&line))?;
        Ok((line, step))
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

/// As `f(date(2000, 1, 2))` does. Where nothing says whose `date` is, only a running step can prefer the submission's.
fn passes_a_standard_value(step: &Step) -> bool {
    let is_standard = |argument: &Expr| {
        let mut found = false;
        argument.visit(&mut |part| found |= matches!(part, Expr::Global(name) if Standard::named(name).is_some()));
        found
    };
    match &*step.expr {
        Expr::Call(callee, plain, keywords) if !is_standard(callee) => {
            plain.iter().chain(keywords.iter().map(|(_, argument)| argument)).any(is_standard)
        }
        _ => false,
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
        if matches!(value, Value::Standard(..))
            || matches!(value, Value::Object(object) if matches!(object.form, Form::Member(_)))
        {
            return Err(format!("it has no {}", value.type_name()));
        }
        values.extend(value.children());
    }
    for expr in passed_over {
        lowering.step(expr, Fate::Drop).map_err(|error| error.to_string())?;
    }
    lowering.step(&step.expr, step.fate()).map(drop).map_err(|error| error.to_string())
}
