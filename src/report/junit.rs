//! `--format junit`: a suite for each problem, and a test for each rule or, in a check, each solution.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::failure;
use crate::outcome::{Proof, Record, Redacted, Verdict};
use crate::text::{inert, inert_lines};

pub fn results(results: &[Redacted<Record>]) -> Result<String, SerializeError> {
    let mut report = Report::new("grade");
    for record in results {
        let mut suite = TestSuite::new(inert(&record.problem));
        for rule in &record.rules {
            let failures = record.failures_of(rule);
            let headline =
                failures.first().map_or_else(|| rule.verdict.words().to_owned(), |failure| failure.headline());
            let body = format!("{}\n{}", rule.verdict.words(), failure::plain(failures, rule.hint.as_ref()));
            let status = match rule.verdict {
                Verdict::Passed | Verdict::Marked => TestCaseStatus::success(),
                Verdict::NotRun | Verdict::Unmarked => TestCaseStatus::skipped(),
                Verdict::Ungraded => unsuccessful(NonSuccessKind::Error, &headline, &body),
                _ => unsuccessful(NonSuccessKind::Failure, &headline, &body),
            };
            // GitLab keeps only the first of two tests with one name.
            let name = if results.len() > 1 { format!("{}: {}", record.problem, rule.name) } else { rule.name.clone() };
            let mut test = case(&record.problem, &name, status);
            test.set_time(Duration::from_millis(rule.time_ms.unwrap_or(0)));
            test.extra.extend(record.file.iter().map(|file| ("file".into(), inert(file).into())));
            suite.add_test_case(test);
        }
        if let (true, Some(fault)) = (record.rules.is_empty(), &record.fault) {
            suite.add_test_case(case(
                &record.problem,
                &record.problem,
                unsuccessful(NonSuccessKind::Error, &fault.headline(), &fault.message),
            ));
        }
        report.add_test_suite(suite);
    }
    report.to_string()
}

pub fn proofs(proofs: &[Proof]) -> Result<String, SerializeError> {
    let status = |kind, errors: &[String]| {
        errors.first().map_or_else(TestCaseStatus::success, |first| unsuccessful(kind, first, &errors.join("\n")))
    };
    let mut report = Report::new("grade check");
    for proof in proofs {
        let mut suite = TestSuite::new(inert(&proof.problem));
        let kind = if proof.obstacles.is_empty() { NonSuccessKind::Failure } else { NonSuccessKind::Error };
        suite.add_test_case(case(
            &proof.problem,
            &proof.problem,
            status(kind, &[&proof.obstacles[..], &proof.errors].concat()),
        ));
        for solution in &proof.solutions {
            let reasons = solution.surprises().into_iter().map(|surprise| failure::plain(&[surprise], None));
            suite.add_test_case(case(
                &proof.problem,
                &format!("{}/{}", proof.problem, solution.name),
                status(NonSuccessKind::Failure, &solution.errors.iter().cloned().chain(reasons).collect::<Vec<_>>()),
            ));
        }
        report.add_test_suite(suite);
    }
    report.to_string()
}

fn case(problem: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(inert(name), status);
    case.set_classname(inert(problem));
    case
}

fn unsuccessful(kind: NonSuccessKind, message: &str, body: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(inert(message)).set_description(inert_lines(body));
    status
}
