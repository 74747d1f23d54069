//! Rules that grade the student's own tests, by trying them on right and wrong solutions. Each mistake is a case.
//!
//! The tests can read those solutions, so nothing that they say or print there is passed on, nor how long they take.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::grading::RuleRun;
use super::ungraded::{Ungraded, tried_twice};
use super::{places, stop};
use crate::language::{CellError, Code, LanguageError, OwnSuite, Stop, Subject, Suite, TestRunner, Trial, TrialEnd};
use crate::outcome::failure::{FailedCell, Phase, TestsFault};
use crate::outcome::{CaseOutcome, CaseResult, Failure, FailureKind};
use crate::sandbox::{Limits, SourceFile};
use crate::spec::{Catches, Implementation, Problem};
use crate::submission::{File, Submission};
use crate::text;

/// What one submission's tests have made of each solution, by its path, so that no rule repeats another's runs.
#[derive(Default)]
pub struct Trials(Mutex<Vec<Tried>>);

struct Tried {
    name: String,
    limits: Limits,
    trial: Trial,
    time: Duration,
}

impl Trials {
    pub fn judge(&self, run: RuleRun, catches: &Catches) -> Result<Vec<CaseOutcome>, Ungraded> {
        let mut cases = Vec::new();
        let fault = self.fault_on_right_code(run, catches)?;
        for mistake in &catches.mistakes {
            let result = if fault.is_some() {
                CaseResult::NotRun
            } else if is_caught(&self.on(run, mistake)?) {
                CaseResult::Passed
            } else {
                CaseResult::Failed(Box::new(FailureKind::OwnTests(TestsFault::Missed).into()))
            };
            cases.push(CaseOutcome { name: mistake.name().to_owned(), time: Duration::ZERO, result });
        }
        if fault.is_some() {
            cases.push(CaseOutcome::unnamed(fault));
        }
        Ok(cases)
    }

    /// That of all the runs so far.
    pub fn time(&self) -> Duration {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().map(|tried| tried.time).sum()
    }

    fn fault_on_right_code(&self, run: RuleRun, catches: &Catches) -> Result<Option<Failure>, Ungraded> {
        if let Some(failure) = self.load_failure(run, catches)? {
            return Ok(Some(failure));
        }
        for solution in &catches.right {
            let Trial { end, failed_cells } = self.on(run, solution)?;
            let fault = match end {
                TrialEnd::Passed => continue,
                TrialEnd::Failed(test) => TestsFault::FailsRightCode { test, time: run.limits.time },
                TrialEnd::NotLoaded(_) => TestsFault::NotLoaded,
                TrialEnd::NoTests if !failed_cells.is_empty() => TestsFault::NotLoaded,
                TrialEnd::NoTests => return no_tests(run).map(Some),
            };
            return Ok(Some(FailureKind::OwnTests(fault).into()));
        }
        let (problem, module) = (run.context.problem, run.context.problem.module.clone());
        let names_it = |file: &SourceFile| text::words(&text::decode(&file.bytes)).any(|word| word == module);
        if suite_of(problem, run.submission).files.iter().chain(&problem.provided).any(names_it) {
            return Ok(None);
        }
        Ok(Some(FailureKind::OwnTests(TestsFault::IgnoreSolution { module }).into()))
    }

    /// Why the tests do not load, if they go wrong in the same way with a stand-in. That can be shown to anyone.
    pub fn load_failure(&self, run: RuleRun, catches: &Catches) -> Result<Option<Failure>, Ungraded> {
        let TrialEnd::NotLoaded(secret) = self.on(run, &catches.right[0])?.end else { return Ok(None) };
        let TrialEnd::NotLoaded(open) = self.on_stand_in(run)?.end else { return Ok(None) };
        let kind = |stop: &Stop| stop.raised.as_ref().map(|raised| raised.kind.clone());
        if kind(&open) != kind(&secret) {
            return Ok(None);
        }
        let failure = stop::failure(&open, &suite_as_run(run), run.job.interface);
        Ok(Some(Failure { phase: Phase::LoadingTests, ..failure }))
    }

    /// The first cell of their notebooks to fail likewise. A list of them could spell out a solution.
    pub fn failed_cell(&self, run: RuleRun, catches: &Catches) -> Result<Option<FailedCell>, Ungraded> {
        let secret = self.on(run, &catches.right[0])?.failed_cells;
        if secret.is_empty() {
            return Ok(None);
        }
        let open = self.on_stand_in(run)?.failed_cells;
        let are_alike = |a: &CellError, b: &CellError| {
            a.kind == b.kind && a.place.file == b.place.file && a.place.line == b.place.line
        };
        let first = open.iter().find(|cell| secret.iter().any(|other| are_alike(cell, other)));
        Ok(first.and_then(|cell| places::failed_cell(&suite_as_run(run), cell)))
    }

