//! Turns a submission's replies into verdicts. `grade PATH`, `check` and `class` all judge through [`Judge::grade`].

mod checks;
mod diff;
mod fault;
mod growth;
mod inspect;
mod listener;
mod loading;
mod program;
mod pytest;
mod reference;
mod script;
mod shrink;
mod step_failure;
mod trial;

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::language::{Job, LanguageError};
use crate::outcome::{Failure, Outcome, ProblemSummary, RuleOutcome, RuleSummary, Verdict};
use crate::sandbox::Sandbox;
use crate::spec::{Case, Problem, Rule, RuleKind};
use crate::submission::Submission;
use loading::Loading;
use reference::Reference;
use trial::Trial;

/// Why no verdict can be given: a fault of ours or of the problem's, never the submission's.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Ungraded {
    #[error(transparent)]
    Language(#[from] LanguageError),
    #[error(
        "this rule needs the problem's reference solution, and {0}\nhelp: the problem's author can see why with `grade check`"
    )]
    Reference(String),
    #[error("the problem's check `{0}` failed: {1}")]
    Check(String, String),
    #[error("the problem's cases could not be made: {0}")]
    Cases(String),
}

#[derive(Clone, Default)]
pub struct Options {
    /// The names of the rules to judge, or none for all.
    pub rules: Vec<String>,
    pub fail_fast: bool,
    pub verbose: bool,
    /// Skip the work that only makes a failure easier to understand.
    pub verdicts_only: bool,
    pub hash_seed: u32,
    /// For each of the problem's rules, a time limit to use if it is the tighter.
    pub time_limits: Vec<Duration>,
}

/// Results, as they come.
pub enum Progress<'a> {
    /// The submission has loaded, or has failed to. There are no rules in this yet.
    Opened(&'a Outcome),
    Judged(&'a RuleOutcome),
}

/// Judges any number of submissions to one problem, from any number of threads.
pub struct Judge<'a> {
    pub sandbox: &'a Sandbox,
    pub problem: &'a Problem,
    reference: Reference<'a>,
}

/// A verdict other than a pass, and what there is to say about it.
#[derive(Clone)]
struct Failed {
    verdict: Verdict,
    failures: Vec<Failure>,
}

/// The result of a rule that only reads the source.
type Inspection = OnceLock<Result<Option<Failed>, Ungraded>>;

impl Failed {
    fn new(verdict: Verdict, failure: Failure) -> Failed {
        Failed { verdict, failures: vec![failure] }
    }
}

impl<'a> Judge<'a> {
    pub fn new(sandbox: &'a Sandbox, problem: &'a Problem, seed: u64) -> Judge<'a> {
        Judge { sandbox, problem, reference: Reference::new(sandbox, problem, seed) }
    }

    /// Like [`Judge::grade`], for when there are cores to spare: what needs no run of the submission is done meanwhile.
    pub fn grade_alone(
        &self,
        submission: &Submission,
        options: &Options,
        progress: &mut dyn FnMut(Progress),
    ) -> Outcome {
        let inspections: Vec<Inspection> = self.problem.rules.iter().map(|_| OnceLock::new()).collect();
        let early = |wanted: fn(&Rule) -> bool| {
            self.selected(options).filter(move |(_, rule)| wanted(rule) && !options.fail_fast).map(|(index, _)| index)
        };
        let ask_reference = |index| drop(self.cases(index));
        let check_types = |index: usize| _ = self.inspect(submission, index, &inspections[index]);
        type Work<'w> = &'w (dyn Fn(usize) + Sync);
        let jobs: [(Vec<usize>, Work); 2] = [
            (early(|rule| matches!(rule.kind, RuleKind::Mypy { .. })).collect(), &check_types),
            (early(reference::is_needed_by).collect(), &ask_reference),
        ];
        std::thread::scope(|scope| {
            for (rules, job) in jobs.into_iter().filter(|(rules, _)| !rules.is_empty()) {
                // If no thread can be had, it is done when it is needed.
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || rules.into_iter().for_each(job));
            }
            self.grade_with(submission, options, &inspections, progress)
        })
    }

    fn inspect(&self, submission: &Submission, index: usize, done: &Inspection) -> Result<Option<Failed>, Ungraded> {
        done.get_or_init(|| inspect::judge(self, submission, &self.problem.rules[index].kind)).clone()
    }

    /// A rule's cases, with the reference's answers written in.
    pub fn cases(&self, index: usize) -> Result<Vec<&Case>, Ungraded> {
        let cases = self.reference.cases(index).collect();
        self.reference.finish(index).map(|_| cases)
    }

    pub fn grade(&self, submission: &Submission, options: &Options, progress: &mut dyn FnMut(Progress)) -> Outcome {
        self.grade_with(submission, options, &[], progress)
    }

    fn grade_with(
        &self,
        submission: &Submission,
        options: &Options,
        inspections: &[Inspection],
        progress: &mut dyn FnMut(Progress),
    ) -> Outcome {
        let started = Instant::now();
        let job = Job { hash_seed: options.hash_seed, ..self.problem.job() };
        let Loading { mut session, failed } = loading::load(self, submission, job, options);
        let stops = |rule: &Rule| failed.as_ref().filter(|failed| failed.stops(rule, self.problem));
        let mut outcome = Outcome {
            problem: self.problem.id.clone(),
            language: Some(submission.code.language.name().to_owned()),
            file: Some(submission.file.clone()),
            notes: submission.notes.clone(),
            fault: self.selected(options).find_map(|(_, rule)| stops(rule)).map(|failed| failed.failure.clone()),
            ..Outcome::default()
        };
        progress(Progress::Opened(&outcome));
        let mut given_up = false;
        for (index, rule) in self.selected(options) {
            let blank = RuleOutcome {
                name: rule.name.clone(),
                max_score: rule.points,
                hidden: rule.hidden,
                ..RuleOutcome::default()
            };
            let judged = match (stops(rule), &mut session) {
                _ if matches!(rule.kind, RuleKind::Withheld) => blank.judged(Verdict::NotRun),
                (Some(failed), _) => blank.judged(failed.verdict),
                (None, Some(session)) if !given_up => Trial::new(self, submission, options, job, index).run(
                    session,
                    inspections.get(index).unwrap_or(&OnceLock::new()),
                    blank,
                ),
                _ => blank.judged(Verdict::NotRun),
            };
            given_up |= options.fail_fast && judged.verdict.is_failure();
            progress(Progress::Judged(&judged));
            outcome.rules.push(judged);
        }
        Outcome { time_ms: started.elapsed().as_millis() as u64, ..outcome }.totalled()
    }

    fn selected(&self, options: &Options) -> impl Iterator<Item = (usize, &'a Rule)> {
        self.problem.rules.iter().enumerate().filter(|(_, rule)| is_selected(rule, options))
    }
}

/// A problem's rules and points, for results that no run of a submission fills in.
pub fn summary(problem: &Problem, options: &Options) -> ProblemSummary {
    let selected = problem.rules.iter().filter(|rule| is_selected(rule, options));
    let rules = selected
        .map(|rule| RuleSummary { name: rule.name.clone(), points: rule.points, hidden: rule.hidden })
        .collect();
    ProblemSummary { id: problem.id.clone(), title: problem.title().to_owned(), rules }
}

pub fn is_selected(rule: &Rule, options: &Options) -> bool {
    options.rules.is_empty() || options.rules.iter().any(|name| name.trim().to_lowercase() == rule.name.to_lowercase())
}
