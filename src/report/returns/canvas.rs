//! Canvas shows a returned file under the name of the student's own upload, so it must be a file of that kind.

use std::io;

use super::{docx, packed, pdf};
use crate::language::{self, Language};
use crate::outcome::{Lms, Row, Student, Upload};
use crate::report::feedback;

/// What the feedback is called within an archive.
const INNER_NAME: &str = "feedback.txt";

/// Its name and content. `None` for a student who only typed something in.
pub fn file(row: &Row) -> io::Result<Option<(String, Vec<u8>)>> {
    let (Some(user), Some(upload)) = (&row.student.id, upload_to_answer(row)) else { return Ok(None) };
    Ok(Some((name(row.student, user, upload), content(row, &upload.name)?)))
}

/// The one that was graded, or else the last that is source, or else the last.
fn upload_to_answer<'a>(row: &Row<'a>) -> Option<&'a Upload> {
    let is_entry = |upload: &Upload| row.results.iter().any(|record| record.file.as_ref() == Some(&upload.name));
    let is_source = |upload: &Upload| language::of_file(&upload.name).is_some();
    let is_zip = |upload: &Upload| extension(&upload.name) == "zip";
    row.student.uploads.iter().max_by_key(|upload| (is_entry(upload), is_source(upload), is_zip(upload), upload.id))
}

fn name(student: &Student, user: &str, upload: &Upload) -> String {
    // Canvas takes the first two numbers between underscores for the ids, so the name must not hold one.
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let who = match student.own_name() {
        name if name.split('_').any(is_number) => format!("to{}", name.replace('_', "")),
        name => name.to_owned(),
    };
    let late = if student.late && student.lms == Some(Lms::Canvas) { "LATE_" } else { "" };
    // It also ignores a file whose last part starts as a link's does.
    let is_like_a_link = upload.name.rsplit('_').next().is_some_and(|last| last.starts_with("link"));
    let original = if is_like_a_link { format!("feedback.{}", extension(&upload.name)) } else { upload.name.clone() };
    format!("{who}_{late}{user}_{}_{original}", upload.id)
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
}

fn content(row: &Row, name: &str) -> io::Result<Vec<u8>> {
    let text = feedback::plain(row);
    if let Some(format) = language::notebook_format(name) {
        return Ok(format.showing(&text).into_bytes());
    }
    if let Some(language) = language::of_file(name) {
        return Ok(above_source(language, &text, whole_source(row, name).unwrap_or_default()).into_bytes());
    }
    match extension(name).as_str() {
        "zip" => packed::zip([(INNER_NAME, text.as_bytes())]),
        "tar" => packed::tar(INNER_NAME, text.as_bytes()),
        "gz" | "tgz" => packed::gzip(&packed::tar(INNER_NAME, text.as_bytes())?),
        "docx" => docx::of(&text),
        "pdf" => Ok(pdf::of(&text)),
        _ => Ok(text.into_bytes()),
    }
}

/// The results keep only the start of a long one, which would pass for damage to their work.
fn whole_source<'a>(row: &Row<'a>, name: &str) -> Option<&'a str> {
    let source = row.results.iter().flat_map(|record| &record.sources).find(|source| source.path == name)?;
    Some(source.text.as_str()).filter(|text| !text.ends_with('…'))
}

fn above_source(language: &dyn Language, text: &str, source: &str) -> String {
    // A line that names an interpreter means that only where it is first.
    let first_line = source.split_inclusive('\n').next().unwrap_or_default();
    let interpreter = if first_line.starts_with("#!/") && first_line.ends_with('\n') { first_line } else { "" };
    // The empty line ends a comment that a last backslash would carry on.
    format!("{interpreter}{}\n{}", language.commented(text), &source[interpreter.len()..])
}
