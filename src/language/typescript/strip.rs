//! Runs esbuild, in the sandbox, on a submission's sources.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::fs;

use serde::Deserialize;

use super::imports;
use super::lines::{self, Traced};
use crate::language::compiled::{Compilation, Compiler, NotBuilt};
use crate::language::definition::Code;
use crate::sandbox::SourceFile;
use crate::text;

const FLAGS: [&str; 10] = [
    "--outdir=out",
    "--target=node20",
    "--tree-shaking=false",
    "--legal-comments=none",
    "--sourcemap=external",
    "--sources-content=false",
    "--color=false",
    "--log-level=error",
    "--log-limit=0",
    "--log-override:empty-import-meta=error",
];
const AS_COMMON_JS: [&str; 2] = ["--format=cjs", "--supported:dynamic-import=false"];
/// What esbuild's errors say of code that only an ES module can have.
const NEEDS_MODULE: &str = "\"cjs\" output format";
/// How Go ends when it is refused memory or stack.
const EXHAUSTED: [&str; 3] = ["out of memory", "stack overflow", "cannot allocate memory"];
/// The harness's `compile.cjs` takes a file that starts so for one with a syntax error, which follows.
const UNPARSABLE: &str = "//grade:unparsable ";

/// As `tsc` and `tsx` do by default, we prefer CommonJS, where `import` and `require` can be mixed.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    CommonJs,
    AsWritten,
}

struct Source<'a> {
    path: &'a str,
    text: String,
}

/// esbuild knows each source by a number, so that neither its name nor a `package.json` means anything to it.
type Sources<'a> = BTreeMap<usize, Source<'a>>;

struct SyntaxError {
    source: usize,
    line: usize,
    message: String,
}

#[derive(Deserialize)]
struct SourceMap {
    mappings: String,
}

/// The JavaScript for each source, by its path. A syntax error matters only once its file is loaded.
pub fn all(compiler: &Compiler, code: &Code) -> Result<BTreeMap<String, Traced>, NotBuilt> {
    let runnable = code.sources().filter(|file| !is_declarations(&file.path));
    let mut pending: Sources = runnable.map(Source::of).enumerate().collect();
    let (mut stripped, settings) = (BTreeMap::new(), settings(code));
    let clashes = |source: &Source| source.path == code.entry && source.declares_a_name_of_common_js();
    let mut format = if pending.values().any(clashes) { Format::AsWritten } else { Format::CommonJs };
    // It writes nothing unless every file is right.
    while !pending.is_empty() {
        let compilation = run(compiler, &pending, format, &settings)?;
        if compilation.succeeded() {
            for (number, source) in &pending {
                let mut traced = read_output(&compilation, *number, source)?;
                if format == Format::CommonJs
                    && source.path == code.entry
                    && let Some(table) = imports::table(&source.text)
                {
                    traced.push(&table, 1);
                }
                stripped.insert(source.path.to_owned(), traced);
            }
            break;
        }
        let mut errors = errors_in(&compilation.stderr);
        errors.retain(|error| pending.contains_key(&error.source));
        if errors.is_empty() {
            return Err(failure(&compilation));
        }
        if format == Format::CommonJs && needs_modules(code, &pending, &errors) {
            format = Format::AsWritten;
            continue;
        }
        for SyntaxError { source, line, message } in errors {
            if let Some(source) = pending.remove(&source) {
                let stand_in = Traced { code: format!("{UNPARSABLE}{message}"), origins: vec![line] };
                stripped.insert(source.path.to_owned(), stand_in);
            }
        }
    }
    Ok(stripped)
}

pub fn is_declarations(path: &str) -> bool {
    [".d.ts", ".d.mts", ".d.cts"].iter().any(|ending| path.ends_with(ending))
}

impl Source<'_> {
    fn of(file: &SourceFile) -> Source<'_> {
        let mut text = text::decode(&file.bytes).into_owned();
        if text.starts_with("#!") {
            text.replace_range(..2, "//");
        }
        Source { path: &file.path, text }
    }

    fn declares_a_name_of_common_js(&self) -> bool {
        let declarations =
            self.text.lines().filter_map(|line| line.strip_prefix("const ").or(line.strip_prefix("let ")));
        let mut names = declarations.filter_map(|rest| text::words(rest).next());
        names.any(|name| matches!(name, "exports" | "__dirname" | "__filename"))
    }

    fn is_module(&self) -> bool {
        self.text.lines().any(|line| ["import ", "import{", "export "].iter().any(|start| line.starts_with(start)))
    }
}

/// A `tsconfig.json` with just those of the student's options that change what code does.
fn settings(code: &Code) -> String {
    let configs = code.files.iter().filter(|file| file.path.trim_start_matches("../") == "tsconfig.json");
    let nearest = configs.min_by_key(|file| file.path.len());
    let config = nearest.map(|file| text::decode(&file.bytes)).unwrap_or_default();
    // It is JSON with comments, and a mistake in it should cost nothing.
    let lines = config.lines().map(|line| line.split_once("//").map_or(line, |(before, _)| before));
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

/// Whether top-level `await` or `import.meta` is in the entry file or in one that is imported, unlike a tool's settings.
fn needs_modules(code: &Code, sources: &Sources, errors: &[SyntaxError]) -> bool {
    let imported: HashSet<&str> = sources.values().flat_map(|source| code.language.imported(&source.text)).collect();
    let is_in_use = |source: &Source| {
        let name = source.path.rsplit('/').next().unwrap_or_default();
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        source.path == code.entry || stem == "index" || text::words(stem).all(|word| imported.contains(word))
    };
    let asking = errors.iter().filter(|error| error.message.contains(NEEDS_MODULE));
    asking.filter_map(|error| sources.get(&error.source)).any(is_in_use)
}

fn failure(compilation: &Compilation) -> NotBuilt {
    if EXHAUSTED.iter().any(|sign| compilation.stderr.contains(sign)) {
        return NotBuilt::Rejected("compiling it took too much memory, or it is nested too deeply".to_owned());
    }
    compilation.unexplained(&compilation.stderr)
}
