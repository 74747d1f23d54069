//! Runs the tests that count, with some among them that must fail.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use super::driver::{Answer, Collected, Driver, End, PYTESTS_TIME, Step};
use super::{bytecode, files};
use crate::language::error::LanguageError;
use crate::language::exchange::Stop;
use crate::language::tools::{Extent, Subject, Suite, TestEnd, TestId, TestResult};
use crate::sandbox::Limits;

const COLLECTING: &str = "collecting the tests";
const SKIPPED_FOR_YOU: &str = "This was skipped because of something in your code, and a skipped test does not pass.";

pub enum SuiteRun {
    /// At least one test counted. With those that were skipped or expected to fail, and so did not.
    Ran(Vec<TestResult>, Vec<Excused>),
    /// Loading the suite came to this end, which is a failure or a crash.
    NotCollected(TestEnd),
    /// With the first that was skipped, if any was.
    NoneCounted(Option<TestResult>),
    Tampered,
}

pub struct Excused {
    id: TestId,
    /// The line of the test from which it was skipped, if it had begun.
    line: Option<usize>,
}

impl SuiteRun {
    /// As the submission's own doing.
    pub fn into_results(self) -> Vec<TestResult> {
        match self {
            SuiteRun::Ran(results, _) => results,
            SuiteRun::NotCollected(end) => vec![untimed(TestId::named(COLLECTING), end)],
            SuiteRun::NoneCounted(Some(skipped)) => vec![skipped],
            SuiteRun::NoneCounted(None) => vec![untimed(TestId::named(""), TestEnd::Empty)],
            SuiteRun::Tampered => vec![untimed(TestId::named(""), TestEnd::Tampered)],
        }
    }
}

fn untimed(id: TestId, end: TestEnd) -> TestResult {
    TestResult { id, time: Duration::ZERO, end }
}

pub fn run(
    subject: Subject,
    suite: &Suite,
    required: Option<&[TestId]>,
    limits: Limits,
    extent: Extent,
) -> Result<SuiteRun, LanguageError> {
    let code = bytecode::added_to(files::laid_over(subject.code, suite), subject)?;
    let generous = Limits { time: limits.time + PYTESTS_TIME, ..limits };
    let start = || -> Result<(Driver, Answer), LanguageError> {
        let mut driver = Driver::new(subject, &code)?;
        let collecting = driver.ask(Step::Collect { targets: &[&suite.target] }, generous)?;
        Ok((driver, collecting))
    };
    let (mut driver, Answer { collected, end, is_tampered, .. }) = start()?;
    match end {
        _ if is_tampered => return Ok(SuiteRun::Tampered),
        End::Failed(_) | End::Crashed(_) => return Ok(SuiteRun::NotCollected(counted(end))),
        End::Skipped(_) if collected.is_empty() => {
            return Ok(SuiteRun::NoneCounted(Some(untimed(TestId::named(COLLECTING), counted(end)))));
        }
        _ => {}
    }
    let (mut pending, absent) = match required {
        Some(required) => find(required, &collected),
        None => ((0..collected.len()).filter(|&index| !collected[index].is_expected_to_fail).collect(), Vec::new()),
    };

    let mut excused: Vec<Excused> = collected
        .iter()
        .filter(|test| test.is_expected_to_fail)
        .map(|test| Excused { id: test.id.clone(), line: None })
        .collect();
    // By their positions among those collected.
    let (mut results, mut first_skipped) = (BTreeMap::new(), None);
    loop {
        let mut stopped_at = None;
        for step in steps(&pending, subject.job.seed) {
            let (Step::Test { index, .. } | Step::Twin { index, .. }) = step else { continue };
            let is_twin = matches!(step, Step::Twin { .. });
            let answer = driver.ask(step, if is_twin { generous } else { limits })?;
            let has_failed = matches!(answer.end, End::Failed(_) | End::Crashed(_));
            if answer.is_tampered || (is_twin && !has_failed) {
                return Ok(SuiteRun::Tampered);
            }
            let line = line_reached(&answer.end);
            let is_excused = required.is_none() && (answer.is_excused || matches!(answer.end, End::Skipped(_)));
            let result = TestResult { id: collected[index].id.clone(), time: answer.time, end: counted(answer.end) };
            if !answer.can_go_on {
                results.insert(index, result);
                stopped_at = Some(index);
                break;
            } else if is_excused {
                results.remove(&index);
                excused.push(Excused { id: result.id.clone(), line });
                first_skipped.get_or_insert(result);
            } else if !is_twin {
                results.insert(index, result);
            }
        }
        let Some(stopped_at) = stopped_at.filter(|_| extent == Extent::EveryTest) else { break };
        // That process never reached the last twin, which vouches for the tests that passed. So they go round again.
        let at = pending.iter().position(|index| *index == stopped_at).unwrap_or_default();
        let has_passed = |index: &usize| results.get(index).is_some_and(|result| matches!(result.end, TestEnd::Passed));
        pending = pending[at + 1..].iter().copied().chain(pending[..at].iter().copied().filter(has_passed)).collect();
        if pending.is_empty() {
            break;
        }
        drop(driver);
        let again;
        (driver, again) = start()?;
        if again.is_tampered || !again.can_go_on || again.collected.len() != collected.len() {
            results.extend(pending.iter().map(|&index| (index, untimed(collected[index].id.clone(), TestEnd::Absent))));
            break;
        }
    }
    let mut results: Vec<TestResult> = results.into_values().collect();
    results.extend(absent.into_iter().map(|id| untimed(id.clone(), TestEnd::Absent)));
    if results.is_empty() {
        return Ok(SuiteRun::NoneCounted(first_skipped.filter(|result| !matches!(result.end, TestEnd::Passed))));
    }
    Ok(SuiteRun::Ran(results, excused))
}

