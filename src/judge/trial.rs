//! One rule being judged for one submission.

use std::time::Duration;

use super::{Failed, Inspection, Judge, Options, Ungraded, program, pytest, script, shrink};
use crate::language::{Job, Request, Session, Task};
use crate::outcome::{Failure, RuleOutcome, Verdict};
use crate::sandbox::Limits;
use crate::spec::{Case, Rule, RuleKind};
use crate::submission::Submission;

pub(super) struct Trial<'t, 'a> {
    pub judge: &'t Judge<'a>,
    pub submission: &'t Submission,
    pub options: &'t Options,
    pub job: Job<'t>,
    /// The rule's position in the problem.
    pub index: usize,
    pub rule: &'t Rule,
    pub limits: Limits,
    pub slowest: Duration,
    passed: Vec<String>,
}

impl<'t, 'a> Trial<'t, 'a> {
    pub fn new(
        judge: &'t Judge<'a>,
        submission: &'t Submission,
        options: &'t Options,
        job: Job<'t>,
        index: usize,
    ) -> Self {
        let rule = &judge.problem.rules[index];
        let time = options.time_limits.get(index).map_or(rule.limits.time, |time| rule.limits.time.min(*time));
        let limits = Limits { time, ..rule.limits };
        Trial { judge, submission, options, job, index, rule, limits, slowest: Duration::ZERO, passed: Vec::new() }
    }

    pub fn run(mut self, session: &mut Session, inspection: &Inspection, blank: RuleOutcome) -> RuleOutcome {
        let failed = match &self.rule.kind {
            RuleKind::Cases(_) | RuleKind::Generate(_) => self.cases(session),
            RuleKind::Pytest { target, files } => pytest::judge(&mut self, target, files),
            _ => self.judge.inspect(self.submission, self.index, inspection),
        };
        let failed =
            failed.unwrap_or_else(|error| Some(Failed::new(Verdict::Ungraded, Failure::saying(error.to_string()))));
        let Failed { verdict, failures } = failed.unwrap_or(Failed { verdict: Verdict::Passed, failures: Vec::new() });
        let hint = self.rule.hint.clone().filter(|_| verdict.is_failure());
        RuleOutcome {
            failures,
            hint,
            time_ms: Some(self.slowest.as_millis() as u64),
            passed_cases: self.passed,
            ..blank
        }
        .judged(verdict)
    }

    /// Stops at the first case that fails.
    fn cases(&mut self, session: &mut Session) -> Result<Option<Failed>, Ungraded> {
        let reference = &self.judge.reference;
        for (position, case) in reference.cases(self.index).enumerate() {
            let failed = match case {
                Case::Program(case) => program::judge(self, session, case)?,
                Case::Script(script) => script::judge(self, session, script)?
                    .map(|found| match &self.rule.kind {
                        RuleKind::Generate(generator) if !self.options.verdicts_only => {
                            shrink::shrink(self, session, generator, position, found)
                        }
                        _ => found,
                    })
                    .map(|found| Failed::new(found.verdict, found.failure)),
            };
            if failed.is_some() {
                // Whether the reference fails must not depend on how far a submission gets.
                return reference.finish(self.index).map(|_| failed);
            }
            if !matches!(self.rule.kind, RuleKind::Generate(_)) {
                self.note_pass(case.name());
            }
        }
        if let generated @ 1.. = reference.finish(self.index)?.len() {
            self.note_pass(&crate::text::count(generated, "generated case"));
        }
        Ok(None)
    }

    pub fn note_pass(&mut self, case: &str) {
        if self.options.verbose {
            self.passed.push(case.to_owned());
        }
    }

    pub fn request<'r>(&self, task: Task<'r>, stdin: &'r [u8]) -> Request<'r> {
        Request {
            task,
            stdin,
            limits: self.limits,
            secret: self.rule.hidden,
            ignore_prompts: self.rule.output.ignore_prompts,
        }
    }
}
