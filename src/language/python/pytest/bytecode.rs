//! Has pytest rewrite a file's `assert`s once, and not in every run, of which that would be a third.

use std::ops::ControlFlow;

use serde::Serialize;

use crate::digest;
use crate::language::code::Code;
use crate::language::error::LanguageError;
use crate::language::exchange::Request;
use crate::language::protocol::{AnyTask, Reply};
use crate::language::python::install::{PYTEST, with_pytest};
use crate::language::python::interpreter::{Interpreter, SEARCH};
use crate::language::session::Session;
use crate::language::shelf::{MAX_SHELVED_BYTES, Shelf};
use crate::language::tools::{Subject, Suite, TOOL_LIMITS};
use crate::sandbox::SourceFile;
use crate::sandbox::written::Written;
use crate::text;

/// A larger file's bytecode might not be kept.
const MAX_SOURCE_BYTES: usize = MAX_SHELVED_BYTES / 32;

/// It replies with the path of what it has written, unless the file does not parse.
#[derive(Serialize)]
#[serde(tag = "task", rename = "rewrite")]
struct Rewrite {}

impl AnyTask for Rewrite {}

/// `code`, with the bytecode of its suite's files where pytest looks for it.
pub fn added_to(code: Code, subject: Subject) -> Result<Code, LanguageError> {
    let has_asserts = |file: &&SourceFile| {
        let is_source = file.path.starts_with(Suite::FOLDER) && file.path.ends_with(".py");
        is_source && file.bytes.len() <= MAX_SOURCE_BYTES && text::decode(&file.bytes).contains("assert ")
    };
    let mut files = code.files.clone();
    for file in code.files.iter().filter(has_asserts) {
        let python = subject.runner.toolchain(&SEARCH)?;
        let key = digest::of([python.version.as_bytes(), PYTEST.version.as_bytes(), file.path.as_bytes(), &file.bytes]);
        let shelf = Shelf::new(subject.runner, "bytecode", &key, key.clone());
        let kept = match shelf.read() {
            Some(kept) => kept,
            None => rewritten(file, subject).inspect(|made| shelf.write(made))?,
        };
        if let Some(end) = kept.iter().position(|byte| *byte == 0) {
            files.push(SourceFile::new(String::from_utf8_lossy(&kept[..end]), &kept[end + 1..]));
        }
    }
    Ok(Code { files, ..code })
}

/// A path, a null and the bytecode; or nothing. None of the file is run.
fn rewritten(file: &SourceFile, subject: Subject) -> Result<Vec<u8>, LanguageError> {
    let Subject { runner, code, job } = subject;
    let code = Code::of_file(code.language, file.clone());
    let interpreter = with_pytest(runner, Interpreter::new(runner, job.seed, vec!["+pytest".to_owned()])?)?;
    let mut session = Session::new(runner, &code, job, Box::new(interpreter));
    let mut path = String::new();
    session.run(&Request::new(Rewrite {}, TOOL_LIMITS), &mut |reply, _| {
        if let Reply::Found(serde_json::Value::String(found)) = reply {
            path = found;
        }
        ControlFlow::Continue(())
    })?;
    Ok(match session.written(&path)? {
        Written::File(bytes) => [path.as_bytes(), b"\0", &bytes].concat(),
        Written::Absent(_) | Written::TooLarge => Vec::new(),
    })
}
