//! Runs a pytest suite, an instructor's or a student's: which tests count, and whose fault it is when none can run.

mod blame;
mod bytecode;
mod driver;
mod files;
mod mentions;
mod own;
mod plan;

use std::io;

use super::install::PYTEST;
use crate::interface::Interface;
use crate::language::code::Code;
use crate::language::error::LanguageError;
use crate::language::tools::{
    Extent, OwnSuite, Package, Subject, Suite, SuitePlace, TestId, TestResult, TestRunner, Trial,
};
use crate::sandbox::{Limits, SourceFile};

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
        extent: Extent,
    ) -> Result<Vec<TestResult>, LanguageError> {
        let run = plan::run(subject, suite, required, limits, extent)?;
        // Where a reference has passed some tests, the suite is known to work.
        if required.is_some() {
            return Ok(run.into_results());
        }
        blame::check_suite(subject, suite, &run, limits)?;
        match blame::tests_that_count(subject, suite, &run, limits)? {
            Some(required) => Ok(plan::run(subject, suite, Some(&required), limits, extent)?.into_results()),
            None => Ok(run.into_results()),
        }
    }

    fn is_own_test(&self, path: &str, source: &str, module: &str) -> bool {
        own::is_test_file(path, source, module)
    }

    fn own_starter(&self, module: &str, interface: &Interface) -> SourceFile {
        own::starter(module, interface)
    }

    fn try_own(&self, subject: Subject, suite: &OwnSuite, limits: Limits) -> Result<Trial, LanguageError> {
        own::trial(subject, suite, limits)
    }

    fn advice_on_no_tests(&self, tests: &Code) -> Option<String> {
        own::advice_on_no_tests(tests)
    }

    fn stand_in(&self, like: &Code, interface: &Interface) -> Code {
        own::stand_in(like, interface)
    }
}
