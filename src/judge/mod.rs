//! Turns a submission's replies into verdicts. `grade PATH`, `check` and `class` all judge through [`Judge::grade`].

mod checks;
mod diff;
mod fault;
mod growth;
mod inspect;
mod program;
mod pytest;
mod reference;
mod script;
mod shrink;

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::language::{Cause, Job, LanguageError, Opened, Reply, Request, Session, Task};
use crate::outcome::{Failure, Outcome, ProblemSummary, RuleOutcome, RuleSummary, Verdict};
use crate::sandbox::{Ending, Limits, Sandbox};
use crate::spec::{Case, Problem, Rule, RuleKind};
use crate::submission::Submission;
use reference::Reference;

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

/// One rule being judged for one submission.
struct Trial<'t, 'a> {
    judge: &'t Judge<'a>,
    submission: &'t Submission,
    options: &'t Options,
    job: Job<'t>,
    /// The rule's position in the problem.
    index: usize,
    rule: &'t Rule,
    limits: Limits,
    slowest: Duration,
    passed: Vec<String>,
}

/// What loading the submission once, before any rule, came to.
struct Loading<'s> {
    session: Option<Box<Session<'s>>>,
    /// With whether it holds even for rules that give the submission input while it loads.
    failed: Option<(Verdict, Failure, bool)>,
}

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
        let mut loading = self.load(submission, job, options).unwrap_or_else(|error| Loading {
            session: None,
            failed: Some((Verdict::Ungraded, Failure::saying(error.to_string()), true)),
        });
        let stops = |rule: &Rule| loading.failed.as_ref().filter(|(_, _, for_all)| *for_all || !gives_input(rule));
        let mut outcome = Outcome {
            problem: self.problem.id.clone(),
            language: Some(submission.code.language.name().to_owned()),
            file: Some(submission.file.clone()),
            notes: submission.notes.clone(),
            fault: self.selected(options).find_map(|(_, rule)| stops(rule)).map(|(_, failure, _)| failure.clone()),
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
            let judged = match (stops(rule), &mut loading.session) {
                _ if matches!(rule.kind, RuleKind::Withheld) => blank.judged(Verdict::NotRun),
                (Some((verdict, ..)), _) => blank.judged(*verdict),
                (None, Some(session)) if !given_up => {
                    let limits = Limits {
                        time: options
                            .time_limits
                            .get(index)
                            .map_or(rule.limits.time, |time| rule.limits.time.min(*time)),
                        ..rule.limits
                    };
                    Trial {
                        judge: self,
                        submission,
                        options,
                        job,
                        index,
                        rule,
                        limits,
                        slowest: Duration::ZERO,
                        passed: Vec::new(),
                    }
                    .run(session, inspections.get(index).unwrap_or(&OnceLock::new()), blank)
                }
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

    /// Loads the submission with no case in sight, so that a failure is paid for once and can be shown to anyone.
    fn load<'s>(
        &'s self,
        submission: &'s Submission,
        job: Job<'s>,
        options: &Options,
    ) -> Result<Loading<'s>, LanguageError> {
        let mut session = match Session::open(self.sandbox, &submission.code, job)? {
            Opened::Ready(session) => session,
            Opened::Rejected(detail) => {
                let failure = Failure {
                    detail: crate::text::excerpt(&detail, 60),
                    ..Failure::saying(format!("{} does not compile.", submission.code.entry))
                };
                return Ok(Loading { session: None, failed: Some((Verdict::NotLoaded, failure, true)) });
            }
        };
        // The most that any rule allows, since a failure here stands for them all.
        let widest = |a: Limits, b: Limits| Limits {
            time: a.time.max(b.time),
            memory_mb: a.memory_mb.max(b.memory_mb),
            output_kb: a.output_kb.max(b.output_kb),
        };
        let mut limits =
            self.problem.rules.iter().map(|rule| rule.limits).reduce(widest).unwrap_or(self.problem.limits);
        limits.time = options.time_limits.iter().max().map_or(limits.time, |time| limits.time.min(*time));
        let task =
            if self.selected(options).all(|(_, rule)| gives_input(rule)) { Task::Compile } else { Task::Steps(&[]) };
        let (mut loaded, mut raised) = (false, None);
        let run = session.run(&Request { task, stdin: &[], limits, secret: false }, &mut |reply, _| {
            match reply {
                Reply::Loaded => loaded = true,
                Reply::Raised(error) => raised = Some(error),
                _ => {}
            }
            ControlFlow::Continue(())
        })?;
        let failed = (!loaded || !matches!(run.ending, Ending::Answered { .. })).then(|| {
            let (verdict, failure) = fault::while_loading(&session, raised.as_deref(), run.ending, limits);
            (
                verdict,
                failure,
                matches!(task, Task::Compile) || raised.is_some_and(|error| error.cause == Cause::Unloadable),
            )
        });
        Ok(Loading { session: Some(session), failed })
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

/// Whether each of a rule's cases has input for the submission, which it may then read as it loads.
fn gives_input(rule: &Rule) -> bool {
    let has_input = |case: &Case| !matches!(case, Case::Script(script) if script.stdin.is_empty());
    matches!(rule.kind, RuleKind::Withheld) || (!rule.cases().is_empty() && rule.cases().iter().all(has_input))
}

impl Trial<'_, '_> {
    fn run(mut self, session: &mut Session, inspection: &Inspection, blank: RuleOutcome) -> RuleOutcome {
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

    fn note_pass(&mut self, case: &str) {
        if self.options.verbose {
            self.passed.push(case.to_owned());
        }
    }

    fn request<'r>(&self, task: Task<'r>, stdin: &'r [u8]) -> Request<'r> {
        Request { task, stdin, limits: self.limits, secret: self.rule.hidden }
    }
}
