//! Finds a package's own output validator, and copies its source.

use super::draft::Draft;
use super::error::{ImportError, unsupported};
use super::metadata::Metadata;
use super::package::Package;
use super::remarks::Remarks;
use crate::language::{self, contest};
use crate::spec::file::ValidatorFile;
use crate::text;

const LATER_FOLDER: &str = "output_validator";
const FOLDERS: [&str; 2] = [LATER_FOLDER, "output_validators"];
const SCRIPTS: [&str; 2] = ["build", "run"];
/// What a validator that gives scores has in its entry file.
const SIGNS_OF_SCORES: [&str; 3] = ["score.txt", "score_multiplier", "with_score"];

/// One of a validator's text files.
struct Source {
    /// As it is to be called, from the validator's folder.
    name: String,
    text: String,
}

/// Without its flags, which are each rule's own.
pub fn import(
    package: &Package,
    metadata: &Metadata,
    draft: &Draft,
    remarks: &mut Remarks,
) -> Result<ValidatorFile, ImportError> {
    let Some(path) = find(package, metadata, remarks)? else { return Ok(ValidatorFile::default()) };
    let (folder, names) = package.program(&path)?;
    let mut sources = Vec::new();
    for name in names {
        let original = format!("{folder}/{name}");
        let bytes = match package.bytes(&original) {
            Ok(bytes) if !bytes.contains(&0) => metadata.constants.fill_bytes(bytes),
            Ok(_) | Err(ImportError::Invalid(..)) => {
                remarks.leave_out(&original, "it is a binary, or too large for source");
                continue;
            }
            Err(error) => return Err(error),
        };
        let source = Source { name: contest::usual_name(&name), text: text::decode(&bytes).into_owned() };
        if SCRIPTS.contains(&name.as_str()) {
            if !is_plain_script(&name, &source.text) {
                return unsupported(format!("its validator needs the script {original}, and no script is run here"));
            }
            remarks.leave_out(&original, "the validator is built and run as any program in its language is");
            continue;
        }
        draft.write(&format!("validator/{}", source.name), bytes)?;
        sources.push(source);
    }
    let entry = entry(&path, &sources)?;
    if let Some(version) = contest::outdated_version(&entry.name, &entry.text) {
        return unsupported(format!("its validator, {path}, is in {version}"));
    }
    if metadata.is_scoring && !metadata.is_legacy && SIGNS_OF_SCORES.iter().any(|sign| entry.text.contains(sign)) {
        return unsupported("its validator gives scores");
    }
    let program = Some(format!("validator/{}", entry.name));
    Ok(ValidatorFile { program, flags: Vec::new(), interactive: metadata.is_interactive })
}

/// The file or folder that is the validator, if the package uses one.
fn find(package: &Package, metadata: &Metadata, remarks: &mut Remarks) -> Result<Option<String>, ImportError> {
    let mut programs = Vec::new();
    for folder in FOLDERS {
        let paths: Vec<String> = package.names_in(folder)?.iter().map(|name| format!("{folder}/{name}")).collect();
        let (folders, mut sources): (Vec<String>, Vec<String>) =
            paths.iter().cloned().partition(|path| package.is_folder(path));
        sources.retain(|path| language::of_file(&contest::usual_name(path)).is_some() && !contest::is_fragment(path));
        // The later format's folder is one program. The legacy one holds programs, though often one with its headers.
        let is_one_program = match folder {
            LATER_FOLDER => !sources.is_empty() || folders.is_empty(),
            _ => sources.len() <= 1 && folders.is_empty(),
        };
        if !is_one_program {
            programs.extend([folders, sources].concat());
        } else if !paths.is_empty() {
            programs.push(folder.to_owned());
        }
    }
    match &programs[..] {
        [] if metadata.asks_for_validator => {
            Err(ImportError::invalid("problem.yaml", "it asks for a validator, and output_validators/ holds none"))
        }
        _ if metadata.is_legacy && !metadata.asks_for_validator => {
            for path in &programs {
                remarks.leave_out(path, "problem.yaml does not say `validation: custom`");
            }
            Ok(None)
        }
        [] | [_] => Ok(programs.pop()),
        _ => unsupported(format!("it has several validators: {}", text::listed(&programs))),
    }
}

fn entry<'a>(path: &str, sources: &'a [Source]) -> Result<&'a Source, ImportError> {
    let is_program = |source: &&Source| {
        !source.name.contains('/') && language::of_file(&source.name).is_some() && !contest::is_fragment(&source.name)
    };
    let mut contenders: Vec<&Source> = sources.iter().filter(is_program).collect();
    if contenders.is_empty() {
        return unsupported(format!("its validator, {path}, is in none of the languages that there are here"));
    }
    let names = text::listed(contenders.iter().map(|source| &source.name));
    if contenders.len() > 1 {
        contenders.retain(|source| contest::may_be_entry(&source.name, &source.text));
    }
    match contenders[..] {
        [only] => Ok(only),
        _ => unsupported(format!("nothing tells which file in {path} is the validator: {names}")),
    }
}

/// Whether it is one command that only compiles the source, or only passes its arguments on.
fn is_plain_script(name: &str, script: &str) -> bool {
    match script.lines().map(str::trim).filter(|line| !is_housekeeping(line)).collect::<Vec<_>>()[..] {
        [] => true,
        [command] if name == "run" => ["\"$@\"", "$@", "$*"].iter().any(|all| command.ends_with(all)),
        [command] => !command.contains(" -D"),
        _ => false,
    }
}

fn is_housekeeping(line: &str) -> bool {
    let finds_its_folder =
        line.split_once('=').is_some_and(|(name, value)| !name.contains(' ') && value.contains("dirname"));
    let is_setup = ["#", "cd ", "set ", "chmod "].iter().any(|start| line.starts_with(start));
    matches!(line, "" | "exit 0") || is_setup || (finds_its_folder && !line.contains("$@"))
}
