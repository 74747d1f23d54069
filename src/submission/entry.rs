//! Picks the file to load from among a submission's sources.

use super::error::SubmissionError;
use super::file::File;
use super::mentions::Mentions;
use super::names;
use super::owner::MAX_FILES_READ;
use crate::language::{self, Fitness, Language};
use crate::spec::Problem;
use crate::text;

#[derive(Clone, Copy)]
pub struct Contender<'a> {
    pub file: &'a File,
    pub language: &'static dyn Language,
}

/// Why a source might be the entry file, from the best reason to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// It is the language's library file, and has all of the interface.
    Library,
    NamedAsAsked,
    NamedAsACopy,
    /// After the problem, or as the language's other entry files are.
    NamedOtherwise,
    Contender,
    Test,
}

/// The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    is_borrowed: bool,
    fitness: Fitness,
    /// Any other source comes first, but for tests.
    is_header_or_test: bool,
    reason: Reason,
    depth: usize,
    /// Beside a plain source with as good a name, a notebook is most often where that was tried out.
    is_notebook: bool,
}

impl Claim {
    fn is_by_name(self) -> bool {
        !self.is_borrowed && !self.is_header_or_test && self.reason < Reason::Contender
    }
}

pub fn named<'a>(problem: &Problem, files: &[&'a File], path: &str) -> Result<Contender<'a>, SubmissionError> {
    let found = accepted(problem, files)?.into_iter().find(|source| source.file.path == path);
    found.ok_or_else(|| SubmissionError::NoSource(entry_names(problem)))
}

/// The file with the best claim, provided that no other has an equal one.
pub fn choose<'a>(
    problem: &Problem,
    files: &[&'a File],
    notes: &mut Vec<String>,
) -> Result<Contender<'a>, SubmissionError> {
    let mut claims = Vec::new();
    for source in accepted(problem, files)? {
        claims.extend(claim(problem, source)?.map(|claim| (claim, source)));
    }
    drop_compiled(problem, &mut claims, notes)?;
    drop_helpers_of_notebooks(&mut claims)?;
    drop_parts_of_a_whole(problem, &mut claims)?;
    drop_other_mains(problem, &mut claims, notes)?;
    let Some(&(best, chosen)) = claims.iter().min_by_key(|(claim, _)| *claim) else {
        return Err(SubmissionError::NoSource(entry_names(problem)));
    };
    // An entry file in a second language is a rival, however it is named.
    let is_rival =
        |claim: Claim, source: Contender| claim == best || (claim.is_by_name() && source.language != chosen.language);
    let rivals: Vec<&str> = claims
        .iter()
        .filter(|(claim, source)| is_rival(*claim, *source))
        .map(|(_, source)| &*source.file.path)
        .collect();
    if rivals.len() > 1 {
        return Err(SubmissionError::SeveralEntries(text::listed(rivals), entry_names(problem)));
    }
    let is_copy = |source: &Contender| {
        source.file.folder() == chosen.file.folder()
            && names::originals(source.file.stem()).skip(1).any(|stem| stem == chosen.file.stem())
    };
    for (_, copy) in claims.iter().filter(|(_, source)| is_copy(source)) {
        let (copy, name) = (copy.file.name(), chosen.file.name());
        notes.push(format!("{name} was graded, not {copy}: nothing tells which is the newer."));
    }
    let notebooks = claims.iter().filter(|(claim, _)| claim.is_notebook && !best.is_notebook && !claim.is_borrowed);
    let notebooks: Vec<&str> = notebooks.map(|(_, source)| source.file.name()).collect();
    if !notebooks.is_empty() {
        notes.push(format!("{} was graded, not {}.", chosen.file.name(), text::listed(notebooks)));
    } else if chosen.language.fitness_as_entry().is_none() && !has_a_usual_name(problem, chosen) {
        let asked = chosen.language.file_name(&problem.module);
        let is_explained =
            chosen.file.upload.is_some() && notes.iter().any(|note| note.starts_with(chosen.file.name()));
        if !is_explained {
            notes.push(format!("There is no {asked}, so {} was graded.", chosen.file.name()));
        }
    }
    Ok(chosen)
}

