//! What a build reads, with no compiler.

use super::linking::Linking;
use super::package::{Manifest, Package};
use super::project::Crates;
use super::tokens::with_sources;
use super::{diagnostics, glue};
use crate::language::code::{Code, Job};
use crate::language::compiled::Project;

pub fn read(code: &Code, job: Job, stderr: &str) {
    let manifest = Manifest::of(code);
    with_sources(code, |sources| {
        let linking = Linking { flags: Vec::new(), library: None };
        Crates::new(code, job, &manifest, sources, linking, None)?.stubs();
        Some(glue::joined_files(code, &Package::of(code, job, &manifest, sources)?, sources))
    });
    let mut errors = diagnostics::errors_in(stderr);
    errors.retain(|error| error.refusal().is_none());
    diagnostics::rejection(&errors, code);
}
