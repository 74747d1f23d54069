//! Judges one submission, rule by rule.

use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use super::catches::Trials;
use super::conclusion::{concluded, rule_outcome};
use super::grading::{Context, RuleRun, needs_reference};
use super::loading::{self, Loading};
use super::options::Options;
use super::ungraded::{Ungraded, tried_twice};
use super::{rule, source, suite};
use crate::language::{Job, Session};
use crate::outcome::failure::FailedCell;
use crate::outcome::{CaseOutcome, Failure, FailureKind, Outcome, RuleOutcome, Verdict};
use crate::spec::{Catches, Problem, Rule, RuleKind, SourceCheck};
use crate::submission::Submission;

/// Results, as they come.
pub enum Event<'a> {
    /// The submission has loaded, or has failed to. There are no rules in this yet.
    Opened(&'a Outcome),
    Judged(&'a RuleOutcome),
}

/// The result of a rule that needs no session, whoever asked for it first.
type Reading = OnceLock<Result<Vec<CaseOutcome>, Ungraded>>;

struct Grading<'a> {
    context: &'a Context<'a>,
    submission: &'a Submission,
    job: Job<'a>,
    /// By rule.
    readings: Vec<Reading>,
    trials: Trials,
}

pub fn grade(context: &Context, submission: &Submission, events: &mut dyn FnMut(Event)) -> Outcome {
    let Context { problem, options, .. } = context;
    let job = Job { seed: options.submission_seed.unwrap_or(options.seed), ..problem.job() };
    let readings = problem.rules.iter().map(|_| OnceLock::new()).collect();
    let grading = Grading { context, submission, job, readings, trials: Trials::default() };
    thread::scope(|scope| {
        if options.has_spare_cores && !options.fail_fast {
            grading.work_ahead(scope);
        }
        grading.judge(events)
    })
}

/// The outcome of a job that could not be carried through.
pub fn ungraded(problem: &Problem, submission: &Submission, options: &Options, reason: Ungraded) -> Outcome {
    let verdict = |rule: &Rule| if rule.is_manual() { Verdict::Unmarked } else { Verdict::Ungraded };
    let rules = options.selected(problem).map(|(_, rule)| rule_outcome(rule, verdict(rule), Vec::new())).collect();
    Outcome { rules, ..opening(problem, submission, Some(reason.into())) }
}

