//! Asks the reference solution for answers.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::ungraded::Ungraded;
use crate::call::Action;
use crate::language::{
    Cause, Code, Job, Opened, Raised, Reply, Request, Runner, Session, Subject, Task, TestEnd, TestId,
};
use crate::sandbox::{Ending, Limit, Limits};
use crate::spec::{self, Case, Draw, Drawn, Expect, Generator, Problem, Rule, RuleKind, Run, Step};
use crate::submission::Submission;
use crate::syntax::SyntaxError;
use crate::text;
use crate::value::Pattern;

const MEDDLED: &str = "it wrote to the grader's channel";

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
        let usable = all.iter().find(|solution| solution.code.language.toolchain(self.runner).is_ok());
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
        let mut session = None;
        for drawn in self.unanswered(rule).skip(known.len()) {
            let mut drawn = drawn.map_err(|error| Ungraded::Cases(error.message))?;
            self.answer(&mut session, rule, &mut drawn.case)?;
            gives_values |= has_value(&drawn.case);
            publish(drawn);
        }
        // A reference that raises on every step is far more likely broken than meant, and right answers would fail.
        if !gives_values && matches!(&rule.kind, RuleKind::Generate(generator) if generator.has_no_expectations()) {
            let reason = "it raises an error on every step (if that is meant, end the step with `-> raises(TYPE)`)";
            return Err(Ungraded::Reference(reason.to_owned()));
        }
        Ok(())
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
        self.answer(session, &self.problem.rules[index], &mut drawn.case)?;
        Ok(drawn)
    }

    /// The tests of the rule's suite that count. It must pass them all.
    pub fn passed_tests(&self, index: usize) -> Result<Vec<TestId>, Ungraded> {
        let (code, rule) = (self.existing_code()?, &self.problem.rules[index]);
        let (Some(runner), Some(suite)) = (code.language.test_runner(), rule.suite()) else { return Ok(Vec::new()) };
        let results = runner.run(Subject { runner: self.runner, code, job: self.job }, suite, None, rule.limits)?;
        match results.iter().find(|result| !matches!(result.end, TestEnd::Passed)) {
            Some(failed) if failed.id.name.is_empty() => Err(Ungraded::Reference(format!("it fails {}", suite.target))),
            Some(failed) => Err(Ungraded::Reference(format!("it fails {}", text::clip(&failed.id.name, 200)))),
            None => Ok(results.into_iter().map(|result| result.id).collect()),
        }
    }

    fn open(&self) -> Result<Box<Session<'a>>, Ungraded> {
        match Session::open(self.runner, self.existing_code()?, self.job)? {
            Opened::Ready(session) => Ok(session),
            Opened::Rejected(_) => Err(Ungraded::Reference("it does not compile".to_owned())),
        }
    }

    /// Replaces each `-> reference` in `case` by what the reference gives or raises.
    fn answer(&self, session: &mut Option<Box<Session<'a>>>, rule: &Rule, case: &mut Case) -> Result<(), Ungraded> {
        if !case.asks_reference() {
            return Ok(());
        }
        let session = match session {
            Some(session) => session,
            None => session.insert(self.open()?),
        };
        let answers = self.ask(session, rule, case)?;
        if let Run::Steps(steps) = &mut case.run {
            for (step, answer) in steps.iter_mut().zip(answers) {
                if answer.is_some() {
                    Arc::make_mut(step).expect = answer;
                }
            }
        }
        Ok(())
    }

    /// For each step, its answer if it asks for one.
    fn ask(&self, session: &mut Session, rule: &Rule, case: &Case) -> Result<Vec<Option<Expect>>, Ungraded> {
        let (code, steps) = (session.code, case.steps());
        let lowered = spec::lowered(steps, self.job.interface, code.language.conventions().calls)?;
        let actions: Vec<Action> = lowered.into_iter().map(Action::Step).collect();
        // Whether it is fast enough is for `check` to say.
        let limits = Limits { time: rule.limits.time * 2, ..rule.limits };
        let request = Request { stdin: &case.stdin.read()?, ..Request::new(Task::Steps(&actions), limits) };
        let (mut answers, mut loaded, mut trouble) = (Vec::new(), false, None);
        let run = session.run(&request, &mut |reply, _| {
            match (reply, steps.get(answers.len())) {
                (Reply::Loaded, _) if !loaded => loaded = true,
                _ if !loaded => trouble = Some("it does not load".to_owned()),
                (reply, Some(step)) => match self.answer_to(step, reply, code) {
                    Ok(answer) => answers.push(answer),
                    Err(reason) => trouble = Some(reason),
                },
                (_, None) => trouble = Some(MEDDLED.to_owned()),
            }
            if trouble.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let reason = match (trouble, run.ending) {
            (None, Ending::Answered { .. }) if answers.len() == steps.len() => return Ok(answers),
            (Some(trouble), _) => trouble,
            (None, Ending::Exceeded(Limit::Time)) => {
                format!("it was still running after {} ms", limits.time.as_millis())
            }
            (None, Ending::Exceeded(_)) => "it wrote too much".to_owned(),
            (None, Ending::Exited(status)) => format!("it exited, with status {status}"),
            (None, Ending::Signalled(_)) => "it crashed, or ran out of memory".to_owned(),
            (None, _) => MEDDLED.to_owned(),
        };
        Err(Ungraded::Reference(reason))
    }

    fn answer_to(&self, step: &Step, reply: Reply, code: &Code) -> Result<Option<Expect>, String> {
        let call = || text::clip(&step.call(), 100);
        let is_an_answer = |raised: &Raised| {
            raised.cause == Cause::Raised || (raised.cause == Cause::Accident && !raised.types.is_empty())
        };
        match (reply, &step.expect) {
            (Reply::Value(value), Some(Expect::Reference)) if value.is_data() => {
                Ok(Some(Expect::Value(Pattern::Exact(value))))
            }
            (Reply::Value(_), Some(Expect::Reference)) => {
                Err(format!("what it gives for {} cannot be compared", call()))
            }
            (Reply::Raised(raised), Some(Expect::Reference)) if is_an_answer(&raised) => {
                Ok(Some(Expect::Raises { kind: self.public_type(&raised, code), message: None }))
            }
            (Reply::Raised(_), Some(Expect::Raises { .. })) | (Reply::Value(_) | Reply::Done, _) => Ok(None),
            (Reply::Raised(raised), _) => Err(format!("it fails on {} with {}", call(), raised.kind)),
            _ => Err(MEDDLED.to_owned()),
        }
    }

    /// Students cannot be expected to raise a class that only the reference knows of.
    fn public_type(&self, raised: &Raised, code: &Code) -> String {
        let source = code.text(&code.entry).unwrap_or_default();
        let is_private = |name: &str| {
            text::words(&source).zip(text::words(&source).skip(1)).any(|pair| pair == ("class", name))
                && self.job.interface.item(name).is_none()
        };
        raised.types.iter().find(|name| !is_private(name)).cloned().unwrap_or_else(|| "Exception".to_owned())
    }
}
