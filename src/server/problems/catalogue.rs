//! The problems that are on offer now, as the store has them.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use super::library::Library;
use super::version::{Version, VersionError};
use crate::server::store::Store;

#[derive(Default)]
pub struct Catalogue(RwLock<Arc<Offer>>);

/// Each by the problem's id. One that has been broken since it was last good is in both.
#[derive(Default)]
pub struct Offer {
    pub versions: BTreeMap<String, Arc<Version>>,
    /// For staff alone, as one may quote a hidden case.
    pub mistakes: BTreeMap<String, String>,
}

impl Catalogue {
    pub fn now(&self) -> Arc<Offer> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub async fn refresh(&self, store: &Store, library: &Library) -> Result<(), VersionError> {
        let mut offer = Offer::default();
        for problem in store.problems().await?.into_iter().filter(|problem| problem.is_in_course) {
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
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(offer);
        Ok(())
    }
}
