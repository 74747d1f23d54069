//! A Gradescope autograder: its two scripts, the problems, and this very program.

use std::fs;
use std::io::Write;
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::error::ExportError;
use super::files::files_under;
use crate::sandbox::{self, SourceFile};
use crate::spec::Problem;

/// `options` are passed to `grade` on every run.
pub fn write(problems: &[&Problem], options: &str, target: &Path) -> Result<(), ExportError> {
    if target.symlink_metadata().is_ok() {
        return Err(ExportError::Exists(target.to_owned()));
    }
    let languages: Vec<&str> =
        problems.iter().flat_map(|problem| &problem.languages).map(|language| language.name()).collect();
    let has_packages = problems.iter().any(|problem| !problem.packages.is_empty());
    let setup = include_str!("setup.sh")
        .replace("@LANGUAGES@", &languages.join(" "))
        .replace("@HAS_PACKAGES@", &has_packages.to_string());
    let mut files = vec![
        SourceFile::new("setup.sh", setup),
        SourceFile::new("run_autograder", include_str!("run_autograder").replace("@OPTIONS@", options)),
        SourceFile::new("grade", include_str!("launcher.sh")),
        SourceFile::new("bin/grade", fs::read(std::env::current_exe()?)?),
    ];
    // Gradescope's C library may be older than the one that this program was built for, so it brings its own.
    for library in sandbox::own_libraries()? {
        files.push(SourceFile::new(format!("lib/{}", library.name.display()), fs::read(&library.path)?));
    }
    for problem in problems {
        match &problem.folder {
            Some(folder) => files.extend(files_under(folder, &format!("problems/{}/", problem.id))?),
            None => files.push(SourceFile::new(format!("problems/{}.yaml", problem.id), fs::read(&problem.path)?)),
        }
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut zip = ZipWriter::new(tempfile::NamedTempFile::new_in(folder)?);
    for file in files {
        let mode = if file.path.starts_with("problems/") { 0o644 } else { 0o755 };
        zip.start_file(&file.path, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(&file.bytes)?;
    }
    zip.finish()?.persist_noclobber(target).map(drop).map_err(|error| error.error.into())
}