    fn on_stand_in(&self, run: RuleRun) -> Result<Trial, Ungraded> {
        let mut stand_in = runner(run)?.stand_in(&run.submission.code, run.job.interface);
        stand_in.files.extend(run.context.problem.provided.iter().filter(|file| file.path != stand_in.entry).cloned());
        self.remembered(run, "a stand-in", || Ok(stand_in))
    }

    fn on(&self, run: RuleRun, solution: &Implementation) -> Result<Trial, Ungraded> {
        self.remembered(run, &solution.path, || disguised(run.context.problem, solution))
    }

    fn remembered(
        &self,
        run: RuleRun,
        name: &str,
        code: impl FnOnce() -> Result<Code, Ungraded>,
    ) -> Result<Trial, Ungraded> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tried) = known.iter().find(|tried| tried.name == name && tried.limits == run.limits) {
            return Ok(tried.trial.clone());
        }
        let started = Instant::now();
        let (code, suite) = (code()?, suite_of(run.context.problem, run.submission));
        let subject = Subject { code: &code, ..run.subject() };
        let trial = tried_twice(|| Ok(runner(run)?.try_own(subject, &suite, run.limits)?))?;
        known.push(Tried { name: name.to_owned(), limits: run.limits, trial: trial.clone(), time: started.elapsed() });
        Ok(trial)
    }
}

fn no_tests(run: RuleRun) -> Result<Failure, Ungraded> {
    let file = run.context.problem.test_starter().map(|file| file.path).unwrap_or_default();
    let help = runner(run)?.advice_on_no_tests(&suite_as_run(run)).unwrap_or_default();
    Ok(Failure { help, ..FailureKind::OwnTests(TestsFault::NoTests { file }).into() })
}

/// For tests that pass on right code.
fn is_caught(trial: &Trial) -> bool {
    match trial.end {
        TrialEnd::Passed => false,
        TrialEnd::Failed(_) | TrialEnd::NotLoaded(_) => true,
        // The mistake has stopped the cells that define them.
        TrialEnd::NoTests => !trial.failed_cells.is_empty(),
    }
}

/// The student's tests, at the paths by which a run names them.
fn suite_as_run(run: RuleRun) -> Code {
    let in_place = |file: SourceFile| SourceFile { path: format!("{}{}", Suite::FOLDER, file.path), ..file };
    let files = suite_of(run.context.problem, run.submission).files.into_iter().map(in_place).collect();
    Code { files, ..run.submission.code.clone() }
}

fn runner(run: RuleRun) -> Result<&'static dyn TestRunner, LanguageError> {
    let language = run.submission.code.language;
    language
        .test_runner()
        .ok_or_else(|| LanguageError::Broken(format!("there is no test runner for {}", language.name())))
}

/// The student's files without their solution, all in one folder and those below it.
fn suite_of(problem: &Problem, submission: &Submission) -> OwnSuite {
    let code = &submission.code;
    let solution_name = code.language.file_name(&code.module);
    let is_solution = |path: &str| {
        path.rsplit('/').next() == Some(&solution_name) || (path == code.entry && submission.has_solution())
    };
    let mut suite = OwnSuite { files: Vec::new(), tests: Vec::new() };
    let mut taken = HashSet::new();
    for file in &code.files {
        let path = file.path.trim_start_matches("../");
        let is_provided = problem.provided.iter().any(|provided| provided.path == path);
        if is_provided || is_solution(&file.path) || !taken.insert(path) {
            continue;
        }
        if submission.tests.contains(&file.path) {
            suite.tests.push(path.to_owned());
        }
        suite.files.push(SourceFile { path: path.to_owned(), bytes: file.bytes.clone() });
    }
    suite
}

/// Under the problem's own name for it, and without the sources that it does not use, as every other is.
fn disguised(problem: &Problem, solution: &Implementation) -> Result<Code, Ungraded> {
    let files: Vec<File> = solution.files.iter().map(|file| File::in_memory(&file.path, &file.bytes)).collect();
    let laid = Submission::new(problem, &files, None)
        .map_err(|error| Ungraded::Cases(format!("{}: {error}", solution.path)))?;
    let in_use = laid.files_in_use();
    let mut code = laid.code.clone();
    code.files.retain(|file| in_use.contains(&file.path.as_str()) || !laid.own.contains(&file.path));
    code.entry = match code.language.notebook_format_of(&code.entry) {
        Some(format) => format!("{}.{}", problem.module, format.extension()),
        None => code.language.file_name(&problem.module),
    };
    for file in code.files.iter_mut().filter(|file| file.path == laid.code.entry) {
        file.path.clone_from(&code.entry);
    }
    if code.files.iter().all(|file| !file.path.starts_with("../")) {
        code.folder.clear();
    }
    Ok(code)
}
