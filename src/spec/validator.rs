//! A rule's `validator`: output judged as the ICPC problem package format has it.

use std::path::Path;
use std::sync::Mutex;

use super::error::RoutedError;
use super::file::ValidatorFile;
use super::folder::read_provided;
use super::problem::Validator;
use super::reader::RuleReader;
use super::yaml::route;
use crate::language::{self, Code};
use crate::sandbox::SourceFile;
use crate::text;
use crate::value::contest::{ContestFlags, FlagError};

/// The rule's own validator. None for the default one, which is only a way to compare.
pub(super) fn read(reader: &RuleReader) -> Result<Option<Validator>, RoutedError> {
    let Some(ValidatorFile { program, flags, interactive }) = &reader.file.validator else { return Ok(None) };
    check_company(reader)?;
    let mistake = |key: &str, message: String, help: &str| {
        RoutedError::new(route!(reader.route; "validator", key), message, help)
    };
    let Some(program) = program else {
        if *interactive {
            let message = "the default validator holds no conversation".to_owned();
            return Err(mistake("interactive", message, "name the validator's source file in `program`"));
        }
        return ContestFlags::parse(flags).map(|_| None).map_err(|error| match &error {
            FlagError::Unknown(flag) => mistake("flags", error.to_string(), &text::suggest(flag, ContestFlags::NAMES)),
            FlagError::NoTolerance(flag) => mistake("flags", error.to_string(), &format!("write `[{flag}, 1e-6]`")),
        });
    };
    if flags.iter().any(|flag| flag.contains('\0')) {
        return Err(mistake("flags", "a flag holds no zero byte".to_owned(), ""));
    }
    let path = reader.path_at(route!(reader.route; "validator", "program"), program)?;
    let help = "name a source file in a folder of its own, as in validator/validate.cpp";
    let Some(language) = language::of_file(program).filter(|_| path.is_file()) else {
        return Err(mistake("program", format!("`{program}` is not a source file in any of our languages"), help));
    };
    // The folder goes into a handout whole.
    let (folder, entry) = program.trim_start_matches("./").rsplit_once('/').unwrap_or_default();
    if folder.is_empty() || holds_other_parts(reader, folder) {
        return Err(mistake("program", format!("`{program}` shares its folder with other parts of the problem"), help));
    }
    let unreadable = |reason: String| mistake("program", format!("{folder}/ cannot be read: {reason}"), "");
    let files = read_provided(path.parent().unwrap_or(&path)).map_err(|error| unreadable(error.to_string()))?;
    if files.iter().all(|file| file.path != entry) {
        return Err(unreadable(format!("{entry} is a hidden file")));
    }
    Ok(Some(Validator {
        code: Code { files, ..Code::of_file(language, SourceFile::new(entry, "")) },
        folder: folder.to_owned(),
        flags: flags.clone(),
        is_interactive: *interactive,
        building: Mutex::default(),
    }))
}

fn holds_other_parts(reader: &RuleReader, folder: &str) -> bool {
    let data = reader.problem.file.rules.iter().filter_map(|rule| rule.data.as_deref());
    let mut parts = data.chain(["reference", "accepted", "wrong", "starter", "provided"]).map(Path::new);
    parts.any(|part| {
        let part = part.strip_prefix(".").unwrap_or(part);
        part.starts_with(folder) || Path::new(folder).starts_with(part)
    })
}

fn check_company(reader: &RuleReader) -> Result<(), RoutedError> {
    let file = reader.file;
    if file.data.is_none() {
        return Err(reader.mistake("validator", "`validator` does nothing in this rule", "it goes with `data`"));
    }
    let rivals = [
        ("compare", file.compare.is_some()),
        ("tolerance", file.tolerance.is_some()),
        ("ignore_case", file.ignore_case),
        ("ignore_prompts", file.ignore_prompts),
        ("checker", file.checker.is_some()),
        ("interactor", file.interactor.is_some()),
    ];
    match rivals.into_iter().find(|(_, is_given)| *is_given) {
        Some((key, _)) => {
            let help = "a validator alone judges the output; remove one of the two";
            Err(reader.mistake(key, format!("this rule has both `validator` and `{key}`"), help))
        }
        None => Ok(()),
    }
}
