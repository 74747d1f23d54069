//! Python as a [`Language`].

use std::collections::BTreeSet;

use super::addresses;
use super::install::lend_pytest;
use super::interpreter::{Interpreter, SEARCH};
use super::notebook::{self, Jupyter};
use super::packages::with_packages;
use super::starter;
use crate::call::Calls;
use crate::language::code::{Code, Job};
use crate::language::definition::{Conventions, CrashReport, Language};
use crate::language::notebook::NotebookFormat;
use crate::language::protocol::{Place, Raised};
use crate::language::runnable::Build;
use crate::language::runtimes::Runner;
use crate::sandbox::{Command, Limits};
use crate::syntax::{Node, parse_steps};
use crate::text;
use crate::value::Value;

/// The most words that are offered to a fork server as modules to import ahead.
const MAX_WARM: usize = 100;

/// The public names in `sys.stdlib_module_names`, of every version from 3.10 on.
const STANDARD_MODULES: &str = include_str!("standard_modules.txt");

#[rustfmt::skip]
const BUILTINS: &[&str] = &[
    "abs", "aiter", "all", "anext", "any", "ascii", "bin", "bool", "bytearray", "bytes", "callable", "chr", "complex",
    "delattr", "dict", "dir", "divmod", "enumerate", "filter", "float", "format", "frozenset", "getattr", "hasattr",
    "hash", "hex", "id", "int", "isinstance", "issubclass", "iter", "len", "list", "map", "max", "min", "next", "object",
    "oct", "open", "ord", "pow", "print", "range", "repr", "reversed", "round", "set", "setattr", "slice", "sorted",
    "str", "sum", "tuple", "type", "vars", "zip", "classmethod", "compile", "eval", "exec", "globals", "input", "locals",
    "memoryview", "property", "staticmethod", "super", "Ellipsis", "NotImplemented", "ArithmeticError",
    "AssertionError", "AttributeError", "BaseException", "ConnectionError", "DeprecationWarning", "EOFError",
    "Exception", "ExceptionGroup", "FileExistsError", "FileNotFoundError", "GeneratorExit", "IOError", "ImportError",
    "IndexError", "IsADirectoryError", "KeyError", "KeyboardInterrupt", "LookupError", "MemoryError",
    "ModuleNotFoundError", "NameError", "NotImplementedError", "OSError", "OverflowError", "PermissionError",
    "RecursionError", "RuntimeError", "RuntimeWarning", "StopAsyncIteration", "StopIteration", "SyntaxError",
    "SystemExit", "TimeoutError", "TypeError", "UnboundLocalError", "UnicodeDecodeError", "UnicodeEncodeError",
    "UnicodeError", "UserWarning", "ValueError", "Warning", "ZeroDivisionError",
];

pub struct Python;

impl Language for Python {
    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            name: "python",
            extensions: &["py", "ipynb"],
            other_entries: &[],
            library_entry: None,
            import_words: &["import"],
            comment: "#",
            interpreter: Some("python3"),
            calls: Calls::ByName,
            builtins: BUILTINS,
            rewinds_input: true,
            search: SEARCH,
        }
    }

    fn build(&self, runner: Runner, code: &Code, job: Job) -> Build {
        // The server imports those of these words that are on its own list of common modules.
        let is_module_like =
            |word: &&str| word.len() < 20 && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        let mut warm = BTreeSet::new();
        for file in code.sources() {
            let source = text::decode(&file.bytes);
            warm.extend(code.language.imported(&source).filter(is_module_like).take(MAX_WARM).map(str::to_owned));
        }
        let mut interpreter = Interpreter::new(runner, job.seed, warm.into_iter().take(MAX_WARM).collect())?;
        if code.sources().any(|file| addresses::may_show(&text::decode(&file.bytes))) {
            interpreter = interpreter.always_new();
        }

        let interpreter = with_packages(runner, interpreter, code, job.packages)?;
        Ok(Box::new(lend_pytest(runner, interpreter, code, job)?))
    }

    fn usual_command(&self, runner: Runner, seed: u64, _: Limits) -> Option<Command> {
        Some(Interpreter::new(runner, seed, Vec::new()).ok()?.command)
    }

    /// Reads the traceback that `faulthandler` writes on a crash or an interrupt.
    fn read_crash(&self, stderr: &str) -> CrashReport {
        let Some(heading) = stderr.rfind("Stack (most recent call first):") else {
            return CrashReport { printed: stderr.to_owned(), ..CrashReport::default() };
        };
        let frame = |line: &str| {
            let (file, rest) = line.strip_prefix("  File \"")?.rsplit_once("\", line ")?;
            let (line, function) = rest.split_once(" in ")?;
            Some(Place { file: unescaped(file), line: line.parse().ok()?, function: unescaped(function) })
        };
        let mut frames: Vec<Place> = stderr[heading..].lines().filter_map(frame).collect();
        frames.reverse();
        let dump = ["Fatal Python error", "Stack (most recent"]
            .iter()
            .find_map(|start| stderr.rfind(start))
            .unwrap_or(heading);
        CrashReport { frames, printed: stderr[..dump].to_owned(), ..CrashReport::default() }
    }

    fn starter(&self, job: Job) -> String {
        starter::write(job)
    }

    fn standard_modules(&self) -> Vec<&'static str> {
        STANDARD_MODULES.split_whitespace().collect()
    }

    fn notebook_format(&self) -> Option<&'static dyn NotebookFormat> {
        Some(&Jupyter)
    }

    fn advice_from_source(&self, message: &str, code: &Code) -> Option<String> {
        notebook::advice(message, code)
    }

    fn last_words(&self, error: &Raised) -> String {
        format!("Traceback (most recent call last):\n{}: {}\n", error.kind, error.message)
    }

    fn defines(&self, source: &str, name: &str) -> bool {
        source.lines().filter(|line| !line.starts_with([' ', '\t', '#'])).any(|line| {
            let mut words = text::words(line).skip_while(|word| *word == "async");
            match words.next() {
                Some("def" | "class") => words.next() == Some(name),
                Some("from" | "import") => words.any(|word| word == name),
                _ => line.split_once('=').is_some_and(|(targets, _)| {
                    targets.split(':').next().unwrap_or_default().split(',').any(|target| target.trim() == name)
                }),
            }
        })
    }
}

/// `faulthandler` writes anything outside ASCII as Python's own escapes.
fn unescaped(name: &str) -> String {
    match parse_steps(&format!("\"{name}\"")).ok().and_then(|mut lines| lines.pop()).map(|line| line.node) {
        Some(Node::Literal(Value::Str(text))) => text.into(),
        _ => name.to_owned(),
    }
}
