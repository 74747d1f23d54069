//! A class as zips: what `grade class` writes, and what it reads.

use std::io::{self, Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::gathering::Classwork;
use crate::language;
use crate::report::class_folder;
use crate::server::limits::{self, MB};
use crate::server::refusal::Refusal;
use crate::server::store::User;
use crate::server::work::Work;
use crate::spec::Problem;
use crate::submission::is_one_students;

/// Well within what a file system takes for one name.
const FOLDER_BYTES: usize = 200;
/// Windows makes no folder of these names, with or without a digit or an extension after them.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

struct Zip(ZipWriter<Cursor<Vec<u8>>>);

impl Zip {
    fn new() -> Zip {
        Zip(ZipWriter::new(Cursor::new(Vec::new())))
    }

    fn add(&mut self, path: &str, content: &[u8]) -> io::Result<()> {
        self.0.start_file(path, SimpleFileOptions::default().unix_permissions(0o644))?;
        self.0.write_all(content)
    }

    fn finish(self) -> Result<Vec<u8>, Refusal> {
        Ok(self.0.finish().map_err(Refusal::our_fault)?.into_inner())
    }
}

impl Classwork {
    pub fn results_zip(&self) -> Result<Vec<u8>, Refusal> {
        let mut zip = Zip::new();
        class_folder::each_file(&self.class()?, |path, content| zip.add(path, content)).map_err(Refusal::our_fault)?;
        zip.finish()
    }

    /// Each file is at `LOGIN/PROBLEM/PATH`.
    pub fn submissions_zip(&self) -> Result<Vec<u8>, Refusal> {
        let (mut zip, mut bytes) = (Zip::new(), 0);
        self.each_member(|member| {
            for (problem, grade) in self.scope.problems().zip(&member.grades) {
                let Some(id) = member.submission(problem, grade) else { continue };
                for (path, content) in files(self.work(id)?, problem)? {
                    bytes += content.len();
                    if bytes > limits::SUBMISSIONS_ZIP_MB * MB {
                        let most = limits::SUBMISSIONS_ZIP_MB;
                        return Err(Refusal::invalid(format!("That is over {most} MB. Take one problem at a time.")));
                    }
                    let path = format!("{}/{}/{path}", folder_of(&member.account.user), problem.id);
                    zip.add(&path, &content).map_err(Refusal::our_fault)?;
                }
            }
            Ok(())
        })?;
        zip.finish()
    }
}

/// Their paths passed [`Work::check`] when they were handed in, so none leaves its folder.
fn files(mut work: Work, problem: &Problem) -> Result<Vec<(String, Vec<u8>)>, Refusal> {
    set_rivals_aside(&mut work, problem);
    // Code may import by this name. A hidden folder would be passed over.
    let folder = work.folder.filter(|folder| *folder != problem.id && !folder.starts_with('.'));
    let folder = folder.map(|folder| folder + "/").unwrap_or_default();
    let mut files = Vec::new();
    for (path, text) in work.files {
        files.push((format!("{folder}{path}"), text.into_bytes()));
    }
    for (path, encoded) in work.binary_files {
        files.push((format!("{folder}{path}"), BASE64.decode(encoded).map_err(Refusal::our_fault)?));
    }
    Ok(files)
}

/// A zip cannot name the file to grade. Where another would be picked, the sources that were not used get `.unused`.
fn set_rivals_aside(work: &mut Work, problem: &Problem) {
    if work.entry.is_none() && work.borrowed.is_empty() {
        return;
    }
    let Ok(judged) = work.submission(problem) else { return };
    let untold = Work { entry: None, borrowed: Default::default(), ..work.clone() };
    if untold.submission(problem).is_ok_and(|picked| picked.file == judged.file) {
        return;
    }
    let name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let helpers = judged.files_in_use().into_iter().filter(|path| *path != judged.code.entry);
    let used: Vec<String> = helpers.chain(judged.tests.iter().map(String::as_str)).map(name).collect();
    let is_rival = |path: &str| path != judged.file && language::of_file(path).is_some() && !used.contains(&name(path));
    let rivals: Vec<(String, String)> = work.files.extract_if(.., |path, _| is_rival(path)).collect();
    for (path, text) in rivals {
        let aside = format!("{path}.unused");
        if !work.binary_files.contains_key(&aside) {
            work.files.entry(aside).or_insert(text);
        }
    }
}

/// Their login, unless a file system or `grade class` would take that for something else. No login holds a `~`.
fn folder_of(user: &User) -> String {
    let login = &user.login;
    let stem = login.split('.').next().unwrap_or_default();
    let is_device = DEVICES.contains(&stem.strip_suffix(|c: char| c.is_ascii_digit()).unwrap_or(stem));
    if !is_device && !login.ends_with('.') && login.len() <= FOLDER_BYTES && !is_one_students(login) {
        return login.clone();
    }
    let letters: String = login.chars().filter(|c| c.is_alphanumeric()).take(40).collect();
    format!("{letters}~{}", user.id)
}