/// Those of `tests` that are neither skipped nor expected to fail for this subject.
pub fn unexcused(
    subject: Subject,
    suite: &Suite,
    tests: &[Excused],
    limits: Limits,
) -> Result<Vec<TestId>, LanguageError> {
    let code = bytecode::added_to(files::laid_over(subject.code, suite), subject)?;
    let mut driver = Driver::new(subject, &code)?;
    let generous = Limits { time: limits.time + PYTESTS_TIME, ..limits };
    let Answer { collected, mut can_go_on, .. } = driver.ask(Step::Collect { targets: &[&suite.target] }, generous)?;
    let mut unexcused = Vec::new();
    for Excused { id, line } in tests {
        let index = find(std::slice::from_ref(id), &collected).0.pop();
        let Some(index) = index.filter(|index| can_go_on && !collected[*index].is_expected_to_fail) else { continue };
        let answer = driver.ask(Step::Test { index, next: None }, generous)?;
        // One that fails before it comes to the skip might well have been skipped too.
        let has_stopped_short = line_reached(&answer.end).zip(*line).is_some_and(|(reached, skip)| reached < skip);
        if !answer.is_excused && !has_stopped_short && !matches!(answer.end, End::Skipped(_)) {
            unexcused.push(id.clone());
        }
        can_go_on = answer.can_go_on;
    }
    Ok(unexcused)
}

/// Where the `required` tests are among those collected, in order, and those of them that are not there.
///
/// A name may hold a parameter that is new in each run, such as the time. So unless all the names of a function's tests
/// are found, its tests go by their positions.
fn find<'a>(required: &'a [TestId], collected: &[Collected]) -> (Vec<usize>, Vec<&'a TestId>) {
    let (mut by_name, mut by_position) = (HashMap::new(), HashMap::new());
    for (index, Collected { id, .. }) in collected.iter().enumerate() {
        by_name.insert(&id.name, index);
        by_position.insert((&id.function, id.position), index);
    }
    let renamed: HashSet<&String> =
        required.iter().filter(|id| !by_name.contains_key(&id.name)).map(|id| &id.function).collect();
    let (mut found, mut absent) = (Vec::new(), Vec::new());
    for id in required {
        let is_renamed = renamed.contains(&id.function);
        match if is_renamed { by_position.get(&(&id.function, id.position)) } else { by_name.get(&id.name) } {
            Some(index) => found.push(*index),
            None => absent.push(id),
        }
    }
    found.sort_unstable();
    (found, absent)
}

/// The tests at `order`. One twin comes at a place that the seed picks, and one after all that the submission has done.
fn steps(order: &[usize], seed: u64) -> Vec<Step<'static>> {
    let Some(&last) = order.last() else { return Vec::new() };
    let twinned = (seed as usize).wrapping_add(order.len() / 2) % order.len();
    let mut steps = Vec::new();
    for (at, &index) in order.iter().enumerate() {
        if at == twinned {
            steps.push(Step::Twin { index, next: Some(index) });
        }
        steps.push(Step::Test { index, next: order.get(at + 1).copied() });
    }
    steps.push(Step::Twin { index: last, next: None });
    steps
}

/// The end of a test that counts.
fn counted(end: End) -> TestEnd {
    match end {
        End::Silent => TestEnd::Absent,
        End::Passed => TestEnd::Passed,
        End::Skipped(stop) => TestEnd::Failed(explained(stop)),
        End::Failed(stop) => TestEnd::Failed(stop),
        End::Crashed(stop) => TestEnd::Crashed(stop),
    }
}

fn explained(mut skip: Box<Stop>) -> Box<Stop> {
    if let Some(raised) = skip.raised.as_mut().filter(|raised| raised.help.is_empty()) {
        raised.help = SKIPPED_FOR_YOU.to_owned();
    }
    skip
}

/// The line of the test itself on which it came to this `end`.
fn line_reached(end: &End) -> Option<usize> {
    let (End::Skipped(stop) | End::Failed(stop) | End::Crashed(stop)) = end else { return None };
    Some(stop.raised.as_ref()?.frames.first()?.line)
}
