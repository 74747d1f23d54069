//! The files that a course is handed out as, and writing them without replacing any.

use std::io;
use std::path::Path;

use crate::sandbox::SourceFile;
use crate::spec::Problem;
use crate::{language, text};

/// What a student starts from in one language: the problem's `starter/`, or else one made from its interface.
pub fn starter(problem: &Problem, language: &'static dyn language::Language) -> Vec<SourceFile> {
    let mut files = problem.starter.clone();
    let is_data = |file: &SourceFile| problem.source_languages().of_file(&file.path).is_none();
    files.retain(|file| is_data(file) || language.has_extension_of(&file.path));
    let is_test = |file: &SourceFile| problem.is_own_test(&file.path, &language::source_of(file));
    if files.iter().all(|file| is_data(file) || is_test(file)) {
        files.push(SourceFile::new(language.file_name(&problem.module), language.starter(problem.job())));
    }
    if !files.iter().any(is_test) {
        files.extend(problem.test_starter());
    }
    files
}

/// Writes new files under `folder`. It fails before it would replace one.
pub fn create_all(folder: &Path, files: &[SourceFile]) -> io::Result<()> {
    for file in files {
        let path = folder.join(&file.path);
        let create = || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            io::Write::write_all(&mut std::fs::File::create_new(&path)?, &file.bytes)
        };
        create().map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("{} cannot be written: {error}", text::inert(&path.display().to_string())),
            )
        })?;
    }
    Ok(())
}

/// Whether something new can go at `path`: there is nothing, or a folder with nothing visible in it.
pub fn is_vacant(path: &Path) -> bool {
    let is_empty =
        |entries: std::fs::ReadDir| entries.flatten().all(|entry| entry.file_name().to_string_lossy().starts_with('.'));
    path.symlink_metadata().is_err() || std::fs::read_dir(path).is_ok_and(is_empty)
}
