//! The problems that are on offer now, as the store has them.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use jiff::Timestamp;

use super::library::Library;
use super::version::{Version, VersionError};
use crate::server::store::{Setting, Store};
use crate::spec::Syllabus;

#[derive(Default)]
pub struct Catalogue {
    offer: RwLock<Arc<Offer>>,
    /// So that a slow refresh cannot undo a later one.
    refreshing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
pub struct Offer {
    pub syllabus: Syllabus,
    /// By the problem's id.
    pub versions: BTreeMap<String, Arc<Version>>,
    /// By the problem's id, or the syllabus's name. For staff alone, as one may quote a hidden case.
    pub mistakes: BTreeMap<String, String>,
}

impl Offer {
    /// Whether students may know of the problem `id` at `time`.
    pub fn is_open(&self, id: &str, time: Timestamp) -> bool {
        let assignment = self.syllabus.assignment_with(id);
        self.syllabus.assignments.is_empty() || assignment.is_some_and(|assignment| assignment.is_open_at(time))
    }

    /// Those that count toward a grade, opened or not: in the order of the assignments, or else all.
    pub fn set_problems(&self) -> Vec<Arc<Version>> {
        if self.syllabus.assignments.is_empty() {
            return self.versions.values().cloned().collect();
        }
        let ids = self.syllabus.assignments.iter().flat_map(|assignment| &assignment.problems);
        ids.filter_map(|id| self.versions.get(id)).cloned().collect()
    }
}

impl Catalogue {
    pub fn now(&self) -> Arc<Offer> {
        self.offer.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub async fn refresh(&self, store: &Store, library: &Library) -> Result<(), VersionError> {
        let _turn = self.refreshing.lock().await;
        // Before the syllabus, which is published first, so that no problem is seen without the one that hides it.
        let problems = store.problems().await?;
        let syllabus = Syllabus::parse(store.setting(Setting::Syllabus).await?.unwrap_or_default())?;
        let mut offer = Offer { syllabus, ..Offer::default() };
        if let Some(mistake) = store.setting(Setting::SyllabusMistake).await?.filter(|mistake| !mistake.is_empty()) {
            offer.mistakes.insert(Syllabus::FILE.to_owned(), mistake);
        }
        for problem in problems.into_iter().filter(|problem| problem.is_in_course) {
            let mut mistake = problem.mistake;
            if let Some(digest) = &problem.version {
                match library.version(&problem.id, digest).await {
                    Ok(version) => _ = offer.versions.insert(problem.id.clone(), version),
                    Err(VersionError::Invalid(error)) => _ = mistake.get_or_insert(error.to_string()),
                    Err(error) => return Err(error),
                }
            }
            if let Some(mistake) = mistake {
                offer.mistakes.insert(problem.id, mistake);
            }
        }
        *self.offer.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(offer);
        Ok(())
    }
}
