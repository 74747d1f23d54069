//! The ways in to our own parsers and decoders, for the targets in `fuzz/` and for the property tests.
//!
//! Each takes any bytes, and panics only on a fault of ours. Those that need several files take them as one input, in
//! which a line `==> PATH` starts each. An error is worded, as that too can go wrong.

use std::fmt::Display;
use std::fs;
use std::path::{Component, Path};
use std::sync::{Arc, LazyLock};

use tempfile::TempDir;

use crate::class::marks::{Known, Marks};
use crate::language::{self, Code, Job, Message, Reply};
use crate::outcome::failure::Channel;
use crate::outcome::{Class, Student};
use crate::report::gradebook::{Choices, Gradebook, Scaling};
use crate::report::{self, Page, Style};
use crate::sandbox::SourceFile;
use crate::spec::{self, Course, Problem, RuleKind, Syllabus};
use crate::submission::{Roster, Submission, assign};
use crate::value::contest::ContestFlags;
use crate::value::output::Comparison;
use crate::value::{Pattern, Prompt, Transcript, order};
use crate::{cli, import, judge, syntax, text};

const HEADING: &[u8] = b"==> ";

/// Steps, a stub, a `course.yaml` or a problem file.
pub fn problems(input: &[u8]) {
    let source = &*text::decode(input);
    let steps = [syntax::parse_steps(source).err(), syntax::parse_python_steps(source).err()];
    for error in steps.into_iter().chain([syntax::parse_interface(source).err()]).flatten() {
        assert!(source.is_char_boundary(error.offset));
    }
    worded(Syllabus::parse(source.to_owned()));
    for problem in [problem(source), problem_of_steps(source)].into_iter().flatten() {
        let mut cases: Vec<_> = problem.rules.iter().flat_map(|rule| rule.cases()).cloned().collect();
        for rule in &problem.rules {
            if let RuleKind::Generate(generator) = &rule.kind {
                cases.extend(generator.draw_all(&problem.interface, "", 0).take(2).flatten().map(|drawn| drawn.case));
            }
        }
        for language in &problem.languages {
            language.starter(problem.job());
            for case in &cases {
                let _ = spec::lowered(case.steps(), &problem.interface, language.conventions().calls);
            }
        }
    }
}

/// The files `expected` and `actual`, as a harness's replies and as output, and a validator's `flags`.
pub fn replies(input: &[u8]) {
    let files = files_in(input);
    let (expected, actual) = (content(&files, "expected"), content(&files, "actual"));
    let value = |line| match Message::decode(line) {
        Some(Message::Reply(Reply::Value(value))) => Some(value),
        _ => None,
    };
    if let (Some(expected), Some(actual)) = (value(expected), value(actual)) {
        assert!(actual.brief(60).chars().count() <= 61);
        assert_eq!(order(&expected, &actual), order(&actual, &expected).reverse());
        let exact = || Pattern::Exact(expected.clone());
        for pattern in [exact(), Pattern::Unordered(exact().into())].iter().filter(|it| !it.accepts(&actual)) {
            report::of_values(&judge::of_values(pattern, &actual));
        }
    }

    let flags: Vec<String> = text::decode(content(&files, "flags")).split_whitespace().map(str::to_owned).collect();
    let flags = worded(ContestFlags::parse(&flags)).unwrap_or_default();
    flags.wrong_spacing(expected, actual);
    let prompts = (0..actual.len()).filter(|at| actual[*at] == b'?').map(Prompt::Read).collect();
    let (transcript, plain) = (Transcript { bytes: actual.to_vec(), prompts }, Comparison::default());
    for comparison in [
        plain,
        Comparison { tolerance: Some(1e-3), ignore_case: true, ..plain },
        Comparison { tokens: true, contest: Some(flags), ..plain },
    ] {
        if let Some(difference) = judge::of_outputs(comparison, expected, &transcript) {
            report::of_outputs(&Channel::Stdout, &difference);
        }
    }
}

/// A submission whose entry file comes first, the `interface` that it is to have, and what a tool `said` of it.
pub fn sources(input: &[u8]) {
    let mut files = files_in(input);
    let Some(entry) = files.first_mut() else { return };
    let Some(language) = language::of_file(&entry.path) else { return };
    if let Some(format) = language.notebook_format_of(&entry.path) {
        let Some(source) = worded(format.read(&mut &entry.bytes[..], 1 << 20)) else { return };
        entry.bytes = source.as_bytes().into();
    }
    let code = Code { files: files.clone(), ..Code::of_file(language, files[0].clone()) };
    let interface = &syntax::parse_interface(&text::decode(content(&files, "interface"))).unwrap_or_default();
    if language.cannot_implement(interface).is_none() {
        let program = interface.items.is_empty();
        let job = Job { interface, program, ..Job::bare() };
        language::fuzzing::read(&code, job, &text::decode(content(&files, "said")));
    }
}

