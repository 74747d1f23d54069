//! One import, from its start to a problem that is ready to be put in a course.

use std::io;
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use super::draft::Draft;
use super::error::ImportError;
use super::metadata::Metadata;
use super::package::Package;
use super::remarks::Remarks;
use super::trial::Trial;
use super::{data, scoring, solutions, statement, validator};
use crate::engine::Engine;
use crate::language;
use crate::spec::Problem;
use crate::spec::file::{LimitsFile, Texts};
use crate::value::contest::ContestFlags;

/// The folders that are read, and those that judging has no use for.
#[rustfmt::skip]
const KNOWN_FOLDERS: [&str; 19] = [
    "data", "submissions", "problem_statement", "statement", "attachments", "output_validator", "output_validators",
    "include", "input_validators", "input_format_validators", "answer_validators", "generators", "graders", "solution",
    "problem_slide", "input_visualizer", "output_visualizer", "visualizers", "scripts",
];
const MAX_OUTPUT_KB: u64 = 1 << 20;

pub struct Imported {
    /// As it lies in a temporary folder, until it is published.
    pub problem: Arc<Problem>,
    pub remarks: Remarks,
    draft: Draft,
}

impl Imported {
    pub fn publish(&self, problems: &Path) -> io::Result<()> {
        self.draft.publish(problems)
    }
}

pub fn import(
    engine: &Engine,
    package: &Package,
    seed: u64,
    jobs: Option<NonZero<usize>>,
) -> Result<Imported, ImportError> {
    let mut remarks = Remarks::default();
    note_strange_folders(package, &mut remarks)?;
    let metadata = Metadata::read(package, &mut remarks)?;
    let data = data::read(package, &metadata, &mut remarks)?;
    let parts = scoring::parts(&data, &metadata, &mut remarks)?;
    let cases = data.all_cases();

    let mut draft = Draft::new(&package.id, engine.leftovers().temporary_path()?);
    let validator = validator::import(package, &metadata, &draft, &mut remarks)?;
    for case in cases.iter().filter(|_| validator.program.is_none()) {
        let invalid = |error| ImportError::invalid(&format!("the validator's flags for data/{}", case.name), error);
        ContestFlags::parse(&case.flags).map_err(invalid)?;
    }
    // A right answer may be spelt at greater length than the jury's.
    let longest_answer_kb = cases.iter().filter_map(|case| case.answer_bytes).max().unwrap_or(0).div_ceil(1 << 10);
    let output_kb = metadata.output_mb.saturating_mul(1 << 10).max(2 * longest_answer_kb).min(MAX_OUTPUT_KB);
    draft.file.limits =
        Some(LimitsFile { time_ms: None, memory_mb: Some(metadata.memory_mb), output_kb: Some(output_kb) });
    draft.file.languages = Texts(language::ALL.iter().map(|language| language.name().to_owned()).collect());
    draft.file.sanitize = Some(false);
    draft.file.topics = Texts(metadata.keywords.clone());
    draft.comments = metadata.credits.clone();
    statement::import(package, &metadata, &data, &mut draft, &mut remarks)?;
    draft.add_rules(package, &parts, &validator)?;

    let solutions = solutions::import(package, &metadata, &draft, &mut remarks)?;
    Trial { engine, seed, jobs }.hold(&mut draft, &solutions, &metadata.timing, &mut remarks)?;
    remarks.left_out.sort();
    remarks.left_out.dedup();
    Ok(Imported { problem: draft.load()?, remarks, draft })
}

fn note_strange_folders(package: &Package, remarks: &mut Remarks) -> Result<(), ImportError> {
    for name in package.names_in(".")? {
        if package.is_folder(&name) && !KNOWN_FOLDERS.contains(&name.as_str()) {
            remarks.leave_out_stranger(&name, &KNOWN_FOLDERS);
        }
    }
    Ok(())
}
