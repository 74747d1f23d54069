//! Picks the file to load from among a submission's sources, and gathers its helpers.

use super::files::File;
use super::{Submission, SubmissionError};
use crate::language::{Code, Language};
use crate::sandbox::SourceFile;
use crate::spec::Problem;
use crate::text;

const MAX_SOURCES: usize = 1000;
const MAX_TOTAL_MB: u64 = 16;
/// What a file system will take, for a name and for a path.
const MAX_NAME_BYTES: usize = 200;
const MAX_PATH_BYTES: usize = 1000;

pub fn prepare(problem: &Problem, files: &[File], named: Option<&str>) -> Result<Submission, SubmissionError> {
    let accepted = |file: &File| file.language().filter(|language| problem.languages.contains(language));
    let sources: Vec<(&File, &'static dyn Language)> =
        files.iter().filter_map(|file| Some((file, accepted(file)?))).collect();
    if let (true, Some((file, language))) =
        (sources.is_empty(), files.iter().find_map(|file| Some((file, file.language()?))))
    {
        return Err(SubmissionError::OtherLanguage(file.path.clone(), language.name(), entry_names(problem)));
    }
    let (entry, language) = match named {
        Some(path) => sources.iter().find(|(file, _)| file.path == path).copied().ok_or_else(|| no_source(problem))?,
        None => choose(problem, &sources)?,
    };
    let mut notes = Vec::new();
    let usual_stems = [problem.module.as_str(), problem.id.as_str()];
    if named.is_none()
        && !usual_stems.iter().chain(language.conventions().other_entries).any(|stem| *stem == entry.stem())
    {
        notes.push(format!("There is no {}, so {} was graded.", language.file_name(&problem.module), entry.name()));
    }
    let beside = |file: &File| file.path.strip_prefix(entry.folder()).map(str::to_owned);
    let helpers: Vec<(&File, String)> = sources
        .iter()
        .filter(|(file, its)| *its == language && file.path != entry.path)
        .filter_map(|(file, _)| Some((*file, beside(file)?)))
        .collect();
    if helpers.len() >= MAX_SOURCES {
        return Err(SubmissionError::TooLarge("this submission".to_owned(), format!("{MAX_SOURCES} source files")));
    }
    // Under the usual name if its own would not do, as a provided file must not replace it.
    let usable = |path: &str| path.len() < MAX_PATH_BYTES && path.split('/').all(|part| part.len() < MAX_NAME_BYTES);
    let entry_name = if usable(entry.name()) && !is_provided(problem, entry.name()) {
        entry.name().to_owned()
    } else {
        language.file_name(&problem.module)
    };
    let mut staged = vec![SourceFile::new(entry_name.clone(), entry.read()?)];
    let mut total = 0;
    for (file, path) in helpers.into_iter().filter(|(_, path)| usable(path) && *path != entry_name) {
        match file.read() {
            Ok(bytes) => staged.push(SourceFile::new(path, bytes)),
            Err(error) => notes.push(format!("{error}, so it was left out.")),
        }
        total += file.size.min((super::files::MAX_SOURCE_MB << 20) + 1);
        if total > MAX_TOTAL_MB << 20 {
            return Err(SubmissionError::TooLarge(
                "this submission".to_owned(),
                format!("{MAX_TOTAL_MB} MB of source"),
            ));
        }
    }
    restore_helper_names(&mut staged, language);
    staged.retain(|file| file.path == entry_name || !is_provided(problem, &file.path));
    let own = staged.iter().map(|file| file.path.clone()).collect();
    staged.extend(problem.provided.iter().filter(|file| file.path != entry_name).cloned());
    // In a zip, one name can be both a file and a folder.
    let folders: std::collections::HashSet<String> =
        staged.iter().flat_map(|file| file.path.match_indices('/').map(|(at, _)| file.path[..at].to_owned())).collect();
    staged.retain(|file| !folders.contains(&file.path) || file.path == entry_name);
    staged.retain(|file| !file.path.starts_with(&format!("{entry_name}/")));
    Ok(Submission {
        code: Code {
            language,
            entry: entry_name,
            module: problem.module.clone(),
            folder: String::new(),
            files: staged,
        },
        own,
        file: entry.path.clone(),
        notes,
    })
}

fn is_provided(problem: &Problem, path: &str) -> bool {
    problem.provided.iter().any(|file| file.path == path)
}

fn no_source(problem: &Problem) -> SubmissionError {
    SubmissionError::NoSource(entry_names(problem))
}

fn entry_names(problem: &Problem) -> String {
    problem.languages.iter().map(|language| language.file_name(&problem.module)).collect::<Vec<_>>().join(" or ")
}

type Source<'a> = (&'a File, &'static dyn Language);

/// The file with the best claim, provided that no other has an equal one.
fn choose<'a>(problem: &Problem, sources: &[Source<'a>]) -> Result<Source<'a>, SubmissionError> {
    let is_the_library = |file: &File| {
        let (source, items) = (file.text(), &problem.interface.items);
        !problem.job().program && !items.is_empty() && items.iter().all(|item| source.contains(&item.name))
    };
    let claim = |(file, language): &Source| {
        let depth = file.path.matches('/').count();
        let original = without_copy_mark(file.stem());
        match file.stem() {
            stem if Some(stem) == language.conventions().library_entry && is_the_library(file) => (-1, depth),
            stem if stem == problem.module => (0, depth),
            _ if original.eq_ignore_ascii_case(&problem.module)
                || file.stem().eq_ignore_ascii_case(&problem.module) =>
            {
                (1, depth)
            }
            _ if language.conventions().other_entries.contains(&original) => (2, depth),
            _ if text::folded_chars(original).eq(text::folded_chars(&problem.id)) => (2, depth),
            _ if is_provided(problem, file.name()) => (5, 0),
            _ if file.is_test() => (4, 0),
            _ => (3, 0),
        }
    };
    let best = sources.iter().map(claim).min().filter(|best| best.0 < 5).ok_or_else(|| no_source(problem))?;
    let chosen_language = sources.iter().find(|source| claim(source) == best).map(|source| source.1);
    // An entry file in a second language is a rival, however it is named.
    let rivals = |source: &&Source| claim(source) == best || (claim(source).0 < 3 && Some(source.1) != chosen_language);
    match sources.iter().filter(rivals).collect::<Vec<_>>()[..] {
        [only] => Ok(*only),
        ref several => Err(SubmissionError::SeveralEntries(
            text::listed(several.iter().map(|(file, _)| &file.path)),
            entry_names(problem),
        )),
    }
}

