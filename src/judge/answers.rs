//! What the reference solution gave for one case, and keeping that from one run to the next.

use std::os::unix::fs::MetadataExt;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::digest;
use crate::language::{Code, MAX_SHELVED_BYTES, Runner, Shelf, may_read_the_clock};
use crate::sandbox::SourceFile;
use crate::spec::{Case, Content, Expect, Output, Prints, Problem, Rule, Run};
use crate::value::{Pattern, Value};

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

    /// Whether they would be read back the same.
    pub fn can_be_stored(&self) -> bool {
        let mut results = self.steps.iter().map(|StepAnswer(result, _)| result);
        results.all(|it| !matches!(it, Some(StepResult::Gives(value)) if !value.survives_the_wire()))
    }
}

/// A reference may look at today's date, so its answers hold only within one of these. Every zone's day begins on one.
pub fn quarter_hour() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs() / 900)
}

/// The place in the cache for one rule's answers, or for its tests. `None` for a reference whose answers may not keep.
pub fn shelf<'a>(runner: Runner<'a>, problem: &Problem, rule: &Rule, reference: &Code, seed: u64) -> Option<Shelf<'a>> {
    let names_a_clock = |file: &SourceFile| may_read_the_clock(&String::from_utf8_lossy(&file.bytes));
    if reference.files.iter().any(names_a_clock) {
        return None;
    }
    let is_timeless = rule.suite().is_some_and(|suite| !suite.files.iter().any(names_a_clock));
    let toolchain = reference.language.toolchain(runner).ok()?;
    // Another build of ours may draw other cases.
    let grader = env::current_exe().and_then(fs::metadata).ok()?;
    let setting = format!(
        "{seed} {} {} {} {} {} {}",
        if is_timeless { 0 } else { quarter_hour() },
        grader.len(),
        grader.mtime(),
        reference.language.name(),
        toolchain.program.display(),
        toolchain.version,
    );
    let key = digest::of([problem.digest().ok()?, &rule.name, &setting]);
    Some(Shelf::new(runner, "answers", &format!("{}/{}", problem.id, rule.name), key))
}

pub fn recall<T: DeserializeOwned>(shelf: &Shelf) -> Option<T> {
    serde_json::from_slice(&shelf.read()?).ok()
}

pub fn store(shelf: &Shelf, answers: &impl Serialize) {
    // Writing stops as soon as there is too much.
    let mut room = io::Cursor::new(vec![0; MAX_SHELVED_BYTES].into_boxed_slice());
    if serde_json::to_writer(&mut room, answers).is_ok() {
        shelf.write(&room.get_ref()[..room.position() as usize]);
    }
}
