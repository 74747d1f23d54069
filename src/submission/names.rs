//! What the name of a file or folder tells about it.

use std::iter::successors;

use unicode_normalization::UnicodeNormalization;

use crate::language::{self, Languages, litter};
use crate::text;

/// Files that mark their folder as a copy of a problem, or as a class's results.
const OUR_MARKS: [&str; 3] = ["problem.yaml", "problem.yml", ".grade-files"];

const ARCHIVE_EXTENSIONS: [&str; 9] = ["zip", "zipx", "tar", "tgz", "tbz", "tbz2", "txz", "7z", "rar"];
/// These hold one file, which may be a tar.
const COMPRESSION_EXTENSIONS: [&str; 5] = ["gz", "bz2", "xz", "zst", "lz"];
const MAX_COPY_MARKS: usize = 8;

pub fn is_litter(name: &str) -> bool {
    litter::is_litter(name) || litter::PACKAGE_FOLDERS.contains(&name)
}

/// The files that mark their folder as no part of a submission.
pub fn foreign_folder_marks() -> impl Iterator<Item = &'static str> {
    litter::TOOL_MARKS.into_iter().chain(OUR_MARKS)
}

/// Whether it may hold an answer, as opposed to data.
pub fn is_source_or_archive(name: &str) -> bool {
    language::of_file(name).is_some() || archive_stem(name).is_some()
}

/// Whether that holds whatever the problem. Only these count towards the limits on source before one is known.
pub fn is_never_data(name: &str) -> bool {
    Languages::never_data().of_file(name).is_some() || archive_stem(name).is_some()
}

/// The stem and the extension, which may be empty.
pub fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub fn joined(stem: &str, extension: &str) -> String {
    if extension.is_empty() { stem.to_owned() } else { format!("{stem}.{extension}") }
}

pub fn has_extension(name: &str, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| split(name).1.eq_ignore_ascii_case(extension))
}

/// `hw` for `hw.zip` and `hw.tar.gz`, and `hw-1` for Canvas's `hw.tar-1.gz`. `None` for what is no archive.
pub fn archive_stem(name: &str) -> Option<String> {
    let stem = split(name).0;
    if has_extension(name, &ARCHIVE_EXTENSIONS) {
        return Some(stem.to_owned());
    }
    if !has_extension(name, &COMPRESSION_EXTENSIONS) {
        return None;
    }
    let inner = successors(Some(stem), |stem| without_last_copy_mark(stem)).take(MAX_COPY_MARKS + 1).last()?;
    let (inner_stem, inner_extension) = split(inner);
    if inner_extension.eq_ignore_ascii_case("tar") {
        return Some(format!("{inner_stem}{}", &stem[inner.len()..]));
    }
    let names_a_kind = !inner_extension.is_empty() && inner_extension.chars().all(char::is_alphabetic);
    let is_compressed_data =
        names_a_kind && Languages::never_data().of_file(inner).is_none() && !has_extension(inner, &ARCHIVE_EXTENSIONS);
    if is_compressed_data { None } else { Some(stem.to_owned()) }
}

/// `stem`, and then what it may be a copy of: `lab-1 (2)`, `lab-1`, `lab`.
pub fn originals(stem: &str) -> impl Iterator<Item = &str> {
    successors(Some(stem), |stem| without_copy_prefix(stem).or_else(|| without_last_copy_mark(stem)))
        .take(MAX_COPY_MARKS + 1)
}

pub fn without_copy_marks(stem: &str) -> &str {
    originals(stem).last().unwrap_or(stem)
}

/// Colab and Google Drive name a copy so. Its spaces may not survive a download.
fn without_copy_prefix(stem: &str) -> Option<&str> {
    ["Copy of ", "Copy_of_"].into_iter().find_map(|prefix| stem.strip_prefix(prefix))
}

/// Browsers and LMSs name a second copy `main (1)`, `main-2` or `main-UUID`.
fn without_last_copy_mark(stem: &str) -> Option<&str> {
    const UUID_MARK_BYTES: usize = 37;
    if let Some((original, number)) = stem.strip_suffix(')').and_then(|stem| stem.rsplit_once('('))
        && text::is_digits(number)
    {
        return Some(original.trim_end());
    }
    if let Some((original, mark)) = stem.len().checked_sub(UUID_MARK_BYTES).and_then(|at| stem.split_at_checked(at))
        && mark.starts_with('-')
        && mark.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    {
        return Some(original);
    }
    let (original, number) = stem.rsplit_once('-')?;
    text::is_digits(number).then_some(original.trim_end())
}

/// In the usual Unicode form. macOS keeps an accent apart from its letter.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// What to say of names whose bytes are not UTF-8.
pub fn misread(names: &[String]) -> String {
    format!(
        "These names are not in UTF-8, so some of their letters may be wrong: {}. Rename them, or pack them again with UTF-8 names.",
        text::listed(names)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_archive_keeps_its_copy_mark() {
        for (name, stem) in
            [("hw.ZIP", "hw"), ("hw.tar.gz", "hw"), ("hw.tar-1.gz", "hw-1"), ("hw.tar (2).gz", "hw (2)")]
        {
            assert_eq!(archive_stem(name).as_deref(), Some(stem));
        }
        assert_eq!(archive_stem("words.txt.gz"), None);
    }

    #[test]
    fn copy_marks_come_off_one_at_a_time() {
        let stem = "lab-1-0b9f3c52-7d1e-4a60-9c35-123456789012 (2)";
        assert_eq!(originals(stem).skip(2).collect::<Vec<_>>(), ["lab-1", "lab"]);
    }
}
