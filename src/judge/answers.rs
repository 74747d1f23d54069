//! What the reference solution gave for one case, and keeping that from one run to the next.

use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::digest;
use crate::language::{Code, Runner, may_read_the_clock};
use crate::spec::{Case, Content, Expect, Output, Prints, Problem, Run};
use crate::value::{Pattern, Value};

const FOLDER: &str = "answers";
/// For one rule's answers. There are at most 256 such files.
const MAX_STORED_BYTES: usize = 1 << 20;

#[derive(Default, Deserialize, Serialize)]
pub struct CaseAnswers {
    pub steps: Vec<StepAnswer>,
    /// For each of the case's outputs that asks the reference.
    pub outputs: Vec<Arc<[u8]>>,
}

/// A step's result and what it prints, each only if the step asks the reference for it.
#[derive(Deserialize, Serialize)]
pub struct StepAnswer(pub Option<StepResult>, pub Option<String>);

#[derive(Deserialize, Serialize)]
pub enum StepResult {
    Gives(Value),
    Raises(String),
}

impl CaseAnswers {
    pub fn write_into(&self, case: &mut Case) {
        let asking = case.outputs.iter_mut().filter(|(_, output)| matches!(output, Output::Reference));
        for ((_, output), answer) in asking.zip(&self.outputs) {
            *output = Output::Text(Content::Answer(answer.clone()));
        }
        let Run::Steps(steps) = &mut case.run else { return };
        let asking = steps.iter_mut().zip(&self.steps).filter(|(step, _)| step.asks_reference());
        for (step, StepAnswer(result, printed)) in asking {
            let step = Arc::make_mut(step);
            match result {
                Some(StepResult::Gives(value)) => step.expect = Some(Expect::Value(Pattern::Exact(value.clone()))),
                Some(StepResult::Raises(kind)) => {
                    step.expect = Some(Expect::Raises { kind: kind.clone(), message: None })
                }
                None => {}
            }
            if let Some(text) = printed {
                step.prints = Some(Prints::Text(text.clone()));
            }
            step.expect_written = None;
        }
    }

    fn can_be_stored(&self) -> bool {
        let mut results = self.steps.iter().map(|StepAnswer(result, _)| result);
        let is_whole = results.all(|it| !matches!(it, Some(StepResult::Gives(value)) if !value.survives_the_wire()));
        is_whole && self.outputs.iter().all(|output| output.len() < MAX_STORED_BYTES / 4)
    }
}

/// A reference may look at today's date, so its answers hold only within one of these. Every zone's day begins on one.
pub fn quarter_hour() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs() / 900)
}

/// The place in the cache for one rule's answers.
pub struct Shelf<'a> {
    runner: Runner<'a>,
    /// Rules share a fixed number of files, so that the cache does not grow.
    file: String,
    /// Of all that the answers depend on.
    key: String,
}

impl<'a> Shelf<'a> {
    /// `None` for a reference whose answers may not keep.
    pub fn of(runner: Runner<'a>, problem: &Problem, rule: &str, reference: &Code, seed: u64) -> Option<Shelf<'a>> {
        if reference.files.iter().any(|file| may_read_the_clock(&String::from_utf8_lossy(&file.bytes))) {
            return None;
        }
        let toolchain = reference.language.toolchain(runner).ok()?;
        // Another build of ours may draw other cases.
        let grader = env::current_exe().and_then(fs::metadata).ok()?;
        let setting = format!(
            "{seed} {} {} {} {} {} {}",
            quarter_hour(),
            grader.len(),
            grader.mtime(),
            reference.language.name(),
            toolchain.program.display(),
            toolchain.version,
        );
        let key = digest::of([problem.digest().ok()?, rule, &setting]);
        Some(Shelf { runner, file: digest::of([&problem.id, rule])[..2].to_owned(), key })
    }

    /// By case.
    pub fn read(&self) -> Option<Vec<CaseAnswers>> {
        let stored = fs::read(self.runner.runtimes.cache.root()?.join(FOLDER).join(&self.file)).ok()?;
        serde_json::from_slice(stored.strip_prefix(self.key.as_bytes())?).ok()
    }

    /// Answers that are too large, or that would not be read back the same, are left out.
    pub fn write(&self, answers: &[CaseAnswers]) -> io::Result<()> {
        if !answers.iter().all(CaseAnswers::can_be_stored) {
            return Ok(());
        }
        let mut room = vec![0; MAX_STORED_BYTES];
        let mut stored = io::Cursor::new(&mut room[..]);
        stored.write_all(self.key.as_bytes())?;
        serde_json::to_writer(&mut stored, answers)?;
        let folder = self.runner.runtimes.cache.writable(FOLDER)?;
        // Only its owner can read such a file.
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(&stored.get_ref()[..stored.position() as usize])?;
        file.persist(folder.join(&self.file))?;
        Ok(())
    }
}
