//! Runs esbuild, in the sandbox, on a submission's sources.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::{fs, mem};

use serde::Deserialize;

use super::lines::{self, Traced};
use super::source::{Source, Sources, uncommented};
use super::{imports, modules};
use crate::language::code::Code;
use crate::language::compiled::{Compilation, Compiler};
use crate::language::runnable::NotBuilt;
use crate::sandbox::SourceFile;
use crate::text;

const FLAGS: [&str; 9] = [
    "--outdir=out",
    "--target=node20",
    "--tree-shaking=false",
    "--legal-comments=none",
    "--sourcemap=external",
    "--sources-content=false",
    "--color=false",
    "--log-level=error",
    "--log-limit=0",
];
const AS_COMMON_JS: [&str; 3] =
    ["--format=cjs", "--supported:dynamic-import=false", "--define:import.meta=__grade.meta"];
/// What esbuild's errors say of top-level `await`.
const NEEDS_MODULE: &str = "\"cjs\" output format";
/// How Go ends when it is refused memory or stack.
const EXHAUSTED: [&str; 3] = ["out of memory", "stack overflow", "cannot allocate memory"];
/// The harness's `compile.cjs` takes a file that starts so for one with a syntax error, which follows.
const UNPARSABLE: &str = "//grade:unparsable ";

/// esbuild's helper gives a class its metadata after the decorators have run, which may have sealed it.
const SETS_METADATA: &str = "var __decoratorMetadata = (array, target) => ";

#[derive(Clone, Copy, PartialEq)]
enum Format {
    CommonJs,
    AsWritten,
}

struct SyntaxError {
    source: usize,
    line: usize,
    message: String,
}

#[derive(Deserialize)]
struct SourceMap {
    mappings: String,
}

struct Stripper<'a> {
    compiler: &'a Compiler<'a>,
    entry: &'a str,
    settings: String,
    /// The sources that have been put aside to become ES modules.
    modules: Sources<'a>,
    stripped: BTreeMap<String, Traced>,
}

/// The JavaScript for each source, by its path. A syntax error matters only once its file is loaded.
pub fn all(compiler: &Compiler, code: &Code) -> Result<BTreeMap<String, Traced>, NotBuilt> {
    let runnable = code.sources().filter(|file| !is_declarations(&file.path));
    let (entry, settings) = (&code.entry, settings(code));
    let mut stripper = Stripper { compiler, entry, settings, modules: Sources::new(), stripped: BTreeMap::new() };
    stripper.strip(runnable.map(Source::of).enumerate().collect(), Format::CommonJs)?;
    let modules = mem::take(&mut stripper.modules);
    stripper.strip(modules, Format::AsWritten)?;
    Ok(stripper.stripped)
}

impl<'a> Stripper<'a> {
    fn strip(&mut self, mut pending: Sources<'a>, format: Format) -> Result<(), NotBuilt> {
        // It writes nothing unless every file is right.
        while !pending.is_empty() {
            let compilation = run(self.compiler, &pending, format, &self.settings)?;
            if compilation.succeeded() {
                return self.keep(&compilation, &pending, format);
            }
            let mut errors = errors_in(&compilation.stderr);
            errors.retain(|error| pending.contains_key(&error.source));
            if errors.is_empty() {
                return Err(failure(&compilation));
            }
            let awaits = errors.iter().filter(|error| error.message.contains(NEEDS_MODULE));
            let awaiting: BTreeSet<usize> = awaits.map(|error| error.source).collect();
            if format == Format::CommonJs && !awaiting.is_empty() {
                for number in modules::choose(&pending, self.entry, awaiting) {
                    self.modules.extend(pending.remove_entry(&number));
                }
                continue;
            }
            for SyntaxError { source, line, message } in errors {
                if let Some(source) = pending.remove(&source) {
                    let stand_in = Traced { code: format!("{UNPARSABLE}{message}"), origins: vec![line] };
                    self.stripped.insert(source.path.to_owned(), stand_in);
                }
            }
        }
        Ok(())
    }

