//! Puts each saved problem in the store as a new version. A broken one is noted, and changes nothing else.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;
use tokio::task::block_in_place;

use super::library::Library;
use super::survey::{Listing, Survey, survey};
use super::version::{self, Version, VersionError};
use crate::server::limits;
use crate::server::store::{Setting, Store, VersionFile};
use crate::spec::{Course, SpecError, Syllabus};
use crate::{digest, text};

/// A save is several writes. Files that are the same after this long are taken to be whole.
const SETTLE: Duration = Duration::from_millis(80);
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);

pub struct Publisher {
    root: PathBuf,
    seed: u64,
    store: Store,
    library: Arc<Library>,
    /// The files as they were when last published. `None` before the first time.
    published: Mutex<Option<Survey>>,
    /// Likewise the syllabus's text, or its mistake.
    syllabus: Mutex<Option<Result<String, String>>>,
}

impl Publisher {
    pub fn new(root: PathBuf, seed: u64, store: Store, library: Arc<Library>) -> Publisher {
        Publisher { root, seed, store, library, published: Mutex::default(), syllabus: Mutex::default() }
    }

    /// Gives how long to pause before the next time, so that a large course does not keep a core busy.
    pub async fn publish_changes(&self) -> Result<Duration, VersionError> {
        // First, since it may be what keeps a new problem from the students.
        self.publish_syllabus().await?;
        self.publish_problems().await
    }

    /// A mistake is an error only if there is no earlier syllabus to go on with.
    async fn publish_syllabus(&self) -> Result<(), VersionError> {
        let mut published = self.syllabus.lock().await;
        let home = block_in_place(|| Course::open(&self.root))?.home();
        let read = || block_in_place(|| Syllabus::source_in(&home));
        let as_text = |read: Result<String, Box<SpecError>>| read.map_err(|mistake| mistake.to_string());
        let found = as_text(read());
        if published.as_ref() == Some(&found) {
            return Ok(());
        } else if published.is_some() {
            tokio::time::sleep(SETTLE).await;
            if as_text(read()) != found {
                return Ok(());
            }
        }
        match &found {
            Ok(source) => self.store.set(Setting::Syllabus, source).await?,
            Err(_) if self.store.setting(Setting::Syllabus).await?.is_none() => _ = read()?,
            Err(mistake) => tracing::warn!("the last good course.yaml stays:\n{mistake}"),
        }
        self.store.set(Setting::SyllabusMistake, found.as_ref().err().map_or("", String::as_str)).await?;
        *published = Some(found);
        Ok(())
    }

    async fn publish_problems(&self) -> Result<Duration, VersionError> {
        let mut published = self.published.lock().await;
        let started = Instant::now();
        let found = block_in_place(|| survey(&self.root))?;
        let pause = SHORTEST_PAUSE.max(started.elapsed() * 5).min(SHORTEST_PAUSE * 3);
        if published.as_ref() == Some(&found) {
            return Ok(pause);
        }
        let later = match *published {
            Some(_) => {
                tokio::time::sleep(SETTLE).await;
                block_in_place(|| survey(&self.root))?
            }
            None => found.clone(),
        };
        let stored = self.store.problems().await?.into_iter().filter(|problem| problem.is_in_course);
        let ids: BTreeSet<String> = stored.map(|problem| problem.id).chain(found.keys().cloned()).collect();
        let (is_first, published) = (published.is_none(), published.get_or_insert_default());
        for id in ids {
            let listing = found.get(&id);
            if listing != later.get(&id) || (listing == published.get(&id) && !is_first) {
                continue;
            }
            let Some(listing) = listing else {
                self.store.withdraw(&id).await?;
                published.remove(&id);
                continue;
            };
            match self.publish(&id, listing).await {
                Ok(()) => {}
                // The machine's trouble, which may pass.
                Err(error @ (VersionError::Store(_) | VersionError::NotCopied(_))) => return Err(error),
                Err(mistake) => {
                    let mistake = text::inert_lines(&mistake.to_string());
                    tracing::warn!("{} is broken, and any earlier version of it stays:\n{mistake}", text::inert(&id));
                    self.store.note_mistake(&id, &mistake).await?;
                }
            }
            published.insert(id, listing.clone());
        }
        Ok(pause)
    }

    async fn publish(&self, id: &str, listing: &Listing) -> Result<(), VersionError> {
        let paths = block_in_place(|| self.files_of(id, listing))?;
        let (folder, mut files) = (self.library.new_folder()?, Vec::new());
        for location in paths {
            let path = location.strip_prefix(&self.root).unwrap_or(&location).to_string_lossy().into_owned();
            let content = block_in_place(|| read(&location))?;
            let digest = block_in_place(|| {
                version::write_file(folder.path(), &path, &content).map(|()| digest::of([&content]))
            })?;
            if !self.store.has_blob(&digest).await? {
                self.store.add_blob(&digest, content).await?;
            }
            files.push(VersionFile { path, digest });
        }
        let digest = digest::of(files.iter().flat_map(|file| [&file.path, &file.digest]));
        let version = self.library.hold(block_in_place(|| Version::load(id, digest, folder))?);
        Ok(self.store.publish(id, &version.digest, &files, self.seed).await?)
    }

    /// It is read where it lies first, so that a mistake is shown at the path that its author knows.
    fn files_of(&self, id: &str, listing: &Listing) -> Result<BTreeSet<PathBuf>, VersionError> {
        if listing.len() > limits::PROBLEM_FILES {
            return Err(VersionError::TooLarge(self.root.join(id), format!("{} files", limits::PROBLEM_FILES)));
        }
        let course = Course::open(&self.root)?;
        // A case may name a file that the listing takes for litter, such as `.env`.
        let named = course.outline(id)?.cases().flat_map(|(_, case)| case.contents()).filter_map(|data| data.path());
        Ok(listing.keys().cloned().chain(named.map(Path::to_owned)).collect())
    }
}

fn read(file: &Path) -> Result<Vec<u8>, VersionError> {
    let unreadable = |error| VersionError::Unreadable(file.to_owned(), error);
    if fs::metadata(file).map_err(unreadable)?.len() > limits::PROBLEM_FILE_MB << 20 {
        return Err(VersionError::TooLarge(file.to_owned(), format!("{} MB", limits::PROBLEM_FILE_MB)));
    }
    fs::read(file).map_err(unreadable)
}
