//! Asks the reference solution for answers.

use std::sync::Arc;

use super::answers::{self, CaseAnswers};
use super::asking::Asking;
use super::conversation::Interactor;
use super::ungraded::Ungraded;
use crate::language::{Code, Extent, Job, Opened, Runner, Session, Shelf, Subject, TestEnd, TestId};
use crate::spec::{Case, Draw, Drawn, Expect, Generator, Problem, Rule, RuleKind};
use crate::submission::Submission;
use crate::syntax::SyntaxError;
use crate::text;

pub struct Reference<'a> {
    pub runner: Runner<'a>,
    problem: &'a Problem,
    /// One for each language.
    solutions: &'a Result<Vec<Submission>, Ungraded>,
    job: Job<'a>,
}

impl<'a> Reference<'a> {
    pub fn new(
        runner: Runner<'a>,
        problem: &'a Problem,
        solutions: &'a Result<Vec<Submission>, Ungraded>,
        seed: u64,
    ) -> Self {
        Reference { runner, problem, solutions, job: Job { seed, ..problem.job() } }
    }

    /// The first that this machine can run, so that nobody needs a toolchain for a language that they do not use.
    pub fn code(&self) -> Result<Option<&'a Code>, Ungraded> {
        let all = self.solutions.as_ref().map_err(Clone::clone)?;
        let usable = all.iter().find(|solution| solution.code.language.can_run(self.runner));
        Ok(usable.or(all.first()).map(|solution| &solution.code))
    }

    fn existing_code(&self) -> Result<&'a Code, Ungraded> {
        self.code()?.ok_or_else(|| Ungraded::Reference("there is none".to_owned()))
    }

    /// Passes each case of the rule at `index` that is not yet `known` to `publish`, with its answers.
    pub fn answer_rule(
        &self,
        index: usize,
        known: &[Arc<Drawn>],
        publish: &mut dyn FnMut(Drawn),
    ) -> Result<(), Ungraded> {
        let rule = &self.problem.rules[index];
        let has_value = |case: &Case| case.steps().iter().any(|step| matches!(step.expect, Some(Expect::Value(_))));
        let mut gives_values = known.iter().any(|drawn| has_value(&drawn.case));
        let shelf = self.shelf(rule).filter(|_| known.is_empty());
        let mut answers: Vec<CaseAnswers> = shelf.as_ref().and_then(answers::recall).unwrap_or_default();
        let mut session = None;
        for (at, drawn) in self.unanswered(rule).skip(known.len()).enumerate() {
            let mut drawn = drawn.map_err(|error| Ungraded::Cases(error.message))?;
            if at == answers.len() {
                answers.push(self.ask(&mut session, rule, &drawn.case)?);
            }
            answers[at].write_into(&mut drawn.case);
            gives_values |= has_value(&drawn.case);
            publish(drawn);
        }
        // A reference that raises on every step is far more likely broken than meant, and right answers would fail.
        if !gives_values && matches!(&rule.kind, RuleKind::Generate(generator) if generator.has_no_expectations()) {
            let reason = "it raises an error on every step (if that is meant, end the step with `-> raises(TYPE)`)";
            return Err(Ungraded::Reference(reason.to_owned()));
        }
        if let Some(shelf) = shelf.filter(|_| session.is_some() && answers.iter().all(CaseAnswers::can_be_stored)) {
            answers::store(&shelf, &answers);
        }
        Ok(())
    }

    fn shelf(&self, rule: &Rule) -> Option<Shelf<'a>> {
        answers::shelf(self.runner, self.problem, rule, self.code().ok()??, self.job.seed)
    }

    fn unanswered(&self, rule: &'a Rule) -> Box<dyn Iterator<Item = Result<Drawn, SyntaxError>> + 'a> {
        match &rule.kind {
            RuleKind::Generate(generator) => {
                Box::new(generator.draw_all(self.job.interface, &rule.name, self.job.seed))
            }
            _ => Box::new(rule.cases().iter().map(|case| Ok(Drawn { case: case.clone(), rounds: Vec::new() }))),
        }
    }

    pub fn replay(
        &self,
        session: &mut Option<Box<Session<'a>>>,
        index: usize,
        generator: &Generator,
        rounds: &[Vec<Draw>],
    ) -> Result<Drawn, Ungraded> {
        let mut drawn = generator.replay(self.job.interface, rounds).map_err(|error| Ungraded::Cases(error.message))?;
        self.ask(session, &self.problem.rules[index], &drawn.case)?.write_into(&mut drawn.case);
        Ok(drawn)
    }

    /// The tests of the rule's suite that count. It must pass them all.
    pub fn passed_tests(&self, index: usize) -> Result<Vec<TestId>, Ungraded> {
        let (code, rule) = (self.existing_code()?, &self.problem.rules[index]);
        let (Some(runner), Some(suite)) = (code.language.test_runner(), rule.suite()) else { return Ok(Vec::new()) };
        let shelf = self.shelf(rule);
        if let Some(tests) = shelf.as_ref().and_then(answers::recall) {
            return Ok(tests);
        }
        let subject = Subject { runner: self.runner, code, job: self.job };
        let results = runner.run(subject, suite, None, rule.limits, Extent::UntilStopped)?;
        match results.iter().find(|result| !matches!(result.end, TestEnd::Passed)) {
            Some(failed) if failed.id.name.is_empty() => Err(Ungraded::Reference(format!("it fails {}", suite.target))),
            Some(failed) => Err(Ungraded::Reference(format!("it fails {}", text::clip(&failed.id.name, 200)))),
            None => {
                let tests = results.into_iter().map(|result| result.id).collect();
                if let Some(shelf) = shelf {
                    answers::store(&shelf, &tests);
                }
                Ok(tests)
            }
        }
    }

    fn open(&self) -> Result<Box<Session<'a>>, Ungraded> {
        match Session::open(self.runner, self.existing_code()?, self.job)? {
            Opened::Ready(session) => Ok(session),
            Opened::Rejected(_) => Err(Ungraded::Reference("it does not compile".to_owned())),
        }
    }

    /// `session` is opened if it is needed.
    fn ask(&self, session: &mut Option<Box<Session<'a>>>, rule: &Rule, case: &Case) -> Result<CaseAnswers, Ungraded> {
        if !case.asks_reference() {
            return Ok(CaseAnswers::default());
        }
        let session = match session {
            Some(session) => session,
            None => session.insert(self.open()?),
        };
        let interactor = Interactor::of(rule, self.problem, self.runner, self.job.seed);
        Asking { problem: self.problem, rule, session, interactor }.ask(case)
    }
}
