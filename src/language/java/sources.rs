//! Which of a submission's files the compiler starts from, and where it finds the rest.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::Serialize;

use super::outline::{Outline, tokens};
use super::redirect::{Context, redirected};
use crate::interface::Shape;
use crate::language::code::{Code, Job, may_read_the_clock};
use crate::language::definition::Fitness;
use crate::sandbox::SourceFile;
use crate::text;

/// The packages under `java` that are wholly in the module `java.base`, but for `OTHER_MODULES`.
const BASE_PACKAGES: [&str; 7] = ["io", "lang", "math", "nio", "text", "time", "util"];
const OTHER_MODULES: [&str; 8] = ["javax", "jdk", "sun", "org", "logging", "prefs", "management", "instrument"];

/// As the harness's `Builder` reads it.
#[derive(Serialize)]
pub struct Sources<'a> {
    sources: Vec<Source<'a>>,
    /// Reading the JDK's other modules is much of the work of compiling a small file.
    needs_only_base: bool,
}

#[derive(Serialize)]
struct Source<'a> {
    path: &'a str,
    text: String,
    /// Any other is compiled only if a root leads to it, so tests and drafts that lie about do no harm.
    is_root: bool,
    /// The full names of those that it is to be read for.
    types: Vec<String>,
}

/// What the problem calls for by name. The first is the likeliest to be the student's own work.
fn wanted(job: Job<'_>) -> Vec<&str> {
    let mut names: Vec<&str> = job.interface.items.iter().rev().map(|item| item.name.as_str()).collect();
    if job.program {
        names.push("main");
    }
    names
}

pub fn fitness(stem: &str, source: &str, job: Job) -> Fitness {
    let outline = Outline::of(source);
    match wanted(job).iter().position(|name| outline.declares(name)) {
        _ if outline.is_test => Fitness::Test,
        Some(rank) => Fitness::Declares { rank, is_misnamed: !outline.top_types.contains(&stem) },
        None => Fitness::Helper,
    }
}

impl<'a> Sources<'a> {
    pub fn of(code: &'a Code, job: Job) -> Sources<'a> {
        let texts: Vec<(&str, Cow<str>)> =
            code.sources().map(|file| (&*file.path, text::decode(&file.bytes))).collect();
        let mut files: Vec<(&str, &str, Outline)> =
            texts.iter().map(|(path, text)| (*path, &**text, Outline::of(text))).collect();
        // Of several files that declare one type, the first is read.
        files.sort_by_key(|(path, _, outline)| {
            let is_named_for_it =
                outline.top_types.iter().any(|name| path.rsplit('/').next() == Some(&format!("{name}.java")));
            (*path != code.entry, outline.is_test, path.matches("../").count(), !is_named_for_it, path.len())
        });
        let outlines: Vec<&Outline> = files.iter().map(|(_, _, outline)| outline).collect();
        let roots = roots(&outlines, job);
        let context = Context {
            own_types: outlines.iter().flat_map(|outline| outline.types.iter().copied()).collect(),
            reads_the_clock: texts.iter().any(|(_, text)| may_read_the_clock(text)),
        };
        let home = files.first().map_or("", |(_, _, outline)| &outline.package);

        let (mut sources, mut taken) = (Vec::new(), HashSet::new());
        for (at, (path, text, outline)) in files.iter().enumerate() {
            let mut text = redirected(text, &context);
            // Code in a package could not otherwise use the problem's provided classes, which are in none.
            let package = if outline.package.is_empty() { home } else { &outline.package };
            if package != outline.package {
                text.insert_str(0, &format!("package {package}; "));
            }
            let full_name = |name: &&str| format!("{package}.{name}").trim_start_matches('.').to_owned();
            let types = outline.top_types.iter().map(full_name).filter(|name| taken.insert(name.clone())).collect();
            sources.push(Source { path, text, is_root: roots.contains(&at), types });
        }
        Sources {
            needs_only_base: jars(code).next().is_none()
                && files.iter().all(|(_, text, outline)| outline.is_test || needs_only_base(text)),
            sources,
        }
    }
}

/// The positions of the files to start from. The entry file's outline is the first.
fn roots(outlines: &[&Outline], job: Job) -> Vec<usize> {
    let mut names = wanted(job);
    if job.interface.items.is_empty() && !job.program {
        // Nothing says which classes the steps use.
        names = outlines.iter().flat_map(|outline| outline.top_types.iter().copied()).collect();
    }
    let mut roots = vec![0];
    for name in names {
        let is_variable =
            job.interface.items.iter().any(|item| item.name == name && matches!(item.shape, Shape::Variable { .. }));
        let has_it = |outline: &&Outline| if is_variable { outline.has_field(name) } else { outline.declares(name) };
        if !roots.iter().any(|&root| outlines.get(root).is_some_and(has_it)) {
            roots.extend(outlines.iter().position(|outline| !outline.is_test && has_it(outline)));
        }
    }
    roots
}

fn needs_only_base(source: &str) -> bool {
    tokens(source).windows(3).all(|three| match [three[0].text, three[1].text, three[2].text] {
        ["java", ".", package] => BASE_PACKAGES.contains(&package),
        ["import", "module", _] => false,
        [first, ".", _] => !OTHER_MODULES.contains(&first),
        _ => true,
    })
}

/// The problem's provided ones come first.
pub fn jars(code: &Code) -> impl Iterator<Item = &SourceFile> {
    code.files.iter().rev().filter(|file| file.path.ends_with(".jar"))
}
