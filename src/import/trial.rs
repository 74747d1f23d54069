//! Tries the jury's solutions on the draft: to set its time limit, and to keep only those that do as they should.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use super::draft::Draft;
use super::error::ImportError;
use super::metadata::Timing;
use super::remarks::Remarks;
use super::solutions::Solution;
use crate::engine::Engine;
use crate::judge::{self, Options};
use crate::outcome::{Outcome, RuleOutcome, Verdict};
use crate::report::{self, Detail};
use crate::sandbox::Cancel;
use crate::spec::Problem;
use crate::submission::Submission;
use crate::{check, parallel, text};

/// What an accepted solution has for a case while the limit is not yet known.
const MEASURING_TIME: Duration = Duration::from_secs(30);
/// The limit where there is nothing to measure.
const FALLBACK_TIME: Duration = Duration::from_secs(5);
const MAX_TIME: Duration = Duration::from_secs(3600);
/// A slow solution is kept only if it fails with this much more time too. Otherwise it would fail by chance.
const SAFETY_MARGIN: f64 = 1.5;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub engine: &'a Engine,
    pub seed: u64,
    pub jobs: Option<NonZero<usize>>,
}

enum Finding {
    /// With the time of its slowest case.
    Sound(Duration),
    /// This machine lacks its language.
    Untried,
    Unfit(String),
    /// An accepted solution that ran, and whose answers were not taken.
    Misjudged(String),
}

impl Trial<'_> {
    /// Leaves the draft with its time limit, its references, and only the solutions that `grade check` would pass.
    pub fn hold(
        self,
        draft: &mut Draft,
        solutions: &[Solution],
        timing: &Timing,
        remarks: &mut Remarks,
    ) -> Result<(), ImportError> {
        let (accepted, wrong): (Vec<&Solution>, Vec<&Solution>) = solutions.iter().partition(|each| each.is_accepted);
        let problem = load_with(draft, timing.given.unwrap_or(MEASURING_TIME))?;
        judge::build_validators(&self.engine.context(&problem, &Options::default(), &Cancel::default()))?;
        let findings = self.try_all(draft, &problem, &accepted);
        let slowest = findings.iter().filter_map(Finding::time).max();
        if slowest.is_none() && findings.iter().any(|finding| matches!(finding, Finding::Misjudged(_))) {
            let reasons = accepted.iter().zip(&findings).filter_map(|(solution, finding)| {
                finding.objection().map(|reason| format!("{}: {reason}", solution.origin))
            });
            return Err(ImportError::NothingPasses(reasons.collect::<Vec<_>>().join("\n")));
        }
        let kept = sift(draft, &accepted, &findings, remarks)?;
        choose_references(draft, kept, remarks)?;

        let limit = time_limit(timing, slowest, remarks);
        let problem = load_with(draft, limit.mul_f64(SAFETY_MARGIN).min(MAX_TIME))?;
        let findings = self.try_all(draft, &problem, &wrong);
        sift(draft, &wrong, &findings, remarks)?;
        load_with(draft, limit).map(drop)
    }

    fn try_all(self, draft: &Draft, problem: &Arc<Problem>, solutions: &[&Solution]) -> Vec<Finding> {
        parallel::map(solutions, self.jobs, |solution| {
            if solution.language.toolchain(self.engine.runner(&Cancel::default())).is_err() {
                return Finding::Untried;
            }
            let submission = match Submission::at(problem, &draft.path(&solution.place)) {
                Ok(submission) => submission,
                Err(error) => return Finding::Unfit(first_line(&error.to_string())),
            };
            let options = Options { seed: self.seed, fail_fast: solution.is_accepted, ..Options::default() };
            let (outcome, errors) =
                check::try_solution(self.engine, problem, submission, solution.is_accepted, &options);
            finding(&outcome, &errors)
        })
    }
}

impl Finding {
    fn time(&self) -> Option<Duration> {
        if let Finding::Sound(time) = self { Some(*time) } else { None }
    }

    fn objection(&self) -> Option<&str> {
        if let Finding::Unfit(reason) | Finding::Misjudged(reason) = self { Some(reason) } else { None }
    }
}

