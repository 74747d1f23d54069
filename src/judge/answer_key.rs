//! The reference's answers: worked out once for a problem and a seed, however many submissions there are.
//!
//! Whichever job first wants a rule's answers works them out, and others use its first cases meanwhile. If it fails,
//! or is cancelled, the next job to ask goes on from where it stopped.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::answers::quarter_hour;
use super::reference::Reference;
use super::ungraded::Ungraded;
use crate::language::{LanguageError, Session, TestId};
use crate::memo::{Backoff, Memo};
use crate::spec::{Drawn, Generator, Problem, Rounds};
use crate::submission::Submission;

const MAX_KEYS: usize = 128;
/// Students who make the same mistake shrink through the same cases, so short ones are remembered.
const MAX_REMEMBERED: usize = 5000;
const MAX_REMEMBERED_STEPS: usize = 16;
const MAX_REMEMBERED_DRAWS: usize = 100;
/// How often a job that waits for another looks whether it has been cancelled.
const GLANCE: Duration = Duration::from_millis(10);

/// The keys that were used most lately, the latest first.
#[derive(Default)]
pub struct AnswerKeys(Mutex<VecDeque<Arc<AnswerKey>>>);

pub struct AnswerKey {
    digest: String,
    seed: u64,
    quarter_hour: u64,
    pub solutions: Result<Vec<Submission>, Ungraded>,
    /// By rule.
    rules: Vec<RuleKey>,
    remembered: Mutex<HashMap<(usize, Rounds), Arc<Drawn>>>,
}

#[derive(Default)]
struct RuleKey {
    answers: Mutex<Answers>,
    progress: Condvar,
    tests: Memo<Arc<[TestId]>, Ungraded>,
}

#[derive(Default)]
struct Answers {
    cases: Vec<Arc<Drawn>>,
    state: State,
    backoff: Backoff<Ungraded>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unclaimed,
    UnderWay,
    Complete,
}

/// Lets other jobs take the work over, however this one ends.
struct Claim<'a>(&'a RuleKey);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let mut answers = locked(&self.0.answers);
        if answers.state == State::UnderWay {
            answers.state = State::Unclaimed;
        }
        self.0.progress.notify_all();
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl AnswerKeys {
    pub(super) fn of(&self, problem: &Problem, seed: u64) -> Result<Arc<AnswerKey>, Ungraded> {
        let digest = problem.digest()?;
        let mut keys = locked(&self.0);
        let now = quarter_hour();
        keys.retain(|key| key.quarter_hour == now);
        let known = keys.iter().position(|key| key.digest == digest && key.seed == seed).and_then(|at| keys.remove(at));
        let key = known.unwrap_or_else(|| Arc::new(AnswerKey::new(problem, digest, seed)));
        keys.push_front(key.clone());
        keys.truncate(MAX_KEYS);
        Ok(key)
    }
}

impl AnswerKey {
    fn new(problem: &Problem, digest: &str, seed: u64) -> AnswerKey {
        let solutions = Submission::each_language(problem, &problem.reference).into_iter().collect::<Result<_, _>>();
        AnswerKey {
            digest: digest.to_owned(),
            seed,
            quarter_hour: quarter_hour(),
            solutions: solutions.map_err(|error| Ungraded::Reference(error.to_string())),
            rules: problem.rules.iter().map(|_| RuleKey::default()).collect(),
            remembered: Mutex::default(),
        }
    }

    /// The case at `position` of the rule at `index`, as soon as it is answered. `None` past the last.
    pub fn case(&self, reference: &Reference, index: usize, position: usize) -> Result<Option<Arc<Drawn>>, Ungraded> {
        let rule = &self.rules[index];
        let mut answers = locked(&rule.answers);
        loop {
            if let Some(case) = answers.cases.get(position) {
                return Ok(Some(case.clone()));
            }
            reference.runner.cancel.check().map_err(LanguageError::from)?;
            match answers.state {
                State::Complete => return Ok(None),
                State::UnderWay => {
                    answers = rule.progress.wait_timeout(answers, GLANCE).unwrap_or_else(PoisonError::into_inner).0;
                }
                State::Unclaimed => {
                    answers.backoff.check()?;
                    answers.state = State::UnderWay;
                    let known = answers.cases.clone();
                    drop(answers);
                    rule.work_out(reference, index, &known)?;
                    answers = locked(&rule.answers);
                }
            }
        }
    }

    /// Waits for all of a rule's cases.
    pub fn all(&self, reference: &Reference, index: usize) -> Result<Vec<Arc<Drawn>>, Ungraded> {
        self.case(reference, index, usize::MAX)?;
        Ok(locked(&self.rules[index].answers).cases.clone())
    }

    /// The tests of the rule's suite that count.
    pub fn tests(&self, reference: &Reference, index: usize) -> Result<Arc<[TestId]>, Ungraded> {
        let memo = &self.rules[index].tests;
        let tests = memo.get(|_| true, || reference.passed_tests(index).map(Arc::from));
        if reference.runner.cancel.is_cancelled() {
            memo.forget_failures();
        }
        tests
    }

    /// The case that `rounds` make, with its answers. `session` is opened if it is needed.
    pub fn replay<'s>(
        &self,
        reference: &Reference<'s>,
        session: &mut Option<Box<Session<'s>>>,
        (index, generator): (usize, &Generator),
        rounds: Rounds,
    ) -> Result<Arc<Drawn>, Ungraded> {
        let key = (index, rounds);
        if let Some(drawn) = locked(&self.remembered).get(&key) {
            return Ok(drawn.clone());
        }
        let drawn = Arc::new(reference.replay(session, index, generator, &key.1)?);
        let is_short =
            drawn.case.steps().len() <= MAX_REMEMBERED_STEPS && key.1.iter().flatten().count() < MAX_REMEMBERED_DRAWS;
        let mut remembered = locked(&self.remembered);
        if is_short && remembered.len() < MAX_REMEMBERED {
            remembered.insert(key, drawn.clone());
        }
        Ok(drawn)
    }
}

impl RuleKey {
    fn work_out(&self, reference: &Reference, index: usize, known: &[Arc<Drawn>]) -> Result<(), Ungraded> {
        let (_claim, started) = (Claim(self), Instant::now());
        let result = reference.answer_rule(index, known, &mut |drawn| {
            locked(&self.answers).cases.push(Arc::new(drawn));
            self.progress.notify_all();
        });
        let mut answers = locked(&self.answers);
        match &result {
            Ok(()) => answers.state = State::Complete,
            Err(_) if reference.runner.cancel.is_cancelled() => {}
            Err(error) => answers.backoff.note_failure(error, started.elapsed()),
        }
        result
    }
}
