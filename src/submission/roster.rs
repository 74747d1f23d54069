//! A class's folder or download, divided into students.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::Path;

use super::error::SubmissionError;
use super::file::Contents;
use super::files::Files;
use super::listing::{Item, Listing, Part};
use super::lms::canvas::{self, KnownUsers};
use super::lms::{Label, classroom, gradescope, moodle};
use super::names;
use crate::outcome::Student;
use crate::spec::Course;
use crate::text;

/// What a student might hand in by mistake, in place of their code.
const DOCUMENT_EXTENSIONS: [&str; 2] = ["pdf", "docx"];

pub struct Roster {
    /// In order of name.
    pub hand_ins: Vec<HandIn>,
    /// What was left out, or may have been misread.
    pub warnings: Vec<String>,
}

/// One student, and where their files are. None has been read yet.
pub struct HandIn {
    pub student: Student,
    parts: Vec<Part>,
}

/// Parts with the same owner make one hand-in.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Owner {
    name: String,
    id: Option<String>,
    /// Its place in the listing, unless an LMS's label says that it belongs with others.
    place: Option<usize>,
}

#[derive(Default)]
struct HandIns(BTreeMap<Owner, HandIn>);

impl HandIn {
    pub fn files(&self) -> Result<Files, SubmissionError> {
        let mut contents = Contents::default();
        for part in &self.parts {
            contents.append(part.contents()?);
        }
        let mut files = Files::opening_archives(contents)?;
        if self.parts.iter().any(|part| matches!(part, Part::Link)) {
            files.others.push("a link".to_owned());
        }
        Ok(files)
    }
}

impl Roster {
    /// Leaves out the folders in `avoid`, should they lie among the students'.
    pub fn read(path: &Path, course: &Course, avoid: &[&Path], known: &KnownUsers) -> Result<Roster, SubmissionError> {
        let Listing { items, holder, mut warnings } = Listing::read(path, course, avoid)?;
        let mut submitters = gradescope_submitters(&items)?;
        let labels = labels(&items, known);
        let has_folders = items.iter().any(|item| item.part.is_folder());
        let (mut found, mut ignored) = (HandIns::default(), Vec::new());
        for (place, (Item { name, part }, label)) in items.into_iter().zip(labels).enumerate() {
            if let Some(students) = submitters.remove(&name).filter(|students| !students.is_empty()) {
                for student in students {
                    found.add(student, Some(place), part.clone());
                }
            } else if let Some(label) = label {
                found.add_labelled(label, part);
            } else if let Some(name) = student_name(&name, &part, has_folders, course) {
                found.add(Student { name, ..Student::default() }, Some(place), part);
            } else if name != gradescope::METADATA {
                ignored.push(name);
            }
        }
        if !ignored.is_empty() {
            warnings.push(format!("these are no student's, and were left out: {}", text::listed(&ignored)));
        }
        let mut hand_ins: Vec<HandIn> = found.0.into_values().collect();
        let students = hand_ins.iter_mut().map(|hand_in| &mut hand_in.student);
        classroom::add_logins(students.filter(|student| student.lms.is_none()).collect(), &holder, course);
        tell_apart(&mut hand_ins);
        Ok(Roster { hand_ins, warnings })
    }
}

impl HandIns {
    fn add(&mut self, mut student: Student, place: Option<usize>, part: Part) {
        student.name = names::composed(&student.name);
        let owner =
            Owner { name: student.name.to_lowercase(), id: student.id.clone().or(student.email.clone()), place };
        let is_late = student.late;
        let hand_in = self.0.entry(owner).or_insert(HandIn { student, parts: Vec::new() });
        hand_in.student.late |= is_late;
        hand_in.parts.push(part);
    }

    fn add_labelled(&mut self, label: Label, mut part: Part) {
        if let Part::File(file) = &mut part {
            file.upload = label.upload;
            if let Some(original) = label.original {
                file.path = original;
            }
        }
        self.add(label.student, None, part);
    }
}

/// One for each item.
fn labels(items: &[Item], known: &KnownUsers) -> Vec<Option<Label>> {
    // Canvas makes no folders.
    let is_not_moodles_file = |item: &&Item| !item.part.is_folder() && moodle::label(&item.name).is_none();
    let files: Vec<&str> = items.iter().filter(is_not_moodles_file).map(|item| item.name.as_str()).collect();
    let mut by_canvas = canvas::labels(&files, known);
    items.iter().map(|item| by_canvas.remove(item.name.as_str()).or_else(|| moodle::label(&item.name))).collect()
}

/// Whose something is in a folder of the instructor's own making, if anyone's.
fn student_name(name: &str, part: &Part, has_folders: bool, course: &Course) -> Option<String> {
    let Part::File(file) = part else { return Some(name.to_owned()) };
    let is_mistaken = file.is_source() || names::has_extension(name, &DOCUMENT_EXTENSIONS);
    let is_work = names::is_never_data(name) || course.takes(name) || (!has_folders && is_mistaken);
    is_work.then(|| names::archive_stem(name).unwrap_or_else(|| file.stem().to_owned()))
}

fn gradescope_submitters(items: &[Item]) -> Result<BTreeMap<String, Vec<Student>>, SubmissionError> {
    let Some(Item { name, part: Part::File(file) }) = items.iter().find(|item| item.name == gradescope::METADATA)
    else {
        return Ok(BTreeMap::new());
    };
    let metadata = file.read_up_to(gradescope::MAX_METADATA_MB)?;
    gradescope::submitters(&text::decode(&metadata))
        .map_err(|error| SubmissionError::Unreadable(name.clone(), io::Error::other(error)))
}

/// Adds an id, or else a number, to names that are shared.
fn tell_apart(hand_ins: &mut [HandIn]) {
    let mut counts = HashMap::<String, usize>::new();
    for hand_in in hand_ins.iter() {
        *counts.entry(hand_in.student.name.clone()).or_default() += 1;
    }
    let mut taken: HashSet<String> = counts.keys().cloned().collect();
    for student in hand_ins.iter_mut().map(|hand_in| &mut hand_in.student) {
        if counts[&student.name] == 1 && !student.name.is_empty() {
            continue;
        }
        let numbers = (1..).map(|number: usize| number.to_string());
        let marks = student.id.iter().chain(&student.email).cloned().chain(numbers);
        let mut candidates = marks.map(|mark| format!("{} ({mark})", student.name).trim_start().to_owned());
        let unique = candidates.find(|candidate| taken.insert(candidate.clone()));
        student.name = unique.unwrap_or_default();
    }
}
