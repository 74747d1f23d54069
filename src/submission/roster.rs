//! A class's folder or download, divided into students.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::files::{is_same, is_wanted};
use super::{File, Files, SubmissionError, archive, lms};
use crate::outcome::Student;
use crate::spec::Course;
use crate::text;

pub struct Roster {
    /// In order of name.
    pub hand_ins: Vec<HandIn>,
    /// Things at the top that are no student's.
    pub ignored: Vec<String>,
}

/// One student, and where their files are. None has been read yet.
pub struct HandIn {
    pub student: Student,
    parts: Vec<Part>,
}

#[derive(Clone)]
enum Part {
    Folder(PathBuf),
    ZippedFolder(Vec<File>),
    File(File),
    /// A link, which could lead to anyone's work.
    Nothing,
}

type Listing = Vec<(String, Part)>;

impl HandIn {
    pub fn files(&self) -> Result<Files, SubmissionError> {
        let mut all = Files::default();
        for part in &self.parts {
            let found = match part {
                Part::Folder(folder) => Files::under(folder, None)?,
                Part::ZippedFolder(members) => archive::sifted("the download", members.clone())?,
                Part::File(file) => archive::sifted("the download", vec![file.clone()])?,
                Part::Nothing => Files { others: vec!["a link".to_owned()], ..Files::default() },
            };
            all.files.extend(found.files);
            all.notes.extend(found.notes);
            all.others.extend(found.others);
        }
        all.unzipped()
    }
}

impl Roster {
    /// Leaves out the folders in `avoid`, should they lie among the students'.
    pub fn read(path: &Path, course: &Course, avoid: &[&Path]) -> Result<Roster, SubmissionError> {
        let zipped = !path.is_dir();
        let top = if zipped {
            Part::ZippedFolder(archive::members(&File::on_disk(path.display().to_string(), path.to_owned())?)?)
        } else {
            Part::Folder(path.to_owned())
        };
        let mut listing = list(&top, avoid)?;
        while let [(name, only)] = listing.iter().filter(|item| could_be_a_student(item)).collect::<Vec<_>>()[..]
            && lms::parse(name, true).is_none()
            && let Ok(inner) = list(only, avoid)
            && is_wrapper(&inner, course, zipped)
        {
            listing = inner;
        }
        let mut submitters = gradescope_submitters(&listing)?;
        let not_canvas = only_looks_like_canvas(&listing);
        let has_folders = listing.iter().any(|(_, part)| part.is_folder());
        let (mut by_key, mut ignored) = (BTreeMap::<(String, String, String), HandIn>::new(), Vec::new());
        for (name, part) in listing {
            let plain = |name: &str| vec![Student { name: name.to_owned(), ..Student::default() }];
            let (students, part, key) = match (
                submitters.remove(&name).filter(|students| !students.is_empty()),
                lms::parse(&name, part.is_folder() || not_canvas),
                part,
            ) {
                (Some(students), _, part) => (students, part, name),
                (_, Some((student, original)), Part::File(file)) => (
                    vec![student],
                    Part::File(if original.is_empty() { file } else { File { path: original, ..file } }),
                    String::new(),
                ),
                (_, Some((student, _)), part) => (vec![student], part, String::new()),
                (_, _, Part::File(file)) if is_wanted(&name) || (!has_folders && is_document(&name)) => {
                    (plain(file.stem()), Part::File(file), name)
                }
                (_, _, Part::File(_)) => {
                    ignored.extend((name != lms::GRADESCOPE_METADATA).then_some(name));
                    continue;
                }
                (_, _, part) => (plain(&name), part, name),
            };
            for student in students {
                let key = (
                    student.name.to_lowercase(),
                    student.id.clone().or(student.email.clone()).unwrap_or_default(),
                    key.clone(),
                );
                by_key.entry(key).or_insert(HandIn { student, parts: Vec::new() }).parts.push(part.clone());
            }
        }
        let mut hand_ins: Vec<HandIn> = by_key.into_values().collect();
        tell_apart(&mut hand_ins);
        Ok(Roster { hand_ins, ignored })
    }
}

impl Part {
    fn is_folder(&self) -> bool {
        matches!(self, Part::Folder(_) | Part::ZippedFolder(_))
    }
}

/// What a student might hand in by mistake, in place of their code.
fn is_document(name: &str) -> bool {
    [".pdf", ".docx", ".ipynb", ".rar", ".7z", ".gz"].iter().any(|ending| name.ends_with(ending))
}

