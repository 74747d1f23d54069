//! Asks the reference solution for answers: once for each rule, however many submissions there are.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::pytest::Suite;
use super::{Ungraded, script};
use crate::call::Action;
use crate::language::{Cause, Code, Opened, Raised, Reply, Request, Session, Task};
use crate::sandbox::{Ending, Limits, Sandbox};
use crate::spec::{Case, Draw, Drawn, Expect, Generator, Problem, Rule, RuleKind, Script, Step};
use crate::submission::Submission;
use crate::text;
use crate::value::Pattern;

/// Students who make the same mistake shrink through the same cases, so short ones are remembered.
const MAX_REMEMBERED: usize = 5000;
const MAX_REMEMBERED_STEPS: usize = 16;

type Rounds = Vec<Vec<Draw>>;

pub struct Reference<'a> {
    sandbox: &'a Sandbox,
    problem: &'a Problem,
    seed: u64,
    solution: OnceLock<Result<Option<Submission>, Ungraded>>,
    /// By rule.
    prepared: Vec<Prepared>,
    remembered: Mutex<HashMap<(usize, Rounds), Drawn>>,
}

/// One thread fills this in, while others may already be using its first cases.
#[derive(Default)]
struct Prepared {
    claimed: AtomicBool,
    /// Each is `None` if the reference failed before answering it.
    cases: OnceLock<Vec<OnceLock<Option<Case>>>>,
    /// For each generated case, the draws that made it.
    finished: OnceLock<Result<Vec<Rounds>, Ungraded>>,
    tests: OnceLock<Result<Vec<String>, Ungraded>>,
}

pub fn is_needed_by(rule: &Rule) -> bool {
    matches!(rule.kind, RuleKind::Generate(_)) || rule.cases().iter().any(|case| asks(case.steps()))
}

fn asks(steps: &[Arc<Step>]) -> bool {
    steps.iter().any(|step| matches!(step.expect, Some(Expect::Reference)))
}