    fn keep(&mut self, compilation: &Compilation, sources: &Sources, format: Format) -> Result<(), NotBuilt> {
        let has_modules = format == Format::AsWritten || !self.modules.is_empty();
        for (number, source) in sources {
            let mut traced = read_output(compilation, *number, source)?;
            if format == Format::CommonJs
                && source.path == self.entry
                && let Some(table) = imports::table(&source.text)
            {
                traced.push(&table, 1);
            }
            if has_modules && let Some(types) = modules::type_exports(&source.text) {
                traced.push(&types, 1);
            }
            self.stripped.insert(source.path.to_owned(), traced);
        }
        Ok(())
    }
}

pub fn is_declarations(path: &str) -> bool {
    [".d.ts", ".d.mts", ".d.cts"].iter().any(|ending| path.ends_with(ending))
}

/// A `tsconfig.json` with just those of the student's options that change what code does.
fn settings(code: &Code) -> String {
    let configs = code.files.iter().filter(|file| file.path.trim_start_matches("../") == "tsconfig.json");
    let nearest = configs.min_by_key(|file| file.path.len());
    let config = nearest.map(|file| text::decode(&file.bytes)).unwrap_or_default();
    // It is JSON with comments, and a mistake in it should cost nothing.
    let lines = uncommented(&config);
    let words: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("/*")).flat_map(text::words).collect();
    let option = |name: &str| Some(words.windows(2).find(|pair| pair[0] == name)?[1].to_lowercase());
    let is_old = |target: String| matches!(&*target, "es3" | "es5" | "es6") || ("es2015".."es2022").contains(&&*target);
    let defines_fields = match option("useDefineForClassFields") {
        Some(value) => value == "true",
        None => !option("target").is_some_and(is_old),
    };
    let has_old_decorators = option("experimentalDecorators").is_some_and(|value| value == "true");
    let options =
        serde_json::json!({"useDefineForClassFields": defines_fields, "experimentalDecorators": has_old_decorators});
    serde_json::json!({ "compilerOptions": options }).to_string()
}

fn run<'a>(
    compiler: &Compiler<'a>,
    sources: &Sources,
    format: Format,
    settings: &str,
) -> Result<Compilation<'a>, NotBuilt> {
    let mut args: Vec<OsString> = FLAGS.map(Into::into).into();
    args.push(format!("--tsconfig-raw={settings}").into());
    if format == Format::CommonJs {
        args.extend(AS_COMMON_JS.map(Into::into));
    }
    let mut files = vec![SourceFile::new("package.json", "{}")];
    for (number, source) in sources {
        let name = format!("{number}.ts");
        args.push((&name).into());
        files.push(SourceFile::new(name, source.text.as_str()));
    }
    compiler.run(args, &files)
}

fn read_output(compilation: &Compilation, number: usize, source: &Source) -> std::io::Result<Traced> {
    let output = fs::read(compilation.file(&format!("out/{number}.js")))?;
    let map: SourceMap = serde_json::from_slice(&fs::read(compilation.file(&format!("out/{number}.js.map")))?)?;
    let mut traced = lines::trace(&text::decode(&output), &map.mappings);
    traced.code = traced.code.replacen(SETS_METADATA, &format!("{SETS_METADATA}Object.isExtensible(target) && "), 1);
    if source.is_module() {
        traced.code.insert_str(0, "\"use strict\";\n");
        traced.origins.insert(0, 1);
    }
    Ok(traced)
}

/// Each is `✘ [ERROR] MESSAGE`, an empty line, and `N.ts:LINE:COLUMN:`.
fn errors_in(stderr: &str) -> Vec<SyntaxError> {
    let error = |lines: &[&str]| {
        let message = lines[0].strip_prefix("✘ [ERROR] ")?.to_owned();
        let (source, place) = lines[2].trim_start().split_once(".ts:")?;
        Some(SyntaxError { source: source.parse().ok()?, line: place.split(':').next()?.parse().ok()?, message })
    };
    stderr.lines().collect::<Vec<_>>().windows(3).filter_map(error).collect()
}

fn failure(compilation: &Compilation) -> NotBuilt {
    if EXHAUSTED.iter().any(|sign| compilation.stderr.contains(sign)) {
        return NotBuilt::Rejected("compiling it took too much memory, or it is nested too deeply".to_owned());
    }
    compilation.unexplained(&compilation.stderr)
}
