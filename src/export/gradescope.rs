//! A Gradescope autograder: its two scripts, the problems, and this very program.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::error::ExportError;
use crate::sandbox::{self, SourceFile};
use crate::spec::{self, Problem};

/// `options` are passed to `grade` on every run.
pub fn write(problems: &[&Problem], options: &str, target: &Path) -> Result<(), ExportError> {
    if target.symlink_metadata().is_ok() {
        return Err(ExportError::Exists(target.to_owned()));
    }
    let mut languages: Vec<&str> =
        problems.iter().flat_map(|problem| &problem.languages).map(|language| language.name()).collect();
    let validators = problems.iter().flat_map(|problem| problem.validators());
    languages.extend(validators.map(|validator| validator.code.language.name()));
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
    // By their names in the zip. Data may be too large to hold.
    let mut on_disk = Vec::new();
    for problem in problems {
        match &problem.folder {
            Some(folder) => {
                for (path, _) in spec::files_under(folder).map_err(io::Error::from)? {
                    on_disk.push((format!("problems/{}/{path}", problem.id), folder.join(path)));
                }
            }
            None => on_disk.push((format!("problems/{}.yaml", problem.id), problem.path.clone())),
        }
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut zip = ZipWriter::new(tempfile::NamedTempFile::new_in(folder)?);
    for file in files {
        zip.start_file(&file.path, SimpleFileOptions::default().unix_permissions(0o755))?;
        zip.write_all(&file.bytes)?;
    }
    for (name, path) in on_disk {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o644))?;
        io::copy(&mut fs::File::open(path)?, &mut zip)?;
    }
    zip.finish()?.persist_noclobber(target).map(drop).map_err(|error| error.error.into())
}