/// Drops each file that has the stem of a source that compiles to its language, unless that is only the starter.
fn drop_compiled(
    problem: &Problem,
    claims: &mut Vec<(Claim, Contender)>,
    notes: &mut Vec<String>,
) -> Result<(), SubmissionError> {
    let originals = claims.iter().filter(|(_, source)| source.language.compiles_to().is_some());
    for (claim, original) in originals.take(MAX_FILES_READ).copied().collect::<Vec<_>>() {
        let is_compiled = |source: &Contender| {
            Some(source.language) == original.language.compiles_to() && source.file.stem() == original.file.stem()
        };
        if !claims.iter().any(|(_, source)| is_compiled(source)) || is_a_starter(problem, original)? {
            continue;
        }
        for (_, compiled) in claims.extract_if(.., |(_, source)| is_compiled(source)) {
            if claim.is_by_name() {
                notes.push(format!("{} was taken to be compiled from {}.", compiled.file.path, original.file.path));
            }
        }
    }
    Ok(())
}

fn is_a_starter(problem: &Problem, Contender { file, language }: Contender) -> Result<bool, SubmissionError> {
    let source = file.text()?;
    let mut written = problem.starter.iter().filter(|starter| starter.path == file.name());
    Ok(language.is_same_source(&source, &language.starter(problem.job()))
        || written.any(|starter| language.is_same_source(&source, &text::decode(&starter.bytes))))
}

/// Nothing can import a notebook. So what one imports is its helper, unless that is named as an entry file is.
fn drop_helpers_of_notebooks(claims: &mut Vec<(Claim, Contender)>) -> Result<(), SubmissionError> {
    let could_be_a_helper = |claim: &Claim| !claim.is_notebook && !claim.is_by_name();
    if !claims.iter().any(|(claim, _)| could_be_a_helper(claim)) {
        return Ok(());
    }
    let mut mentions = Mentions::default();
    let notebooks = claims.iter().filter(|(claim, _)| claim.is_notebook && claim.reason != Reason::Test);
    for (_, notebook) in notebooks.take(MAX_FILES_READ) {
        mentions.add(notebook.language, &notebook.file.text()?);
    }
    let is_imported = |file: &File| {
        names::originals(file.stem()).chain(file.folder().split_terminator('/')).any(|name| mentions.imports(name))
    };
    claims.retain(|(claim, source)| !could_be_a_helper(claim) || !is_imported(source.file));
    Ok(())
}

/// Of several sources that are compiled together and have no telling name, any leads to the rest. The one that starts
/// the program is taken, or else the one that has most of the interface.
fn drop_parts_of_a_whole(problem: &Problem, claims: &mut Vec<(Claim, Contender)>) -> Result<(), SubmissionError> {
    let Some(best) = claims.iter().map(|(claim, _)| *claim).min() else { return Ok(()) };
    let rivals: Vec<Contender> = claims.iter().filter(|(claim, _)| *claim == best).map(|(_, source)| *source).collect();
    if rivals.len() < 2 || rivals.len() > MAX_FILES_READ {
        return Ok(());
    }
    let mut ranks = Vec::new();
    for Contender { file, language } in &rivals {
        match language.rank_as_entry(&file.text()?, problem.job()) {
            Some(rank) if *language == rivals[0].language => ranks.push((rank, &file.path)),
            _ => return Ok(()),
        }
    }
    let highest = ranks.iter().map(|(rank, _)| *rank).max().unwrap_or_default();
    claims.retain(|(_, source)| !ranks.iter().any(|(rank, path)| *rank < highest && **path == source.file.path));
    Ok(())
}

/// Of several sources with an equal claim to be the program, keeps the one that plainly is.
fn drop_other_mains(
    problem: &Problem,
    claims: &mut Vec<(Claim, Contender)>,
    notes: &mut Vec<String>,
) -> Result<(), SubmissionError> {
    let Some(&(best, Contender { language, .. })) = claims.iter().min_by_key(|(claim, _)| *claim) else {
        return Ok(());
    };
    let Some(program_among) = language.program_among() else { return Ok(()) };
    let files = |are_rivals: bool| {
        let alike = claims.iter().filter(|(claim, it)| it.language == language && (*claim == best) == are_rivals);
        alike.map(|(_, source)| source.file).collect::<Vec<&File>>()
    };
    let (mut rivals, others) = (files(true), files(false));
    if !problem.job().program || rivals.len() < 2 || claims.len() > MAX_FILES_READ {
        return Ok(());
    }
    let sources: Vec<String> = rivals.iter().chain(&others).map(|file| file.text()).collect::<Result<_, _>>()?;
    if let Some(at) = program_among(&sources, rivals.len()) {
        let program = rivals.remove(at);
        let passed_over = text::listed(rivals.iter().map(|file| file.name()).collect::<Vec<_>>());
        notes.push(format!("{} was taken to be the program, not {passed_over}.", program.name()));
        claims.retain(|(_, source)| !rivals.iter().any(|rival| rival.path == source.file.path));
    }
    Ok(())
}

