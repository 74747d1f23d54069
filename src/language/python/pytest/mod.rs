//! Runs an instructor's pytest suite: which tests count, and whose fault it is when none can run.

mod blame;
mod driver;
mod files;
mod mentions;
mod plan;

use std::io;

use super::install::PYTEST;
use crate::language::error::LanguageError;
use crate::language::tools::{Package, Subject, Suite, SuitePlace, TestId, TestResult, TestRunner};
use crate::sandbox::Limits;

pub struct Pytest;

impl TestRunner for Pytest {
    fn package(&self) -> &'static dyn Package {
        &PYTEST
    }

    fn read_suite(&self, place: &SuitePlace) -> io::Result<Suite> {
        files::read(place)
    }

    fn run(
        &self,
        subject: Subject,
        suite: &Suite,
        required: Option<&[TestId]>,
        limits: Limits,
    ) -> Result<Vec<TestResult>, LanguageError> {
        let run = plan::run(subject, suite, required, limits)?;
        // Where a reference has passed some tests, the suite is known to work.
        if required.is_some() {
            return Ok(run.into_results());
        }
        blame::check_suite(subject, suite, &run, limits)?;
        match blame::tests_that_count(subject, suite, &run, limits)? {
            Some(required) => Ok(plan::run(subject, suite, Some(&required), limits)?.into_results()),
            None => Ok(run.into_results()),
        }
    }
}
