//! A submission as cargo would see it: the crate to run, the library that it uses, and what Cargo.toml says.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;

use serde::Deserialize;

use super::outline::Outline;
use super::spelling::identifier;
use super::tokens::Lexed;
use crate::language::code::{Code, Job};
use crate::sandbox::SourceFile;
use crate::text;

/// What the stubs call the library.
pub const LIBRARY: &str = "grade_library";
/// From the entry file's folder, which may be `src/`, `src/bin/` or a folder in that.
const UPWARDS: [&str; 4] = ["", "../", "../../", "../../../"];

pub struct Package<'s> {
    /// The file that the crate to run starts at.
    pub root: &'s Lexed<'s>,
    pub library: Option<Library<'s>>,
    /// Of both.
    pub outline: Outline<'s>,
}

pub struct Library<'s> {
    pub root: &'s Lexed<'s>,
    /// What the other crate calls it.
    pub names: Vec<String>,
}

/// Cargo.toml, as far as it matters here. One that does not parse says nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub package: Section,
    lib: Section,
    features: BTreeMap<String, Vec<String>>,
    /// The way to its folder.
    #[serde(skip)]
    folder: &'static str,
}

#[derive(Default, Deserialize)]
pub struct Section {
    name: Option<String>,
    version: Option<String>,
    pub edition: Option<String>,
}

impl Manifest {
    pub fn of(code: &Code) -> Manifest {
        let read = |folder: &'static str| {
            let manifest = toml::from_str(&code.text(&format!("{folder}Cargo.toml"))?).unwrap_or_default();
            Some(Manifest { folder, ..manifest })
        };
        UPWARDS.into_iter().find_map(read).unwrap_or_default()
    }

    /// The flags that switch on its default features, and those that they imply.
    pub fn feature_flags(&self) -> Vec<String> {
        let (mut on, mut pending) = (BTreeSet::new(), vec!["default"]);
        while let Some(name) = pending.pop() {
            if let Some(implied) = self.features.get(name).filter(|_| on.insert(name)) {
                pending.extend(implied.iter().map(String::as_str));
            }
        }
        let names = on.into_iter().filter(|name| name.len() < 100);
        names.take(100).map(|name| format!("--cfg=feature={name:?}")).collect()
    }

    /// What cargo offers to `env!`.
    pub fn env(&self) -> Vec<(&'static str, OsString)> {
        let said =
            |value: &Option<String>, default| text::clip(&text::inert(value.as_deref().unwrap_or(default)), 200).into();
        vec![
            ("CARGO_PKG_NAME", said(&self.package.name, "submission")),
            ("CARGO_PKG_VERSION", said(&self.package.version, "0.1.0")),
            ("CARGO_MANIFEST_DIR", format!("{}.", self.folder).into()),
        ]
    }
}

impl<'s> Package<'s> {
    /// `None` if the entry file is not among `sources`.
    pub fn of(code: &Code, job: Job, manifest: &Manifest, sources: &'s [Lexed<'s>]) -> Option<Package<'s>> {
        let file = |path: &str| sources.iter().find(|source| source.path == path);
        let entry = file(&code.entry)?;
        let mut package = Package::alone(entry, sources);
        if job.program && package.outline.item("main").is_none() {
            let binaries = sources.iter().filter(|it| it.path.starts_with("bin/") && it.tokens.contains(&"main"));
            let binary = binaries.min_by_key(|it| (!it.path.contains(&code.module), it.path));
            package = binary.map_or(package, |binary| Package::alone(binary, sources));
        }
        let library = UPWARDS.into_iter().find_map(|folder| file(&format!("{folder}lib.rs")));
        let Some(library) = library.filter(|it| !package.outline.files.contains(&it.path)) else {
            return Some(package);
        };
        let library_alone = Package::alone(library, sources);
        let is_in = |package: &Package, name: &str| package.outline.item(&identifier(name)).is_some();
        let items = &job.interface.items;
        let is_only_in_library = |name: &str| is_in(&library_alone, name) && !is_in(&package, name);
        if !job.program && !items.is_empty() && items.iter().all(|item| is_only_in_library(&item.name)) {
            return Some(library_alone);
        }
        let names = package.names_for(&library_alone, manifest, sources);
        if !names.is_empty() || items.iter().any(|item| is_only_in_library(&item.name)) {
            package.outline.read(library, &format!("self::{LIBRARY}"), sources);
            package.library = Some(Library { root: library, names });
        }
        Some(package)
    }

    fn alone(root: &'s Lexed<'s>, sources: &'s [Lexed<'s>]) -> Package<'s> {
        let mut outline = Outline::default();
        outline.read(root, "crate", sources);
        Package { root, library: None, outline }
    }

    /// The name that Cargo.toml gives `library`, or any that starts a path to something in it, if this crate uses it.
    fn names_for(&self, library: &Package, manifest: &Manifest, sources: &[Lexed]) -> Vec<String> {
        let given = manifest.lib.name.as_ref().or(manifest.package.name.as_ref()).map(|name| name.replace('-', "_"));
        let mut offered = HashSet::from(["*"]);
        for declaration in library.outline.declarations.iter().filter(|it| it.is_public && it.scope.block.is_none()) {
            offered.insert(declaration.name);
            if declaration.keyword == "use" {
                offered.extend(declaration.head.iter().chain(declaration.body));
            }
        }
        let mut names = BTreeSet::new();
        for source in sources.iter().filter(|source| self.outline.files.contains(&source.path)) {
            for window in source.tokens.windows(5) {
                let name = match (window, &given) {
                    ([_, name, ..], Some(given)) if name == given => name,
                    (["extern", "crate", name, ..], None) => name,
                    ([before, name, "::", "{", next] | [before, name, "::", next, _], None)
                        if *before != "::" && offered.contains(next) =>
                    {
                        name
                    }
                    _ => continue,
                };
                names.insert(*name);
            }
        }
        let is_taken = |name: &str| ["std", "core", "alloc", "crate", "self", "super"].contains(&name);
        names.retain(|name| name.starts_with(|c: char| c.is_ascii_lowercase()) && name.is_ascii() && !is_taken(name));
        names.into_iter().take(20).map(str::to_owned).collect()
    }
}

/// We run a program beside its entry file, and cargo runs it above `src/`. So its data is laid out for both.
pub fn with_data_as_cargo_finds_it(code: &Code) -> Vec<SourceFile> {
    let mut files = code.files.clone();
    let folders: Vec<&str> = code.folder.split_inclusive('/').collect();
    let Some(src) = folders.iter().rposition(|folder| *folder == "src/") else { return files };
    let below_package = &folders[src..];
    let taken: HashSet<&str> = code.files.iter().map(|file| file.path.as_str()).collect();
    let taken_folders: HashSet<&str> = taken.iter().flat_map(|path| folders_in(path)).collect();
    for file in code.files.iter().filter(|file| !code.language.has_extension_of(&file.path)) {
        let Some(kept) = below_package.len().checked_sub(file.path.matches("../").count()) else { continue };
        let path = below_package[..kept].concat() + file.path.trim_start_matches("../");
        let is_in_the_way = taken.contains(&*path) || taken_folders.contains(&*path);
        if !is_in_the_way && !folders_in(&path).any(|folder| taken.contains(folder)) {
            files.push(SourceFile { path, bytes: file.bytes.clone() });
        }
    }
    files
}

/// `a` and `a/b` for `a/b/c`.
fn folders_in(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}
