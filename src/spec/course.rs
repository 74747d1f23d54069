//! A folder of problems. Each is read only when it is wanted, so one costs the same among 500 as among 3.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};
use std::{env, fs, io};

use super::error::SpecError;
use super::load;
use super::problem::Problem;
use crate::text;

const FOLDER: &str = "problems";

#[derive(Debug, thiserror::Error)]
pub enum CourseError {
    #[error(
        "there is no problems/ folder here or above\nhelp: name one with --problems DIR, or make an example course with `grade init DIR`"
    )]
    NotFound,
    #[error(
        "{0} is inside what is being graded, so it is not used\nhelp: name the course's problems with --problems DIR"
    )]
    HandedIn(PathBuf),
    #[error("{0} cannot be read: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("there is no problem `{0}`\nhelp: {1}")]
    NoSuchProblem(String, String),
    #[error(transparent)]
    Invalid(#[from] Box<SpecError>),
}

pub struct Course {
    pub root: PathBuf,
    /// Every name in the folder that may be a problem's.
    problems: BTreeMap<String, Slot>,
}

struct Slot {
    loaded: OnceLock<Result<Arc<Problem>, Box<SpecError>>>,
    held: Once,
}

impl Course {
    pub fn open(root: &Path) -> Result<Course, CourseError> {
        let entries = fs::read_dir(root).map_err(|error| CourseError::Unreadable(root.to_owned(), error))?;
        let names = entries
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| !name.starts_with('.'));
        let id = |name: String| name.strip_suffix(".yaml").or(name.strip_suffix(".yml")).unwrap_or(&name).to_owned();
        Ok(Course {
            root: root.to_owned(),
            problems: names.map(|name| (id(name), Slot { loaded: OnceLock::new(), held: Once::new() })).collect(),
        })
    }

    /// The nearest `problems/` at or above the working folder, passing over any that came with `graded`.
    pub fn nearest(graded: Option<&Path>) -> Result<PathBuf, CourseError> {
        let here = env::current_dir().map_err(|error| CourseError::Unreadable(".".into(), error))?;
        let graded = graded.and_then(|path| path.canonicalize().ok());
        let courses: Vec<(usize, &Path)> =
            here.ancestors().enumerate().filter(|(_, folder)| folder.join(FOLDER).is_dir()).collect();
        let handed_in = |folder: &Path| {
            graded.as_ref().is_some_and(|graded| folder.starts_with(graded))
                || courses.iter().any(|(_, outer)| folder.starts_with(outer.join("submissions")))
        };
        match (courses.iter().find(|(_, folder)| !handed_in(folder)), courses.first()) {
            (Some((levels, _)), _) => Ok(PathBuf::from("../".repeat(*levels)).join(FOLDER)),
            (None, Some((_, folder))) => Err(CourseError::HandedIn(folder.join(FOLDER))),
            (None, None) => Err(CourseError::NotFound),
        }
    }

    /// The folder that holds `problems/`.
    pub fn home(&self) -> PathBuf {
        let is_plain = self.root.file_name().is_some();
        self.root.parent().filter(|_| is_plain).map_or_else(|| self.root.join(".."), Path::to_owned)
    }

    fn files_of(&self, id: &str) -> impl Iterator<Item = PathBuf> {
        let names =
            [format!("{id}/problem.yaml"), format!("{id}/problem.yml"), format!("{id}.yaml"), format!("{id}.yml")];
        names.into_iter().map(|name| self.root.join(name)).filter(|path| path.is_file())
    }

    /// Of all that is in the folder, as ids.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.problems.keys().map(String::as_str)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> + Clone {
        self.names().filter(|id| self.files_of(id).next().is_some())
    }

    /// Whether a file of this name is in a language that some problem takes.
    pub(crate) fn takes(&self, name: &str) -> bool {
        let mut languages = self.ids().filter_map(|id| self.outline(id).ok()).flat_map(|problem| &problem.languages);
        crate::language::of_file(name).is_some() && languages.any(|language| language.has_extension_of(name))
    }

    /// The problem that a student's folder or file is named after, give or take case and punctuation.
    pub fn named_like(&self, name: &str) -> Option<&str> {
        let exact = self.problems.get_key_value(name).map(|(id, _)| id);
        let alike =
            self.problems.keys().filter(|id| text::are_alike(id, name) && text::folded_chars(id).next().is_some());
        exact.into_iter().chain(alike).map(String::as_str).find(|id| self.files_of(id).next().is_some())
    }

    /// `id` as the course spells it.
    pub fn id(&self, id: &str) -> Result<&str, CourseError> {
        let name = Path::new(id).file_name().and_then(|name| name.to_str()).unwrap_or(id);
        self.named_like(name).ok_or_else(|| CourseError::NoSuchProblem(id.to_owned(), text::suggest(name, self.ids())))
    }

    /// The problem as its files are now, or were when this course was first asked for it.
    pub fn problem(&self, id: &str) -> Result<&Arc<Problem>, CourseError> {
        let (problem, slot) = self.read(id)?;
        slot.held.call_once(|| problem.hold());
        Ok(problem)
    }

    /// Like [`Course::problem`], but leaves its data unread, for when it is only to be looked at.
    pub fn outline(&self, id: &str) -> Result<&Problem, CourseError> {
        Ok(self.read(id)?.0)
    }

    /// Like [`Course::problem`], for files that nobody will edit. Their data stays on disk.
    pub fn frozen(&self, id: &str) -> Result<Arc<Problem>, CourseError> {
        Ok(self.read(id)?.0.clone())
    }

    fn read(&self, id: &str) -> Result<(&Arc<Problem>, &Slot), CourseError> {
        let (id, slot) = match self.problems.get_key_value(id) {
            Some((id, slot)) if slot.loaded.get().is_some() => (id.as_str(), slot),
            _ => self.id(id).map(|id| (id, &self.problems[id]))?,
        };
        match slot.loaded.get_or_init(|| self.load(id).map(Arc::new).map_err(Box::new)) {
            Ok(problem) => Ok((problem, slot)),
            Err(error) => Err(error.clone().into()),
        }
    }

    /// Reads the problem `id` afresh, and does not keep it.
    pub(crate) fn load(&self, id: &str) -> Result<Problem, SpecError> {
        let mut files = self.files_of(id);
        let path = files.next().unwrap_or_default();
        match files.next() {
            Some(second) => {
                Err(SpecError::new(&path, format!("{} is the same problem", second.display()), "remove one of the two"))
            }
            None => load::load(id, &path, path.parent().filter(|folder| *folder != self.root)),
        }
    }
}
