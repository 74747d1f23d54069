//! A class's folder or download, divided into students.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::Path;

use super::error::SubmissionError;
use super::file::Contents;
use super::files::Files;
use super::listing::{Item, Listing, Part};
use super::lms::attempt::{self, Attempt};
use super::lms::canvas::{self, KnownUsers};
use super::lms::{self, Label, blackboard, brightspace, classroom, gradescope, moodle};
use super::names;
use crate::outcome::{Lms, Student, Upload};
use crate::spec::Course;
use crate::text;

/// What a student might hand in by mistake, in place of their code.
const DOCUMENT_EXTENSIONS: [&str; 2] = ["pdf", "docx"];
const MAX_RECEIPT_MB: u64 = 1;

const MAX_ATTEMPTS_READ: usize = 100;

pub struct Roster {
    /// In order of name.
    pub hand_ins: Vec<HandIn>,
    /// What was left out, or may have been misread.
    pub warnings: Vec<String>,
}

/// One student, and where their files are. None has been read yet.
pub struct HandIn {
    pub student: Student,
    /// Each with the attempt that it is of, where the download holds earlier ones too.
    parts: Vec<(Part, Option<Attempt>)>,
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
    /// Where there are attempts, those of the last that has any source. A report may have been added after the code.
    pub fn files(&self) -> Result<Files, SubmissionError> {
        let mut attempts: Vec<&Attempt> = self.parts.iter().filter_map(|(_, attempt)| attempt.as_ref()).collect();
        let mut latest = None;
        for _ in 0..MAX_ATTEMPTS_READ {
            let mut notes = Vec::new();
            let last = attempt::last(attempts.iter().copied(), &mut notes)
                .map_err(|error| SubmissionError::Unreadable("The attempts".to_owned(), io::Error::other(error)))?;
            if latest.is_some() {
                notes = vec!["This is the last attempt that had any source in it.".to_owned()];
            }
            let files = self.files_of(&last, notes)?;
            if files.files.iter().any(|file| file.is_source()) {
                return Ok(files);
            }
            latest.get_or_insert(files);
            attempts.retain(|attempt| !last.contains(attempt));
            if attempts.is_empty() {
                break;
            }
        }
        Ok(latest.unwrap_or_default())
    }

    fn files_of(&self, attempts: &[&Attempt], notes: Vec<String>) -> Result<Files, SubmissionError> {
        let mut contents = Contents { notes, ..Contents::default() };
        for (part, attempt) in &self.parts {
            if attempt.as_ref().is_none_or(|attempt| attempts.contains(&attempt)) {
                contents.append(part.contents()?);
            }
        }
        let mut files = Files::opening_archives(contents)?;
        if self.parts.iter().any(|(part, _)| matches!(part, Part::Link)) {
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
        let is_brightspaces = labels.iter().flatten().any(|label| label.student.lms == Some(Lms::Brightspace));
        let has_folders = items.iter().any(|item| item.part.is_folder());
        let (mut found, mut ignored) = (HandIns::default(), Vec::new());
        for (place, (Item { name, part }, label)) in items.into_iter().zip(labels).enumerate() {
            if let Some(students) = submitters.remove(&name).filter(|students| !students.is_empty()) {
                for student in students {
                    found.of(student, Some(place)).parts.push((part.clone(), None));
                }
            } else if let Some(label) = label {
                found.add_labelled(label, part);
            } else if is_brightspaces && name == brightspace::INDEX {
                continue;
            } else if let Some(name) = student_name(&name, &part, has_folders, course) {
                found.of(Student { name, ..Student::default() }, Some(place)).parts.push((part, None));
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
    /// Theirs, which is new if they have none yet.
    fn of(&mut self, mut student: Student, place: Option<usize>) -> &mut HandIn {
        student.name = names::composed(&student.name);
        let owner =
            Owner { name: student.name.to_lowercase(), id: student.id.clone().or(student.email.clone()), place };
        let is_late = student.late;
        let hand_in = self.0.entry(owner).or_insert(HandIn { student, parts: Vec::new() });
        hand_in.student.late |= is_late;
        hand_in
    }

    fn add_labelled(&mut self, label: Label, mut part: Part) {
        let hand_in = self.of(label.student, None);
        if label.is_receipt {
            return;
        }
        if let Part::File(file) = &mut part {
            file.upload = label.upload;
            if let Some(original) = label.original {
                file.path = original;
            }
            if let Some(id) = label.upload {
                hand_in.student.uploads.push(Upload { id, name: file.path.clone() });
            }
        }
        hand_in.parts.push((part, label.attempt));
    }
}

/// One for each item.
fn labels(items: &[Item], known: &KnownUsers) -> Vec<Option<Label>> {
    let mut by_canvas = canvas::labels(&canvas_candidates(items), known);
    let names: Vec<&str> = items.iter().map(|item| item.name.as_str()).collect();
    let mut by_blackboard = blackboard::labels(&names, |name| receipt(items, name));
    let label = |name| {
        by_canvas
            .remove(name)
            .or_else(|| moodle::label(name))
            .or_else(|| by_blackboard.remove(name))
            .or_else(|| brightspace::label(name))
    };
    names.into_iter().map(label).collect()
}

/// A name may fit both Canvas and another system, as students choose how it ends. The rest of the download decides.
fn canvas_candidates(items: &[Item]) -> Vec<&str> {
    // Canvas makes no folders.
    let files = items.iter().filter(|item| !item.part.is_folder()).map(|item| item.name.as_str());
    let (disputed, mut candidates): (Vec<&str>, Vec<&str>) = files.partition(|name| lms::is_one_students(name));
    let only_canvas = candidates.iter().filter(|name| canvas::could_have_named(name)).count();
    if only_canvas > disputed.len() {
        candidates.extend(disputed);
    }
    candidates
}

/// `items` are in order of name.
fn receipt(items: &[Item], name: &str) -> Option<String> {
    let at = items.binary_search_by(|item| item.name.as_str().cmp(name)).ok()?;
    let Part::File(file) = &items[at].part else { return None };
    Some(text::decode(&file.read_up_to(MAX_RECEIPT_MB).ok()?).into_owned())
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
