//! The things at the top of a class's folder or download, before it is known whose they are.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::error::SubmissionError;
use super::file::{Contents, File};
use super::lms::{self, canvas, classroom, gradescope};
use super::{archive, folder, names};
use crate::spec::Course;

#[derive(Clone)]
pub enum Part {
    Folder(PathBuf),
    /// With its members' paths from there.
    PackedFolder(Vec<File>),
    File(File),
    /// It could lead to anyone's work.
    Link,
}

pub struct Item {
    pub name: String,
    pub part: Part,
}

pub struct Listing {
    /// In order of name.
    pub items: Vec<Item>,
    /// The name of the folder or archive that holds them.
    pub holder: String,
    pub warnings: Vec<String>,
}

impl Listing {
    /// Looks inside any folder that only wraps the class. Leaves out the folders in `avoid`.
    pub fn read(path: &Path, course: &Course, avoid: &[&Path]) -> Result<Listing, SubmissionError> {
        let mut holder = folder::name_of(path);
        let (mut warnings, is_packed) = (Vec::new(), !path.is_dir());
        let top = if is_packed {
            let contents = archive::download(&File::on_disk(path.display().to_string(), path.to_owned())?)?;
            warnings = contents.notes;
            holder = names::archive_stem(&holder).unwrap_or(holder);
            Part::PackedFolder(contents.files)
        } else {
            Part::Folder(path.to_owned())
        };
        let mut items = top.items(avoid)?;
        while let [only] = items.iter().filter(|item| item.could_be_a_student(course)).collect::<Vec<_>>()[..]
            && let Ok(inner) = only.part.items(avoid)
            && only.wraps_the_class(&inner, course, is_packed)
        {
            holder = only.name.clone();
            items = inner;
        }
        let is_misread = |item: &&Item| !is_packed && item.name.contains(char::REPLACEMENT_CHARACTER);
        let misread: Vec<String> = items.iter().filter(is_misread).map(|item| item.name.clone()).collect();
        if !misread.is_empty() {
            warnings.push(names::misread(&misread));
        }
        Ok(Listing { items, holder, warnings })
    }
}

impl Item {
    fn could_be_a_student(&self, course: &Course) -> bool {
        self.part.is_folder() || names::is_never_data(&self.name) || course.takes(&self.name) || self.is_from_an_lms()
    }

    fn is_from_an_lms(&self) -> bool {
        self.name == gradescope::METADATA
            || lms::is_one_students(&self.name)
            || (!self.part.is_folder() && canvas::could_have_named(&self.name))
    }

    /// Whether this lone folder, with `inner` in it, holds the class and is not its only student.
    fn wraps_the_class(&self, inner: &[Item], course: &Course, is_packed: bool) -> bool {
        if lms::is_one_students(&self.name) {
            return false;
        }
        let is_a_repository =
            |item: &Item| classroom::slug_of(&self.name).is_some_and(|slug| item.name.starts_with(&format!("{slug}-")));
        if inner.iter().any(|item| item.is_from_an_lms() || is_a_repository(item)) {
            return true;
        }
        let is_answer =
            |item: &Item| course.named_like(&item.name).is_some() || item.name.to_lowercase().starts_with("main.");
        // One that cannot be read may have one.
        let has_answer = |item: &Item| item.part.items(&[]).map_or(true, |items| items.iter().any(is_answer));
        let mut students =
            inner.iter().filter(|item| item.could_be_a_student(course) && (is_packed || has_answer(item)));
        students.nth(1).is_some() && !inner.iter().any(is_answer)
    }
}

impl Part {
    pub fn is_folder(&self) -> bool {
        matches!(self, Part::Folder(_) | Part::PackedFolder(_))
    }

    /// All the files in it, at any depth.
    pub fn contents(&self) -> Result<Contents, SubmissionError> {
        let members = match self {
            Part::Folder(location) => return folder::contents(location, None),
            Part::PackedFolder(members) => members.clone(),
            Part::File(file) => vec![file.clone()],
            Part::Link => Vec::new(),
        };
        Ok(Contents { files: archive::without_litter("the download", members)?, notes: Vec::new() })
    }

    /// What lies directly in it.
    fn items(&self, avoid: &[&Path]) -> Result<Vec<Item>, SubmissionError> {
        let mut items = match self {
            Part::Folder(location) => items_on_disk(location, avoid)?,
            Part::PackedFolder(members) => packed_items(members),
            Part::File(_) | Part::Link => Vec::new(),
        };
        let is_hidden = |name: &str| name == "__MACOSX" || (name.starts_with('.') && !name.starts_with("../"));
        items.retain(|item| !is_hidden(&item.name));
        items.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(items)
    }
}

fn items_on_disk(location: &Path, avoid: &[&Path]) -> Result<Vec<Item>, SubmissionError> {
    let unreadable = |error| SubmissionError::Unreadable(location.display().to_string(), error);
    let avoided_names: Vec<String> = avoid.iter().map(|other| folder::name_of(other)).collect();
    let mut items = Vec::new();
    for entry in fs::read_dir(location).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if avoided_names.contains(&name) && avoid.iter().any(|other| folder::is_same(other, &path)) {
            continue;
        }
        let part = match entry.file_type().map_err(unreadable)? {
            kind if kind.is_dir() => Part::Folder(path),
            kind if kind.is_file() => Part::File(File::on_disk(name.clone(), path)?),
            _ => Part::Link,
        };
        items.push(Item { name, part });
    }
    Ok(items)
}

fn packed_items(members: &[File]) -> Vec<Item> {
    let (mut items, mut folders) = (Vec::new(), BTreeMap::<&str, Vec<File>>::new());
    for member in members.iter().filter(|member| !member.path.is_empty()) {
        let name = match member.path.split_once('/') {
            None => member.path.clone(),
            Some(("" | "..", _)) => format!("{} (a path that leaves the download)", member.path),
            Some((folder, rest)) => {
                folders.entry(folder).or_default().push(member.clone().at(rest.to_owned()));
                continue;
            }
        };
        items.push(Item { name, part: Part::File(member.clone()) });
    }
    items.extend(
        folders.into_iter().map(|(name, members)| Item { name: name.to_owned(), part: Part::PackedFolder(members) }),
    );
    items
}