fn list(part: &Part, avoid: &[&Path]) -> Result<Listing, SubmissionError> {
    let mut listing = Listing::new();
    match part {
        Part::Folder(folder) => {
            let unreadable = |error| SubmissionError::Unreadable(folder.display().to_string(), error);
            for entry in fs::read_dir(folder).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                let (name, kind, path) = (
                    entry.file_name().to_string_lossy().into_owned(),
                    entry.file_type().map_err(unreadable)?,
                    entry.path(),
                );
                if !avoid.iter().any(|other| other.file_name() == path.file_name() && is_same(other, &path)) {
                    let part = if kind.is_dir() {
                        Part::Folder(path)
                    } else if kind.is_file() {
                        Part::File(File::on_disk(name.clone(), path)?)
                    } else {
                        Part::Nothing
                    };
                    listing.push((name, part));
                }
            }
        }
        Part::ZippedFolder(members) => {
            let mut folders = BTreeMap::<&str, Vec<File>>::new();
            for member in members.iter().filter(|member| !member.path.is_empty()) {
                match member.path.split_once('/') {
                    Some((folder, rest)) if !matches!(folder, "" | "..") => {
                        folders.entry(folder).or_default().push(File { path: rest.to_owned(), ..member.clone() })
                    }
                    Some(_) => listing.push((
                        format!("{} (a path that leaves the download)", member.path),
                        Part::File(member.clone()),
                    )),
                    None => listing.push((member.path.clone(), Part::File(member.clone()))),
                }
            }
            listing.extend(folders.into_iter().map(|(name, members)| (name.to_owned(), Part::ZippedFolder(members))));
        }
        Part::File(_) | Part::Nothing => {}
    }
    listing.retain(|(name, _)| name != "__MACOSX" && (!name.starts_with('.') || name.starts_with("../")));
    listing.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(listing)
}

fn could_be_a_student((name, part): &(String, Part)) -> bool {
    part.is_folder() || is_wanted(name) || is_from_lms(name, part)
}

fn is_from_lms(name: &str, part: &Part) -> bool {
    name == lms::GRADESCOPE_METADATA || lms::parse(name, part.is_folder()).is_some()
}

/// Whether a lone folder with these contents holds the class, and is not its only student.
fn is_wrapper(inner: &Listing, course: &Course, zipped: bool) -> bool {
    let is_answer =
        |(name, _): &(String, Part)| course.named_like(name).is_some() || name.to_lowercase().starts_with("main.");
    let has_answer = |(_, part): &&(String, Part)| list(part, &[]).is_ok_and(|listing| listing.iter().any(is_answer));
    let several =
        inner.iter().filter(|item| could_be_a_student(item)).filter(|item| zipped || has_answer(item)).nth(1).is_some();
    inner.iter().any(|(name, part)| is_from_lms(name, part)) || (several && !inner.iter().any(is_answer))
}

/// In a real download, no two files share the ids that Canvas puts before their own names.
fn only_looks_like_canvas(listing: &Listing) -> bool {
    let mut prefixes = HashSet::new();
    let files = listing.iter().filter(|(name, part)| !part.is_folder() && !name.contains("assignsubmission"));
    let mut prefixed = files.filter_map(|(name, _)| name.strip_suffix(&lms::parse(name, false)?.1));
    prefixed.any(|prefix| !prefixes.insert(prefix))
}

fn gradescope_submitters(listing: &Listing) -> Result<BTreeMap<String, Vec<Student>>, SubmissionError> {
    let Some((name, Part::File(file))) = listing.iter().find(|(name, _)| name == lms::GRADESCOPE_METADATA) else {
        return Ok(BTreeMap::new());
    };
    lms::gradescope_submitters(&text::decode(&file.read_up_to(512)?))
        .map_err(|error| SubmissionError::Unreadable(name.clone(), std::io::Error::other(error)))
}

/// Adds an id, or else a number, to names that are shared.
fn tell_apart(hand_ins: &mut [HandIn]) {
    let mut counts = HashMap::<String, usize>::new();
    hand_ins.iter().for_each(|hand_in| *counts.entry(hand_in.student.name.clone()).or_default() += 1);
    let mut taken: HashSet<String> = counts.keys().cloned().collect();
    for Student { name, id, email, .. } in hand_ins.iter_mut().map(|hand_in| &mut hand_in.student) {
        if counts[name] > 1 || name.is_empty() {
            let marks = id.iter().chain(&*email).cloned().chain((1..).map(|number: usize| number.to_string()));
            let unique = marks
                .map(|mark| format!("{name} ({mark})").trim_start().to_owned())
                .find(|candidate| taken.insert(candidate.clone()));
            *name = unique.unwrap_or_default();
        }
    }
}
