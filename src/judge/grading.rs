//! What every part of the judge is given: one job, and within it one submission and one rule.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::answer_key::{AnswerKey, AnswerKeys};
use super::hangs::{Hang, Hangs};
use super::lanes::Cores;
use super::options::Options;
use super::reference::Reference;
use super::ungraded::Ungraded;
use crate::language::{Job, Runner, Subject};
use crate::outcome::Failure;
use crate::sandbox::{Cancel, Limits};
use crate::spec::{Case, Problem, Rule, RuleKind};
use crate::submission::Submission;

/// One job on one problem.
pub struct Context<'a> {
    pub runner: Runner<'a>,
    pub problem: &'a Problem,
    pub options: &'a Options,
    keys: &'a AnswerKeys,
    /// Looked up only if a rule needs it, as that takes the problem's digest.
    key: OnceLock<Arc<AnswerKey>>,
    pub(super) cores: Cores,
    pub(super) hangs: Hangs,
}

impl<'a> Context<'a> {
    pub fn new(runner: Runner<'a>, keys: &'a AnswerKeys, problem: &'a Problem, options: &'a Options) -> Context<'a> {
        let (cores, hangs) = (Cores::new(options.spare_cores), Hangs::default());
        Context { runner, problem, options, keys, key: OnceLock::new(), cores, hangs }
    }

    /// The same job, begun afresh, for `cancel` to stop.
    pub(super) fn stopped_by(&self, cancel: &'a Cancel) -> Context<'a> {
        Context::new(Runner { cancel, ..self.runner }, self.keys, self.problem, self.options)
    }

    pub(super) fn answers(&self) -> Result<(&AnswerKey, Reference<'_>), Ungraded> {
        let key = match self.key.get() {
            Some(key) => key,
            None => {
                let found = self.keys.of(self.problem, self.options.seed)?;
                self.key.get_or_init(|| found)
            }
        };
        Ok((key, Reference::new(self.runner, self.problem, &key.solutions, self.options.seed)))
    }

    /// The cases of the rule at `index`, with the reference's answers written in.
    pub fn answered_cases(&self, index: usize) -> Result<Cow<'a, [Case]>, Ungraded> {
        if !needs_reference(&self.problem.rules[index]) {
            return Ok(self.problem.rules[index].cases().into());
        }
        let (key, reference) = self.answers()?;
        Ok(key.all(&reference, index)?.iter().map(|drawn| drawn.case.clone()).collect())
    }
}

pub fn needs_reference(rule: &Rule) -> bool {
    matches!(rule.kind, RuleKind::Generate(_)) || rule.cases().iter().any(Case::asks_reference)
}

/// One rule being judged for one submission.
#[derive(Clone, Copy)]
pub struct RuleRun<'a> {
    pub context: &'a Context<'a>,
    pub submission: &'a Submission,
    pub job: Job<'a>,
    /// The rule's position in the problem.
    pub index: usize,
    pub rule: &'a Rule,
    pub limits: Limits,
}

impl<'a> RuleRun<'a> {
    pub fn new(context: &'a Context, submission: &'a Submission, job: Job<'a>, index: usize) -> RuleRun<'a> {
        let rule = &context.problem.rules[index];
        let time = context.options.time_limits.get(index).map_or(rule.limits.time, |time| rule.limits.time.min(*time));
        RuleRun { context, submission, job, index, rule, limits: Limits { time, ..rule.limits } }
    }

    /// For the `failure` of a case that has hung blindly.
    pub fn note_hang(&self, case: &Case, failure: &Failure) {
        let (is_program, is_secret) = (case.is_program(), self.rule.hidden);
        self.context.hangs.note(Hang { is_program, limits: self.limits, is_secret, failure: failure.clone() });
    }

    pub fn subject(&self) -> Subject<'a> {
        Subject { runner: self.context.runner, code: &self.submission.code, job: self.job }
    }
}
