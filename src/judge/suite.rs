//! Rules that are a suite of tests. Each test is a case.

use super::grading::RuleRun;
use super::stop;
use super::ungraded::Ungraded;
use crate::language::{Code, Extent, LanguageError, Suite, TestEnd};
use crate::outcome::{CaseOutcome, Failure, FailureKind};

pub fn judge(run: RuleRun, suite: &Suite) -> Result<Vec<CaseOutcome>, Ungraded> {
    let code = &run.submission.code;
    let no_runner = || LanguageError::Broken(format!("there is no test runner for {}", code.language.name()));
    let runner = code.language.test_runner().ok_or_else(no_runner)?;
    // The reference tells which tests count, unless it is what is being judged.
    let (key, reference) = run.context.answers()?;
    let required = match reference.code()? {
        Some(solution) if solution.files != code.files => Some(key.tests(&reference, run.index)?),
        _ => None,
    };
    let with_tests = Code { files: [&code.files[..], &suite.files].concat(), ..code.clone() };
    let counts_each = run.rule.partial && !run.context.options.verdicts_only;
    let extent = if counts_each { Extent::EveryTest } else { Extent::UntilStopped };
    let mut outcomes = Vec::new();
    for result in runner.run(run.subject(), suite, required.as_deref(), run.limits, extent)? {
        if let TestEnd::Failed(stop) | TestEnd::Crashed(stop) = &result.end
            && let Some(shortage) = &stop.aftermath.shortage
        {
            return Err(LanguageError::Broken(shortage.to_string()).into());
        }
        let failure = match result.end {
            TestEnd::Passed => None,
            TestEnd::Failed(stop) => Some(asserted(stop::failure(&stop, &with_tests, run.job.interface))),
            TestEnd::Crashed(stop) => Some(stop::failure(&stop, &with_tests, run.job.interface)),
            TestEnd::Absent => Some(FailureKind::TestAbsent.into()),
            TestEnd::Empty => {
                Some(FailureKind::NoTests { runner: runner.package().name(), target: suite.target.clone() }.into())
            }
            TestEnd::Tampered => Some(FailureKind::TamperedWithTests.into()),
        };
        outcomes.push(CaseOutcome::new(&result.id.name, result.time, failure));
    }
    Ok(outcomes)
}

fn asserted(failure: Failure) -> Failure {
    match failure.kind {
        FailureKind::Raised(error) => Failure { kind: FailureKind::Asserted(error), ..failure },
        _ => failure,
    }
}