impl<'a> Reference<'a> {
    pub fn new(sandbox: &'a Sandbox, problem: &'a Problem, seed: u64) -> Reference<'a> {
        let prepared = problem.rules.iter().map(|_| Prepared::default()).collect();
        Reference { sandbox, problem, seed, solution: OnceLock::new(), prepared, remembered: Mutex::default() }
    }

    /// A rule's cases with their answers, as those come. They stop short if [`Reference::finish`] fails.
    pub fn cases(&self, index: usize) -> impl Iterator<Item = &Case> {
        let (rule, prepared) = (&self.problem.rules[index], &self.prepared[index]);
        let is_needed = is_needed_by(rule);
        if is_needed && !prepared.claimed.swap(true, Ordering::Relaxed) {
            let result = self.prepare(rule, prepared);
            prepared.cases.get_or_init(Vec::new).iter().for_each(|case| _ = case.set(None));
            let _ = prepared.finished.set(result);
        }
        let (written, answered) =
            if is_needed { (&[][..], &prepared.cases.wait()[..]) } else { (rule.cases(), &[][..]) };
        written.iter().chain(answered.iter().map_while(|case| case.wait().as_ref()))
    }

    /// Waits for all the answers, once they have been asked for. Gives the draws that made each generated case.
    pub fn finish(&self, index: usize) -> Result<&[Rounds], Ungraded> {
        let prepared = &self.prepared[index];
        if prepared.claimed.load(Ordering::Relaxed) {
            prepared.finished.wait().as_deref().map_err(Clone::clone)
        } else {
            Ok(&[])
        }
    }

    /// The tests that the reference passes, which must be all. `None` if there is no reference, or it is being `judged`.
    pub fn tests(&self, index: usize, suite: &Suite, judged: &Code) -> Result<Option<&[String]>, Ungraded> {
        let Some(solution) = self.solution()?.filter(|solution| solution.code.files != judged.files) else {
            return Ok(None);
        };
        let prepare = || {
            let results = suite.run(&solution.code, None)?;
            match results.failed.first() {
                Some((_, failure)) => Err(Ungraded::Reference(format!("it fails {}", failure.case))),
                None => Ok(results.passed),
            }
        };
        self.prepared[index].tests.get_or_init(prepare).as_deref().map(Some).map_err(Clone::clone)
    }

    /// The case that `rounds` make, with its answers. `session` is opened if it is needed.
    pub fn replay<'s>(
        &'s self,
        session: &mut Option<Box<Session<'s>>>,
        index: usize,
        generator: &Generator,
        rounds: Rounds,
    ) -> Result<Drawn, Ungraded> {
        let key = (index, rounds);
        let remembered = || self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(drawn) = remembered().get(&key) {
            return Ok(drawn.clone());
        }
        let mut drawn = generator
            .replay(&self.problem.interface, "a generated case", &key.1)
            .map_err(|error| Ungraded::Cases(error.message))?;
        self.answer(session, &self.problem.rules[index], &mut drawn.script)?;
        if drawn.script.steps.len() <= MAX_REMEMBERED_STEPS
            && key.1.iter().map(Vec::len).sum::<usize>() < 100
            && remembered().len() < MAX_REMEMBERED
        {
            remembered().insert(key, drawn.clone());
        }
        Ok(drawn)
    }

    fn prepare(&self, rule: &Rule, prepared: &Prepared) -> Result<Vec<Rounds>, Ungraded> {
        let (mut cases, mut draws) = (rule.cases().to_vec(), Vec::new());
        // A reference that raises on every step is far more likely broken than meant, and right answers would fail.
        let mut is_suspect = false;
        if let RuleKind::Generate(generator) = &rule.kind {
            let drawn = generator
                .draw_all(&self.problem.interface, &rule.name, self.seed)
                .map_err(|error| Ungraded::Cases(error.message))?;
            (cases, draws) = drawn.into_iter().map(|Drawn { script, rounds }| (Case::Script(script), rounds)).unzip();
            is_suspect = generator.has_no_expectations();
        }
        let mut session = None;
        for (slot, mut case) in
            prepared.cases.get_or_init(|| cases.iter().map(|_| OnceLock::new()).collect()).iter().zip(cases)
        {
            if let Case::Script(script) = &mut case {
                self.answer(&mut session, rule, script)?;
            }
            is_suspect &= !case.steps().iter().any(|step| matches!(step.expect, Some(Expect::Value(_))));
            let _ = slot.set(Some(case));
        }
        if is_suspect {
            return Err(Ungraded::Reference(
                "it raises an error on every step (if that is meant, end the step with `-> raises(TYPE)`)".to_owned(),
            ));
        }
        Ok(draws)
    }

    /// The first that this machine can run, so that nobody needs a toolchain for a language that they do not use.
    fn solution(&self) -> Result<Option<&Submission>, Ungraded> {
        let find = || {
            let all: Vec<Submission> = Submission::each_language(self.problem, "reference")
                .into_iter()
                .collect::<Result<_, _>>()
                .map_err(|error| Ungraded::Reference(error.to_string()))?;
            Ok(all.iter().find(|solution| solution.code.language.toolchain().is_ok()).or(all.first()).cloned())
        };
        self.solution.get_or_init(find).as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    fn open(&self) -> Result<Box<Session<'_>>, Ungraded> {
        let solution = self.solution()?.ok_or_else(|| Ungraded::Reference("there is none".to_owned()))?;
        match Session::open(self.sandbox, &solution.code, self.problem.job())? {
            Opened::Ready(session) => Ok(session),
            Opened::Rejected(_) => Err(Ungraded::Reference("it does not compile".to_owned())),
        }
    }

    /// Replaces each `-> reference` in `script` by what the reference gives or raises.
    fn answer<'s>(
        &'s self,
        session: &mut Option<Box<Session<'s>>>,
        rule: &Rule,
        script: &mut Script,
    ) -> Result<(), Ungraded> {
        if !asks(&script.steps) {
            return Ok(());
        }
        let session = match session {
            Some(session) => session,
            None => session.insert(self.open()?),
        };
        let code = session.code;
        let actions: Vec<Action> = script.steps.iter().map(|step| script::action(step)).collect();
        // Whether it is fast enough is for `check` to say.
        let limits = Limits { time: rule.limits.time * 2, ..rule.limits };
        let (mut steps, mut loaded, mut trouble) = (script.steps.iter_mut(), false, None);
        let run = session.run(
            &Request { stdin: script.stdin.as_bytes(), ..Request::new(Task::Steps(&actions), limits) },
            &mut |reply, _| {
                trouble = match reply {
                    Reply::Printed(_) => None,
                    Reply::Loaded => {
                        std::mem::replace(&mut loaded, true).then(|| "it wrote to the grader's channel".to_owned())
                    }
                    _ if !loaded => Some("it does not load".to_owned()),
                    reply => steps.next().and_then(|step| self.record(step, reply, code).err()),
                };
                if trouble.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        )?;
        match (trouble, run.ending) {
            (None, Ending::Answered { .. }) if steps.len() == 0 => Ok(()),
            (Some(trouble), _) => Err(Ungraded::Reference(trouble)),
            (None, ending) => Err(Ungraded::Reference(format!(
                "it failed: {}",
                super::fault::ended(session, ending, limits).1.message
            ))),
        }
    }

    fn record(&self, step: &mut Arc<Step>, reply: Reply, code: &Code) -> Result<(), String> {
        let call = || text::clip(&step.call(), 100);
        let expect = match (reply, &step.expect) {
            (Reply::Value(value), Some(Expect::Reference)) if value.is_data() => Expect::Value(Pattern::Exact(value)),
            (Reply::Value(_), Some(Expect::Reference)) => {
                return Err(format!("what it gives for {} cannot be compared", call()));
            }
            (Reply::Raised(raised), Some(Expect::Reference)) if raised.cause == Cause::Raised => {
                Expect::Raises { kind: self.public_type(&raised, code), message: None }
            }
            (Reply::Raised(_), Some(Expect::Raises { .. })) | (Reply::Value(_) | Reply::Done, _) => return Ok(()),
            (Reply::Raised(raised), _) => return Err(format!("it fails on {} with {}", call(), raised.kind)),
            _ => return Err("it wrote to the grader's channel".to_owned()),
        };
        Arc::make_mut(step).expect = Some(expect);
        Ok(())
    }

    /// Students cannot be expected to raise a class that only the reference knows of.
    fn public_type(&self, raised: &Raised, code: &Code) -> String {
        let source = code.text(&code.entry).unwrap_or_default();
        let is_private = |name: &str| {
            text::words(&source).zip(text::words(&source).skip(1)).any(|pair| pair == ("class", name))
                && self.problem.interface.item(name).is_none()
        };
        raised.types.iter().find(|name| !is_private(name)).cloned().unwrap_or_else(|| "Exception".to_owned())
    }
}
