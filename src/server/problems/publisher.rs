//! Puts each saved problem in the store as a new version. A broken one is noted, and changes nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;
use tokio::task::block_in_place;

use super::library::Library;
use super::survey::{Listing, Survey, survey};
use super::trial;
use super::version::{self, Version, VersionError};
use crate::engine::Engine;
use crate::server::limits;
use crate::server::store::{Setting, Store, VersionFile};
use crate::spec::syllabus::Assignment;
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
    /// To try an edit with. `None` on a machine that does not judge.
    engine: Option<Arc<Engine>>,
    /// The files as they were when last published. `None` before the first time.
    published: Mutex<Option<Survey>>,
    /// Likewise the syllabus's text, or its mistake.
    syllabus: Mutex<Option<Result<String, String>>>,
}

impl Publisher {
    pub fn new(
        root: PathBuf,
        seed: u64,
        store: Store,
        library: Arc<Library>,
        engine: Option<Arc<Engine>>,
    ) -> Publisher {
        Publisher { root, seed, store, library, engine, published: Mutex::default(), syllabus: Mutex::default() }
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
        let course = block_in_place(|| Course::open(&self.root))?;
        let read = || block_in_place(|| read_syllabus(&course)).map_err(|mistake| mistake.to_string());
        let found = read();
        if published.as_ref() == Some(&found) {
            return Ok(());
        } else if published.is_some() {
            tokio::time::sleep(SETTLE).await;
            if read() != found {
                return Ok(());
            }
        }
        let last_good = self.store.setting(Setting::Syllabus).await?;
        let mut verdict = found.clone();
        if let (Ok(source), Some(last_good)) = (&found, &last_good) {
            let (old, new) = (Syllabus::parse(last_good.clone())?, Syllabus::parse(source.clone())?);
            if let Some(objection) = objection(&old, &new, &self.store.extended_assignments().await?) {
                verdict = Err(objection);
            }
        }
        match &verdict {
            Ok(source) => self.store.set(Setting::Syllabus, source).await?,
            Err(mistake) if last_good.is_none() => return Err(VersionError::NoSyllabusYet(mistake.clone())),
            Err(mistake) => tracing::warn!("the last good course.yaml stays:\n{mistake}"),
        }
        self.store.set(Setting::SyllabusMistake, verdict.as_ref().err().map_or("", String::as_str)).await?;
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
        let versions: BTreeMap<String, Option<String>> = stored.map(|problem| (problem.id, problem.version)).collect();
        let ids: BTreeSet<String> = versions.keys().chain(found.keys()).cloned().collect();
        let (is_first, published) = (published.is_none(), published.get_or_insert_default());
        for id in ids {
            let listing = found.get(&id);
            if listing != later.get(&id) || (listing == published.get(&id) && !is_first) {
                continue;
            }
            let Some(listing) = listing else {
                tracing::info!("{} has left the course", text::inert(&id));
                self.store.withdraw(&id).await?;
                published.remove(&id);
                continue;
            };
            let earlier = versions.get(&id).and_then(Option::as_deref);
            match self.publish(&id, listing, earlier).await {
                // A folder that has never been a problem's.
                Err(VersionError::NoFile(_)) if earlier.is_none() => {}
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

    /// `earlier` is the version that it would replace.
    async fn publish(&self, id: &str, listing: &Listing, earlier: Option<&str>) -> Result<(), VersionError> {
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
        let version = block_in_place(|| Version::load(id, digest, folder))?;
        if let Some(engine) = self.engine.as_ref().filter(|_| earlier.is_some_and(|its| its != version.digest))
            && let Some(fault) = trial::fault(engine, &version.problem, self.seed).await
        {
            return Err(VersionError::CannotGrade(fault));
        }
        let version = self.library.hold(version);
        Ok(self.store.publish(id, &version.digest, &files, self.seed).await?)
    }

    /// It is read where it lies first, so that a mistake is shown at the path that its author knows.
    fn files_of(&self, id: &str, listing: &Listing) -> Result<BTreeSet<PathBuf>, VersionError> {
        let course = Course::open(&self.root)?;
        if course.id(id).ok() != Some(id) {
            return Err(VersionError::NoFile(self.root.join(id)));
        } else if listing.len() > limits::PROBLEM_FILES {
            return Err(VersionError::TooLarge(self.root.join(id), format!("{} files", limits::PROBLEM_FILES)));
        }
        // A case may name a file that the listing takes for litter, such as `.env`.
        let named = course.outline(id)?.cases().flat_map(|(_, case)| case.contents()).filter_map(|data| data.path());
        Ok(listing.keys().cloned().chain(named.map(Path::to_owned)).collect())
    }
}

/// Its text, once it is known to be sound.
fn read_syllabus(course: &Course) -> Result<String, Box<SpecError>> {
    let syllabus = Syllabus::in_folder(&course.home())?;
    syllabus.check_problems(&course.home().join(Syllabus::FILE), &course.names().collect::<Vec<_>>())?;
    Ok(syllabus.source().to_owned())
}

/// What would be lost, by what is far more likely a slip than meant. `extended` assignments have extensions.
fn objection(old: &Syllabus, new: &Syllabus, extended: &[String]) -> Option<String> {
    if !old.assignments.is_empty() && new.is_blank() {
        return Some(
            "It is empty or gone, which would open every problem. For that, write `assignments: {}`.".to_owned(),
        );
    }
    let is_renamed = |assignment: &&Assignment| {
        new.assignment(&assignment.id).is_none()
            && assignment.problems.iter().any(|id| new.assignment_with(id).is_some())
    };
    let renamed = old.assignments.iter().filter(|assignment| extended.contains(&assignment.id)).find(is_renamed)?;
    Some(format!(
        "`{}` has extensions, which would be lost. Keep its id, and give it a `title`.",
        text::inert(&renamed.id)
    ))
}

fn read(file: &Path) -> Result<Vec<u8>, VersionError> {
    let unreadable = |error| VersionError::Unreadable(file.to_owned(), error);
    if fs::metadata(file).map_err(unreadable)?.len() > limits::PROBLEM_FILE_MB << 20 {
        return Err(VersionError::TooLarge(file.to_owned(), format!("{} MB", limits::PROBLEM_FILE_MB)));
    }
    fs::read(file).map_err(unreadable)
}
