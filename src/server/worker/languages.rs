//! Which jobs a worker takes.

use crate::engine::Engine;
use crate::sandbox::Cancel;
use crate::{language, parallel};

/// The names of the languages that this machine has. A compiler that can be fetched is fetched now.
pub fn installed_languages(engine: &Engine) -> Vec<&'static str> {
    let cancel = Cancel::default();
    let runner = engine.runner(&cancel);
    let found = parallel::map(&language::ALL, None, |language| language.can_run(runner).then(|| language.name()));
    found.into_iter().flatten().collect()
}

/// For a judge that has nobody to leave a job to. What it cannot run ends as ungraded, with the reason.
pub fn all_languages() -> Vec<&'static str> {
    language::ALL.iter().map(|language| language.name()).collect()
}