impl Grading<'_> {
    /// Checks types, and asks the reference, on other threads. If none can be had, that is done when it is needed.
    fn work_ahead<'s>(&'s self, scope: &'s thread::Scope<'s, '_>) {
        let (mut type_checks, mut answered) = (Vec::new(), Vec::new());
        for (index, rule) in self.context.options.selected(self.context.problem) {
            match &rule.kind {
                _ if !self.is_run(rule) => {}
                RuleKind::Source(check @ SourceCheck::Types { .. }) => type_checks.push((index, check)),
                _ if needs_reference(rule) => answered.push(index),
                _ => {}
            }
        }
        if !type_checks.is_empty() {
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                for (index, check) in type_checks {
                    let _ = self.read_source(index, check);
                }
            });
        }
        if !answered.is_empty() {
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                for index in answered {
                    let _ = self.context.answers().and_then(|(key, reference)| key.all(&reference, index));
                }
            });
        }
    }

    fn judge(&self, events: &mut dyn FnMut(Event)) -> Outcome {
        let (started, Context { problem, options, runner, .. }) = (Instant::now(), self.context);
        let is_run = |rule: &Rule| self.is_run(rule);
        let (of_tests, of_solution): (Vec<_>, Vec<_>) =
            options.selected(problem).filter(|(_, rule)| is_run(rule)).partition(|(_, rule)| rule.catches().is_some());
        let mut loading = (!of_solution.is_empty()).then(|| self.load());
        let solution_failure = of_solution.iter().find_map(|(_, rule)| loading.as_mut()?.for_rule(rule).err().cloned());
        // How long the student's tests take on a secret solution is not told.
        let mut untold = Duration::ZERO;
        let tests_failure = match of_tests.first() {
            Some(&(index, _)) if solution_failure.is_none() => timed(&mut untold, || self.tests_load_failure(index)),
            _ => None,
        };
        let load_failure = solution_failure.or_else(|| tests_failure.clone());
        let mut failed_cells = loading.as_ref().map(Loading::failed_cells).unwrap_or_default();
        if let Some(&(index, _)) = of_tests.first() {
            failed_cells.extend(timed(&mut untold, || self.failed_cell_of_tests(index)));
        }
        let mut outcome = Outcome { failed_cells, ..opening(problem, self.submission, load_failure) };
        // What a cancelled job has found since is only that its processes were stopped.
        let mut tell = |event: Event| {
            if !runner.cancel.is_cancelled() {
                events(event);
            }
        };
        tell(Event::Opened(&outcome));
        let (is_starter, mut given_up) = (self.is_made_starter(), false);
        for (index, rule) in options.selected(problem) {
            let unjudged = |verdict| rule_outcome(rule, verdict, Vec::new());
            let judged = match (&rule.kind, loading.as_mut().map(|loading| loading.for_rule(rule))) {
                (RuleKind::Manual, _) => unjudged(Verdict::Unmarked),
                _ if matches!(rule.kind, RuleKind::Withheld) || !is_run(rule) => unjudged(Verdict::NotRun),
                (RuleKind::Catches(catches), _) => match &tests_failure {
                    Some(failure) => unjudged(failure.verdict()),
                    None if given_up => unjudged(Verdict::NotRun),
                    None => timed(&mut untold, || self.judge_tests(index, catches)),
                },
                (_, Some(Err(failure))) => unjudged(failure.verdict()),
                (_, Some(Ok(session))) if !given_up => self.judge_rule(session, index, is_starter),
                _ => unjudged(Verdict::NotRun),
            };
            given_up |= (options.fail_fast && judged.verdict.is_failure()) || runner.cancel.is_cancelled();
            tell(Event::Judged(&judged));
            outcome.rules.push(judged);
        }
        Outcome { time: started.elapsed().saturating_sub(untold), ..outcome }
    }

    fn is_run(&self, rule: &Rule) -> bool {
        let Options { visible_only, only_what_is_there, .. } = *self.context.options;
        let is_left_out = rule.is_manual() || (visible_only && rule.hidden);
        !is_left_out && (!only_what_is_there || self.has_part_for(rule))
    }

    fn has_part_for(&self, rule: &Rule) -> bool {
        if rule.catches().is_some() { !self.submission.tests.is_empty() } else { self.submission.has_solution() }
    }

    fn load(&self) -> Loading<'_> {
        let code = &self.submission.code;
        if !self.submission.has_solution() {
            let message = format!("There is no {}, only tests", code.language.file_name(&code.module));
            return Loading::Failed(FailureKind::Missing(message).into());
        }
        loading::load(self.context, code, self.job, &|index| self.run_suite(index))
    }

    /// Trouble of ours is left for the rule at `index` to meet again.
    fn tests_load_failure(&self, index: usize) -> Option<Failure> {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        self.trials.load_failure(run, run.rule.catches()?).ok()?
    }

    fn failed_cell_of_tests(&self, index: usize) -> Option<FailedCell> {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        self.trials.failed_cell(run, run.rule.catches()?).ok()?
    }

    fn judge_tests(&self, index: usize, catches: &Catches) -> RuleOutcome {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        let cases = self.trials.judge(run, catches);
        concluded(run.rule, cases.unwrap_or_else(|error| vec![CaseOutcome::unnamed(Some(error.into()))]))
    }

    fn judge_rule(&self, session: &mut Session, index: usize, is_starter: bool) -> RuleOutcome {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        let mut cases = Vec::new();
        let result = match &run.rule.kind {
            RuleKind::Source(check) => self.read_source(index, check).map(|found| cases = found),
            RuleKind::Suite(_) => self.run_suite(index).map(|found| cases = found),
            _ => rule::judge_cases(run, session, &mut cases),
        };
        if let Err(error) = result {
            cases.push(CaseOutcome::unnamed(Some(error.into())));
        }
        let has_earned = |case: &CaseOutcome| case.failure().is_none();
        let would_score = if run.rule.partial { cases.iter().any(has_earned) } else { cases.iter().all(has_earned) };
        if is_starter && would_score {
            cases.push(CaseOutcome::unnamed(Some(FailureKind::StillTheStarter.into())));
        }
        concluded(run.rule, cases)
    }

    fn read_source(&self, index: usize, check: &SourceCheck) -> Result<Vec<CaseOutcome>, Ungraded> {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        self.readings[index].get_or_init(|| tried_twice(|| source::judge(run, check))).clone()
    }

    fn run_suite(&self, index: usize) -> Result<Vec<CaseOutcome>, Ungraded> {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        let Some(suite) = run.rule.suite() else { return Ok(Vec::new()) };
        self.readings[index].get_or_init(|| tried_twice(|| suite::judge(run, suite))).clone()
    }

    /// Whether all that there is of it is the starter that we make from the interface.
    fn is_made_starter(&self) -> bool {
        let Submission { code, own, tests, .. } = self.submission;
        let is_same = |source: &str| code.language.is_same_source(source, &code.language.starter(self.job));
        let is_alone = own.iter().filter(|path| !tests.contains(path)).count() == 1;
        is_alone && code.text(&code.entry).is_some_and(|source| is_same(&source))
    }
}

/// Adds the time that `work` takes to `total`.
fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}

fn opening(problem: &Problem, submission: &Submission, load_failure: Option<Failure>) -> Outcome {
    Outcome {
        problem: problem.id.clone(),
        language: submission.code.language.name(),
        file: submission.file.clone(),
        entry: submission.code.entry.clone(),
        notes: submission.notes.clone(),
        failed_cells: Vec::new(),
        time: Duration::ZERO,
        load_failure,
        rules: Vec::new(),
    }
}
