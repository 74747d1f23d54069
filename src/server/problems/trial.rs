//! A quick try of an edited problem, to see whether it would leave students ungraded.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::block_in_place;

use crate::engine::{Engine, Request};
use crate::judge::Options;
use crate::outcome::FailureKind;
use crate::sandbox::Cancel;
use crate::spec::Problem;
use crate::submission::Submission;

/// A slip in the reference or in a check shows at once, and an edit is not to be held up.
const PATIENCE: Duration = Duration::from_millis(500);

/// Why it cannot grade, if that shows in time.
pub async fn fault(engine: &Engine, problem: &Arc<Problem>, seed: u64) -> Option<String> {
    let cancel = Cancel::default();
    let cancelling = cancel.clone();
    let timer = tokio::spawn(async move {
        tokio::time::sleep(PATIENCE).await;
        cancelling.cancel();
    });
    let found = block_in_place(|| try_out(engine, problem, Options { seed, ..Options::default() }, &cancel));
    timer.abort();
    found.filter(|_| !cancel.is_cancelled())
}

fn try_out(engine: &Engine, problem: &Arc<Problem>, options: Options, cancel: &Cancel) -> Option<String> {
    let context = engine.context(problem, &options, cancel);
    if let Some(error) = (0..problem.rules.len()).find_map(|index| context.answered_cases(index).err()) {
        return Some(error.to_string());
    }
    let mut references = Submission::each_language(problem, &problem.reference).into_iter().flatten();
    let submission = references.find(|its| its.code.language.toolchain(engine.runner(cancel)).is_ok())?;
    let request = Request { problem: problem.clone(), submission, options };
    let outcome = engine.grade(&request, cancel, &mut |_| {}).ok()?;
    outcome.rules.iter().flat_map(|rule| rule.failures()).find_map(|(_, failure)| match &failure.kind {
        FailureKind::Ungraded { reason, .. } => Some(reason.clone()),
        _ => None,
    })
}