/// `main` for the names that browsers and LMSs give a second copy: `main (1)`, `main-2`, `main-UUID`.
pub fn without_copy_mark(stem: &str) -> &str {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_uuid = |text: &str| {
        text.len() == 37 && text.starts_with('-') && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    };
    let bracketed = stem.strip_suffix(')').and_then(|stem| stem.rsplit_once('(')).filter(|(_, number)| digits(number));
    let with_uuid = stem.split_at_checked(stem.len().saturating_sub(37)).filter(|(_, end)| is_uuid(end));
    let numbered = stem.rsplit_once('-').filter(|(_, number)| digits(number));
    bracketed.or(with_uuid).or(numbered).map_or(stem, |(original, _)| without_copy_mark(original.trim_end()))
}

/// Turns `helper-1.py` back into `helper.py`, if the code imports that and nothing else could be it.
fn restore_helper_names(files: &mut [SourceFile], language: &'static dyn Language) {
    let original = |path: &str| {
        path.rsplit_once('.').map(|(stem, extension)| (without_copy_mark(stem).to_owned(), extension.to_owned()))
    };
    for at in 1..files.len() {
        let Some((stem, extension)) =
            original(&files[at].path).filter(|(stem, extension)| format!("{stem}.{extension}") != files[at].path)
        else {
            continue;
        };
        let marked = files[at].path.trim_end_matches(&extension).trim_end_matches('.').to_owned();
        let alike = files.iter().filter(|file| original(&file.path).is_some_and(|other| other.0 == stem)).count();
        let mentions = |test: &dyn Fn(&str) -> bool| files.iter().take(50).any(|file| test(&text::decode(&file.bytes)));
        if alike == 1
            && mentions(&|source| language.imported(source).any(|word| word == stem))
            && !mentions(&|source| source.contains(&marked))
        {
            files[at].path = format!("{stem}.{extension}");
        }
    }
}