/// The sources in the languages that the problem takes.
fn accepted<'a>(problem: &Problem, files: &[&'a File]) -> Result<Vec<Contender<'a>>, SubmissionError> {
    let sources = files.iter().filter_map(|&file| {
        Some(Contender { file, language: file.language().or_else(|| language::of_file(file.name()))? })
    });
    let (mut accepted, refused): (Vec<_>, Vec<_>) =
        sources.partition(|source| problem.languages.contains(&source.language));
    // The headers of an answer in a language that is not taken are no answer in one that is.
    let serves_a_refused_source = |header: &File| refused.iter().any(|it| it.language.has_extension_of(header.name()));
    if accepted.iter().all(|source| source.file.is_header() && serves_a_refused_source(source.file)) {
        accepted.clear();
    }
    match refused.iter().min_by_key(|source| !source.file.is_source()) {
        Some(Contender { file, language }) if accepted.is_empty() => {
            Err(SubmissionError::OtherLanguage(file.path.clone(), language.name(), entry_names(problem)))
        }
        _ => Ok(accepted),
    }
}

/// `None` for a copy of one of the problem's provided files, and for what can only serve another source.
fn claim(problem: &Problem, Contender { file, language }: Contender) -> Result<Option<Claim>, SubmissionError> {
    if !language.can_be_entry(file.name()) {
        return Ok(None);
    }
    let (stem, module) = (names::composed(file.stem()), names::composed(&problem.module));
    let conventions = language.conventions();
    let is_copy_of = |test: &dyn Fn(&str) -> bool| names::originals(&stem).any(test);
    let reason = if conventions.library_entry == Some(&stem) && has_the_interface(problem, file)? {
        Reason::Library
    } else if stem == module {
        Reason::NamedAsAsked
    } else if is_copy_of(&|original| original.to_lowercase() == module.to_lowercase()) {
        Reason::NamedAsACopy
    } else if is_copy_of(&|original| {
        conventions.other_entries.contains(&original) || text::are_alike(original, &problem.id)
    }) {
        Reason::NamedOtherwise
    } else if problem.provided.iter().any(|provided| provided.path == file.name()) {
        return Ok(None);
    } else if file.is_test() {
        Reason::Test
    } else {
        Reason::Contender
    };
    // Nearness to the top settles only a tie between names.
    let depth = if reason < Reason::Contender { file.path.matches('/').count() } else { 0 };
    let is_header_or_test = file.is_header() || reason == Reason::Test;
    let fitness = match language.fitness_as_entry() {
        Some(weigh) => weigh(&stem, &file.text()?, problem.job()),
        None => Fitness::Declares { rank: 0, is_misnamed: false },
    };
    Ok(Some(Claim {
        is_borrowed: file.is_borrowed,
        fitness,
        is_header_or_test,
        reason,
        depth,
        is_notebook: file.is_notebook(),
    }))
}

fn has_the_interface(problem: &Problem, file: &File) -> Result<bool, SubmissionError> {
    let (source, items) = (file.text()?, &problem.interface.items);
    Ok(!problem.job().program && !items.is_empty() && items.iter().all(|item| source.contains(&item.name)))
}

fn has_a_usual_name(problem: &Problem, source: Contender) -> bool {
    let usual = [problem.module.as_str(), problem.id.as_str()];
    let stem = names::composed(source.file.stem());
    usual.iter().chain(source.language.conventions().other_entries).any(|usual| names::composed(usual) == stem)
}

fn entry_names(problem: &Problem) -> String {
    problem.languages.iter().map(|language| language.file_name(&problem.module)).collect::<Vec<_>>().join(" or ")
}