/// A statement in LaTeX, or the files of a Kattis package.
pub fn packages(input: &[u8]) {
    if input.starts_with(HEADING) {
        worded(import::fuzzing::read(folder_of(&files_in(input)).path(), folder_of(&[]).path()));
    } else {
        let markdown = import::fuzzing::markdown_of(&text::decode(input));
        assert!(markdown.len() < import::fuzzing::MAX_MARKDOWN);
        report::statement::write(&mut Page::new(Style::PLAIN), &markdown, "");
    }
}

/// A class's `results.json`, and a `sheet.csv` as its marks and as a gradebook with a column `Lab`.
pub fn sheets(input: &[u8]) {
    let files = files_in(input);
    let folder = folder_of(&files);
    let read = || worded(cli::read_results(folder.path()));
    let (Some(before), Some(mut class)) = (read(), read()) else { return };
    let students: Vec<&Student> = before.students.iter().collect();
    let graded: Vec<&str> = before.problems.iter().map(|problem| &*problem.id).collect();
    let known = Known { students: &students, problems: &before.problems, graded: &graded };
    if let Some(marks) = worded(Marks::read(&[folder.path().join("sheet.csv")], &known)) {
        marks.apply(&mut class);
    }
    let choices = Choices { overwrite: input.len().is_multiple_of(2), scaling: Scaling::Scale, named_problems: true };
    let gradebook = Gradebook::read(content(&files, "sheet.csv").to_vec(), "Lab");
    worded(gradebook.and_then(|gradebook| gradebook.plan(&students, &before.problems, choices)?.fill(&class)));
    if let Some(changes) = report::changes::Changes::between(&before, &class) {
        changes.write(&mut Page::new(Style::PLAIN), true);
    }
    report::class_summary::text(&class, Style::PLAIN);
    worded(report::class_folder::each_file(&class, |_, _| Ok(())));
    worded(Class::merge(vec![class]));
}

/// The files of a class's download, any of which may be an archive.
pub fn downloads(input: &[u8]) {
    static COURSE: LazyLock<Course> =
        LazyLock::new(|| Course::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("problems")).unwrap());
    let folder = folder_of(&files_in(input));
    let Some(roster) = worded(Roster::read(folder.path(), &COURSE, &[], &Default::default())) else { return };
    for found in roster.hand_ins.iter().filter_map(|hand_in| worded(hand_in.files())) {
        for (id, files) in worded(assign(&*COURSE, &[], found.files)).unwrap_or_default().groups {
            worded(Submission::new(COURSE.outline(id).unwrap(), &files, None));
        }
    }
}

/// What users send to the server.
#[cfg(feature = "server")]
pub fn requests(input: &[u8]) {
    crate::server::fuzzing::read(input);
}

/// The problem whose one case is `steps`, if it is valid.
pub(crate) fn problem_of_steps(steps: &str) -> Option<Arc<Problem>> {
    problem(&serde_yaml::to_string(&serde_json::json!({"rules": [{"name": "R", "cases": {"c": steps}}]})).unwrap())
}

fn problem(yaml: &str) -> Option<Arc<Problem>> {
    let folder = folder_of(&[SourceFile::new("p/problem.yaml", yaml), SourceFile::new("p/reference/main.py", "")]);
    let problem = Course::open(folder.path()).unwrap().frozen("p");
    problem.inspect_err(|error| assert!(error.to_string().contains("problem.yaml"), "{error}")).ok()
}

fn worded<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|error| error.to_string()).ok()
}

/// No path leads out of the folder that they are laid in.
fn files_in(input: &[u8]) -> Vec<SourceFile> {
    let mut files: Vec<(String, Vec<u8>)> = Vec::new();
    for line in input.split_inclusive(|byte| *byte == b'\n') {
        if let Some(path) = line.strip_prefix(HEADING) {
            files.push((String::from_utf8_lossy(path).trim_end().to_owned(), Vec::new()));
        } else if let Some((_, bytes)) = files.last_mut() {
            bytes.extend(line);
        }
    }
    files.retain(|(path, _)| Path::new(path).components().all(|part| matches!(part, Component::Normal(_))));
    files.into_iter().map(|(path, bytes)| SourceFile::new(path, bytes)).collect()
}

fn content<'f>(files: &'f [SourceFile], path: &str) -> &'f [u8] {
    files.iter().find(|file| file.path == path).map_or(&[], |file| &file.bytes)
}

/// A file whose name the system refuses is left out.
fn folder_of(files: &[SourceFile]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in files {
        let path = folder.path().join(&file.path);
        let _ = path.parent().map(fs::create_dir_all);
        let _ = fs::write(path, &file.bytes);
    }
    folder
}
