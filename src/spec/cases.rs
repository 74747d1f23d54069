//! Reads a rule's steps: its written cases, or the pattern for its generated ones.

use std::collections::HashMap;
use std::sync::Arc;

use super::error::Mistake;
use super::expand::Expander;
use super::file::{CaseFile, FullCase, GenerateFile, Texts};
use super::generate::Dice;
use super::load::route;
use super::rule::RuleReader;
use super::{Case, Content, Expect, Generator, ProgramCase, RuleKind, Script, Step};
use crate::call::Expr;
use crate::language;
use crate::syntax::{Line, SyntaxError, parse_steps};
use crate::value::Pattern;

const MAX_GENERATED_STEPS: usize = 1_000_000;

impl<'a> RuleReader<'a> {
    fn expander(&self, dice: Option<Dice>) -> Expander<'a> {
        Expander { interface: &self.problem.interface, room: self.room, names: HashMap::new(), dice }
    }

    fn setup(&self, expander: &mut Expander) -> Result<Vec<(Line, Step)>, Mistake> {
        match (&self.file.setup, &self.problem.file.setup) {
            (Some(own), _) => self.steps(own, route!(self.route; "setup"), expander),
            (None, Some(shared)) => self.steps(shared, route!("setup"), expander),
            (None, None) => Ok(Vec::new()),
        }
    }

    fn steps(&self, scripts: &Texts, route: &[String], expander: &mut Expander) -> Result<Vec<(Line, Step)>, Mistake> {
        let mut steps = Vec::new();
        for (at, script) in scripts.0.iter().enumerate() {
            let mut read = || {
                for line in parse_steps(script)? {
                    let step = expander.step(&line)?;
                    let passed_over =
                        expander.dice.as_mut().and_then(|dice| dice.passed_over.as_mut()).map(std::mem::take);
                    self.check_step(&step, passed_over.unwrap_or_default())
                        .map_err(|(message, help)| SyntaxError::new(line.offset, message, help))?;
                    steps.push((line, step));
                }
                Ok(())
            };
            read().map_err(|error| Mistake::in_script(route!(route; at), script, error))?;
        }
        Ok(steps)
    }

    fn check_step(&self, step: &Step, mut others: Vec<Expr>) -> Result<(), (String, String)> {
        match &step.expect {
            Some(Expect::Satisfies { check, .. }) => self.has_check(check)?,
            Some(Expect::Value(Pattern::Exact(value))) if self.problem.languages != [language::default()] => {
                others.push(Expr::Value(value.clone()))
            }
            _ => {}
        }
        for language in &self.problem.languages {
            if let Some(reason) = others
                .iter()
                .chain([&*step.expr])
                .find_map(|expr| language.cannot_express(expr, &self.problem.interface))
            {
                return Err((
                    format!("this step cannot be run in {}: {reason}", language.name()),
                    "change the step, or take that language out of `languages`".to_owned(),
                ));
            }
        }
        Ok(())
    }

    pub fn cases(&self, cases: &[(String, CaseFile)]) -> Result<RuleKind, Mistake> {
        if cases.is_empty() {
            return Err(self.mistake("cases", "this rule has no cases", "add a line such as `simple: f(1) -> 2`"));
        }
        let mut after_setup = self.expander(None);
        let setup: Vec<Arc<Step>> = self.setup(&mut after_setup)?.into_iter().map(|(_, step)| Arc::new(step)).collect();
        let read = |(name, case): &(String, CaseFile)| {
            let route = route!(self.route; "cases", name);
            let (stdin, scripts, scripts_route) = match case {
                CaseFile::Steps(scripts) => (None, scripts, route.clone()),
                CaseFile::Full(FullCase { stdin, steps: Some(scripts), stdout: None }) => {
                    (stdin.as_ref(), scripts, route!(route; "steps").clone())
                }
                CaseFile::Full(FullCase { stdin, steps: None, stdout: Some(stdout) }) => {
                    return Ok(Case::Program(ProgramCase {
                        name: name.clone(),
                        input: Content::Inline(typed(stdin.as_ref())),
                        answer: Content::Inline(stdout.clone()),
                    }));
                }
                CaseFile::Full(_) => {
                    return Err(Mistake::new(
                        route,
                        "a case has either `steps` or `stdout`",
                        "use `stdout` for a whole program",
                    ));
                }
            };
            if let Some(language) = self
                .problem
                .languages
                .iter()
                .find(|each| self.file.twice && stdin.is_some() && !each.conventions().rewinds_input)
            {
                return Err(Mistake::new(
                    route,
                    format!("in {}, a case cannot read its `stdin` twice", language.name()),
                    "move it to a rule without `twice`",
                ));
            }
            let own = self.steps(scripts, &scripts_route, &mut after_setup.clone())?;
            if own.iter().all(|(_, step)| step.expect.is_none()) {
                return Err(Mistake::new(route, "this case checks nothing", "end a step with `-> EXPECTED`"));
            }
            let steps = setup.iter().cloned().chain(own.into_iter().map(|(_, step)| Arc::new(step))).collect();
            Ok(Case::Script(Script { name: name.clone(), stdin: typed(stdin), steps }))
        };
        cases.iter().map(read).collect::<Result<_, _>>().map(RuleKind::Cases)
    }

    pub fn generator(&self, file: &GenerateFile) -> Result<RuleKind, Mistake> {
        let mut dice = Dice::new(None);
        dice.passed_over = Some(Vec::new());
        let mut expander = self.expander(Some(dice));
        let lines = |steps: Vec<(Line, Step)>| steps.into_iter().map(|(line, _)| line).collect::<Vec<_>>();
        let setup = lines(self.setup(&mut expander)?);
        let steps = lines(self.steps(&file.steps, route!(self.route; "generate", "steps"), &mut expander)?);
        let (cases, repeat) = (file.cases.unwrap_or(50), file.repeat.unwrap_or(1));
        if cases == 0 || repeat == 0 || steps.iter().all(|line| line.binds.is_some()) {
            return Err(self.mistake(
                "generate",
                "this checks nothing",
                "it needs a case, a repeat, and a step that binds no name",
            ));
        }
        if cases.saturating_mul(repeat.saturating_mul(steps.len()).saturating_add(setup.len())) > MAX_GENERATED_STEPS {
            return Err(self.mistake(
                "generate",
                format!("this makes over {MAX_GENERATED_STEPS} steps"),
                "lower `cases` or `repeat`",
            ));
        }
        Ok(RuleKind::Generate(Generator { setup, steps, cases, repeat }))
    }
}

/// Input as a person would type it, with Enter after the last line.
fn typed(stdin: Option<&String>) -> String {
    stdin.map_or_else(String::new, |text| {
        if text.is_empty() || text.ends_with('\n') { text.clone() } else { format!("{text}\n") }
    })
}
