//! A case as a handout's problem file writes it.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use crate::digest;
use crate::spec::file::{
    CaseFile, CopyFile, FileContent, FullCase, GenerateFile, Named, OriginFile, OutputFile, PatternFile, Texts,
};
use crate::spec::{Case, Channel, Content, ExitStatus, Output, Step};
use crate::syntax::without_comments;

/// A handout's files, by their paths in the problem's folder.
type Files = BTreeMap<String, Arc<[u8]>>;

/// `case` with its set-up and its answers written out, and its comments gone. The data that it needs is added to `data`.
pub fn literal(case: &Case, data: &mut Files) -> io::Result<CaseFile> {
    if !case.is_program() && case.stdin.is_empty() && case.files.is_empty() && case.outputs.is_empty() {
        return Ok(CaseFile::Steps(script(case.steps())));
    }
    let mut full = FullCase::default();
    if !case.stdin.is_empty() {
        full.stdin = Some(String::from_utf8_lossy(&case.stdin.read()?).into_owned());
    }
    if case.is_program() {
        full.before = (!case.before().is_empty()).then(|| script(case.before()));
        full.args = (!case.args.is_empty()).then(|| case.args.clone());
        full.exit = match case.exit {
            ExitStatus::Code(0) if !case.outputs.is_empty() => None,
            ExitStatus::Code(code) => Some(code.to_string()),
            ExitStatus::Nonzero => Some("nonzero".to_owned()),
        };
    } else {
        full.steps = Some(script(case.steps()));
    }
    for (name, content) in &case.files {
        full.files.get_or_insert(Named(Vec::new())).0.push((name.clone(), stored(content, data)?));
    }
    for (channel, output) in &case.outputs {
        let output = expected(output, data)?;
        match channel {
            Channel::Stdout => full.stdout = Some(output),
            Channel::Stderr => full.stderr = Some(output),
            Channel::File(name) => full.writes.get_or_insert(Named(Vec::new())).0.push((name.clone(), output)),
        }
    }
    Ok(CaseFile::Full(full.into()))
}

/// What the cases of a rule with this `setup` were drawn from, with its comments gone.
pub fn origin(setup: Option<&Texts>, generate: &GenerateFile) -> OriginFile {
    let bare = |scripts: &Texts| Texts(scripts.0.iter().map(|script| without_comments(script)).collect());
    OriginFile { setup: setup.map(bare), generate: GenerateFile { steps: bare(&generate.steps), ..*generate } }
}

fn script(steps: &[Arc<Step>]) -> Texts {
    Texts(vec![steps.iter().map(|step| format!("{step}\n")).collect()])
}

/// Short text stays in the problem file.
fn stored(content: &Content, data: &mut Files) -> io::Result<FileContent> {
    let bytes = content.read()?;
    match str::from_utf8(&bytes) {
        Ok(text) if text.len() < 4096 || matches!(content, Content::Inline(_)) => {
            Ok(FileContent::Text(text.to_owned()))
        }
        _ => {
            let from = format!("files/{:.16}", digest::of([&bytes]));
            data.insert(from.clone(), bytes.into());
            Ok(FileContent::Copy(CopyFile { from }))
        }
    }
}

fn expected(output: &Output, data: &mut Files) -> io::Result<OutputFile> {
    let from = |path: String| OutputFile::Pattern(PatternFile { from: Some(path), ..PatternFile::default() });
    Ok(match output {
        Output::Text(content) => match stored(content, data)? {
            FileContent::Text(text) => OutputFile::Text(text),
            FileContent::Copy(copy) => from(copy.from),
        },
        Output::Phrases(phrases) => OutputFile::Pattern(PatternFile {
            contains: Texts(phrases.contains.clone()),
            lacks: Texts(phrases.lacks.clone()),
            matches: phrases.matches.as_ref().map(|(source, _)| source.clone()),
            from: None,
        }),
        Output::Reference => from("reference".to_owned()),
    })
}
