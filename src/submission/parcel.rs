//! A student's files, read and made small enough to travel to a server, where they must earn the same grade.

use super::error::SubmissionError;
use super::file::{Contents, File};
use super::files::Files;
use super::layout::Paths;
use super::limits::{self, MB};
use super::mentions::Mentions;
use super::{archive, data, names};
use crate::sandbox::SourceFile;
use crate::text;

/// A report or a picture that the student's code does not name goes along if it is small, as a provided file may.
const SMALL_DOCUMENT_BYTES: u64 = MB;

/// What the server takes.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub megabytes: u64,
    pub files: usize,
    /// What is wrong with a path, if anything.
    pub fault_of: fn(&str) -> Option<&'static str>,
}

#[derive(Default)]
pub struct Parcel {
    pub files: Vec<SourceFile>,
    /// The name of the folder that their paths start from, by which they may import each other.
    pub folder: Option<String>,
    /// The paths of the sources that came along only in case the answer needs them.
    pub borrowed: Vec<String>,
    /// What was left out.
    pub notes: Vec<String>,
}

impl Parcel {
    /// Fails rather than leave out a source, or data that the code names.
    pub fn of(files: &[File], entry: Option<&str>, capacity: Capacity) -> Result<Parcel, SubmissionError> {
        let folder = files.first().and_then(|file| file.root.as_deref()).map(str::to_owned);
        let parcel = Parcel { folder: folder.filter(|name| (capacity.fault_of)(name).is_none()), ..Parcel::default() };
        let mut packing = Packing { parcel, capacity, room: capacity.megabytes * MB, paths: Paths::default() };
        let mut mentions = Mentions::default();
        for file in files {
            let Some(language) = file.language() else { continue };
            let bytes = match file.read_portable_source() {
                Ok(bytes) => bytes,
                Err(error) if error.is_our_trouble() || entry == Some(&file.path) => return Err(error),
                // Only the problem can tell whether this is the file to grade, so it goes as it is.
                Err(error) => file.read_up_to(capacity.megabytes).map_err(|_| error)?,
            };
            let text = if file.is_notebook() { File::in_memory(&file.path, &bytes).text()? } else { file.text()? };
            mentions.add(language, &text);
            packing.add(file, bytes)?;
        }
        packing.add_data(files.iter().filter(|file| !file.is_source()).collect(), &mentions)?;
        Ok(packing.parcel)
    }

    /// One uploaded file, or what it holds if it is an archive.
    pub fn of_upload(name: &str, bytes: &[u8], capacity: Capacity) -> Result<Parcel, SubmissionError> {
        let file = File::in_memory(name, bytes);
        if names::archive_stem(name).is_none() {
            return Parcel::of(&archive::without_litter(name, vec![file])?, Some(name), capacity);
        }
        let mut allowance = archive::Allowance::for_a_student();
        let mut contents = archive::open(&file, &mut allowance)?;
        // The archive itself stands as the outermost folder.
        unwrap_folder(&mut contents);
        unwrap_folder(&mut contents);
        let found = Files::opening_archives_within(contents, allowance)?;
        let mut parcel = Parcel::of(&found.files, None, capacity)?;
        parcel.notes.splice(..0, found.notes);
        Ok(parcel)
    }
}

/// Takes off the folder that holds everything, if there is one.
fn unwrap_folder(contents: &mut Contents) {
    let Some((name, _)) = contents.files.first().and_then(|file| file.path.split_once('/')) else { return };
    let (name, prefix) = (name.to_owned(), format!("{name}/"));
    if contents.files.iter().all(|file| file.path.starts_with(&prefix)) {
        for file in &mut contents.files {
            file.path.drain(..prefix.len());
            file.root = Some(name.as_str().into());
        }
    }
}

struct Packing {
    parcel: Parcel,
    capacity: Capacity,
    /// In bytes.
    room: u64,
    paths: Paths,
}

impl Packing {
    fn fits(&self, size: u64) -> bool {
        size <= self.room && self.parcel.files.len() < self.capacity.files
    }

    fn limit(&self) -> String {
        format!("{} MB and {} files in all", self.capacity.megabytes, self.capacity.files)
    }

    fn no_room_for(&self, file: &File) -> SubmissionError {
        SubmissionError::TooLarge(format!("with {}, this submission", file.path), self.limit())
    }

    fn add(&mut self, file: &File, bytes: Vec<u8>) -> Result<(), SubmissionError> {
        if let Some(fault) = (self.capacity.fault_of)(&file.path) {
            let error = SubmissionError::BadName(text::clip(&file.path, 100), fault);
            if file.is_source() {
                return Err(error);
            }
            self.parcel.notes.push(error.as_note());
        } else if !self.fits(bytes.len() as u64) {
            return Err(self.no_room_for(file));
        } else if self.paths.take(&file.path) {
            self.room -= bytes.len() as u64;
            self.parcel.files.push(SourceFile::new(file.path.clone(), bytes));
            if file.is_borrowed && file.is_source() {
                self.parcel.borrowed.push(file.path.clone());
            }
        }
        Ok(())
    }

    fn add_data(&mut self, mut files: Vec<&File>, mentions: &Mentions) -> Result<(), SubmissionError> {
        // With no code, nothing tells what is wanted.
        let has_code = !self.parcel.files.is_empty();
        let is_small_document =
            |file: &File| file.size <= SMALL_DOCUMENT_BYTES && names::archive_stem(file.name()).is_none();
        files.retain(|file| !data::stands_in_for_source(file));
        files.retain(|file| !has_code || data::could_be_wanted(file, mentions) || is_small_document(file));
        files.sort_by_cached_key(|file| (!data::is_pointed_at(file, mentions), file.size));
        let mut left_out = Vec::new();
        for file in files {
            if self.fits(file.size) {
                match file.read_up_to(self.capacity.megabytes) {
                    Ok(bytes) => self.add(file, bytes)?,
                    Err(error) if error.is_our_trouble() => return Err(error),
                    Err(error) => self.parcel.notes.push(error.as_note()),
                }
            } else if !has_code || (data::is_pointed_at(file, mentions) && file.size <= limits::ALL_DATA_MB * MB) {
                return Err(self.no_room_for(file));
            } else {
                left_out.push(&file.path);
            }
        }
        if !left_out.is_empty() {
            let note =
                format!("The server takes {}, so these were left out: {}.", self.limit(), text::listed(left_out));
            self.parcel.notes.push(note);
        }
        Ok(())
    }
}