fn finding(outcome: &Outcome, errors: &[String]) -> Finding {
    let Some(error) = errors.first() else {
        return Finding::Sound(outcome.rules.iter().filter_map(RuleOutcome::slowest).max().unwrap_or_default());
    };
    let record = report::record(outcome, Detail::ForCheck);
    let telling = record.rules.iter().find(|rule| rule.verdict == Verdict::Ungraded);
    let Some(rule) = telling.or(record.rules.iter().find(|rule| rule.verdict.is_failure())) else {
        return Finding::Unfit(format!("it {error}"));
    };
    let why = first_line(&record.failures_of(rule).first().map(|failure| failure.headline()).unwrap_or_default());
    match rule.verdict {
        _ if error.contains("repeatable") => Finding::Unfit("its verdict depends on chance".to_owned()),
        Verdict::NotLoaded => Finding::Unfit(format!("it does not load here: {why}")),
        Verdict::WrongAnswer | Verdict::Ungraded => Finding::Misjudged(format!("`{}`: {why}", rule.name)),
        verdict => Finding::Unfit(format!("{} on `{}`: {why}", verdict.words(), rule.name)),
    }
}

fn first_line(words: &str) -> String {
    text::clip(words.lines().next().unwrap_or_default(), 200)
}

fn load_with(draft: &mut Draft, time: Duration) -> Result<Arc<Problem>, ImportError> {
    draft.file.limits.get_or_insert_default().time_ms = Some((time.as_secs_f64() * 1000.0).round() as u64);
    draft.load()
}

/// Removes the unfit. Gives the rest, the quickest first.
fn sift<'s>(
    draft: &Draft,
    solutions: &[&'s Solution],
    findings: &[Finding],
    remarks: &mut Remarks,
) -> Result<Vec<&'s Solution>, ImportError> {
    let mut kept = Vec::new();
    for (solution, finding) in solutions.iter().zip(findings) {
        if let Some(reason) = finding.objection() {
            remarks.leave_out(&solution.origin, reason);
            solution.remove(draft)?;
            continue;
        }
        if let Finding::Untried = finding {
            let language = solution.language.name();
            remarks.note(format!("This machine has no {language}, so the solutions in it were copied untried."));
        }
        kept.push((finding.time().unwrap_or(Duration::MAX), *solution));
    }
    kept.sort_by_key(|(time, _)| *time);
    Ok(kept.into_iter().map(|(_, solution)| solution).collect())
}

/// References share a folder, so one of several files is taken only as the sole one.
fn choose_references(draft: &Draft, kept: Vec<&Solution>, remarks: &mut Remarks) -> Result<(), ImportError> {
    let mut chosen: Vec<&Solution> = Vec::new();
    for solution in kept.iter().filter(|solution| solution.is_one_file()) {
        if chosen.iter().all(|other| other.language != solution.language) {
            chosen.push(solution);
        }
    }
    if chosen.is_empty() {
        chosen.extend(kept.first());
    }
    if chosen.is_empty() {
        remarks.note("No accepted solution runs here. `grade check` fails until there is one in reference/.");
    }
    Ok(chosen.iter().try_for_each(|solution| solution.make_reference(draft))?)
}

fn time_limit(timing: &Timing, slowest: Option<Duration>, remarks: &mut Remarks) -> Duration {
    let Timing { given, multiplier, resolution } = *timing;
    match (given, slowest) {
        (Some(given), _) => given,
        (None, Some(slowest)) => {
            let steps = (slowest.as_secs_f64() * multiplier / resolution).ceil().max(1.0);
            let (ms, seconds) = (slowest.as_millis(), (steps * resolution).clamp(0.001, MAX_TIME.as_secs_f64()));
            remarks.note(format!(
                "The time limit is the slowest accepted run here, {ms} ms, times {multiplier}, rounded up."
            ));
            Duration::from_secs_f64(seconds)
        }
        (None, None) => {
            remarks.note("The package gives no time limit, and none could be measured. Set `time_ms` yourself.");
            FALLBACK_TIME
        }
    }
}
