//! The source that we compile: the student's entry file, included so that even what is `static` can be called, and then
//! our stubs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use super::dialect::Dialect;
use super::sources::Sources;
use super::tokens::{Directive, contains};
use super::{clocks, spelling, stubs};
use crate::interface::Interface;
use crate::language::compiled::Body;
use crate::text;

pub const FILE: &str = ".grade-glue";
/// With a number after it, this is the file that the compiler believes a stub to be in.
const STUB_FILE: &str = ".grade-stub-";
/// It runs before any of their globals is made.
const USE_THEIR_ALLOCATOR: &str = "\
    extern \"C\" void _grade_use_allocator(void *(*)(decltype(sizeof 0)), void (*)(void *));\n\
    __attribute__((constructor(101))) static void _grade_start() { _grade_use_allocator(operator new, operator delete); }\n";

pub struct Glue<'g> {
    pub dialect: Dialect,
    pub sources: &'g Sources<'g>,
    pub interface: &'g Interface,
    /// The student's files, in the order to include them.
    pub included: &'g [&'g str],
    /// To include before them.
    pub header: Option<&'g Path>,
    /// For a build with the sanitisers, from `copies.rs`.
    pub copies: &'g str,
    /// What to add to the reply of a stub that has been given up.
    pub template_errors: &'g BTreeMap<usize, String>,
}

impl Glue<'_> {
    pub fn source(&self, bodies: &[Body]) -> String {
        let mut source = String::new();
        // A setting such as `_GLIBCXX_DEBUG` must come before any of the library, of which ours includes a little.
        let root = self.sources.file(self.included[0]).into_iter().flat_map(|root| &root.directives);
        for setting in root.take_while(|it| it.is_before_any_code && matches!(it.name, "define" | "pragma")) {
            if setting.defined().is_some_and(|name| name.starts_with("_GLIBCXX") || name.ends_with("_SOURCE")) {
                let _ = writeln!(source, "#define {}", setting.rest.split('/').next().unwrap_or_default());
            }
        }
        if let Some(header) = self.header {
            let _ = writeln!(source, "#include \"{}\"", header.display());
        }
        for (at, path) in self.included.iter().enumerate() {
            if at > 0 {
                source.push_str("#undef int\n");
            }
            let mut lines = format!("#include \"{path}\"\n");
            for name in self.defined_again(path, &self.included[..at]) {
                lines = format!("#define {name} _grade_{name}_{at}\n{lines}#undef {name}\n");
            }
            source.push_str(&lines);
        }
        let ours = self.ours(bodies);
        for name in self.macros_in_the_way(&ours) {
            let _ = writeln!(source, "#undef {name}");
        }
        source + &ours
    }

    /// The `main` and the `static` functions of the file at `path` whose names an `earlier` file has used as well.
    fn defined_again(&self, path: &str, earlier: &[&str]) -> BTreeSet<&str> {
        let functions = || self.sources.declarations.iter().filter(|it| it.has_body && it.owner.is_none());
        let mut taken: BTreeSet<&str> = functions().filter(|it| earlier.contains(&it.file)).map(|it| it.name).collect();
        // The program's `main` may be in a file that is only linked.
        if !earlier.is_empty() {
            taken.insert("main");
        }
        let own = functions().filter(|it| it.file == path && (it.is_main() || contains(it.before, "static")));
        own.map(|it| it.name).filter(|name| taken.contains(name)).collect()
    }

    /// Those of theirs that would change `our` words or the headers that we include, as `#define List vector` would.
    fn macros_in_the_way(&self, ours: &str) -> BTreeSet<&str> {
        let words: BTreeSet<&str> = text::words(ours).chain(["int", "long", "float", "double"]).collect();
        let directives = self.sources.files.iter().flat_map(|file| &file.directives);
        let mut macros: BTreeSet<&str> =
            directives.filter_map(Directive::defined).filter(|name| words.contains(name)).collect();
        let is_asked_for = |name: &str| self.interface.entries().any(|entry| text::are_alike(&entry.item.name, name));
        for theirs in self.sources.declarations.iter().filter(|it| is_asked_for(it.name)) {
            macros.remove(theirs.name);
            // A stub in C spells each parameter's type as they did.
            if self.dialect == Dialect::C {
                macros.retain(|name| !theirs.parameters.iter().any(|parameter| contains(parameter, name)));
            }
        }
        macros
    }

    /// What follows their code.
    fn ours(&self, bodies: &[Body]) -> String {
        // This does not compile within a bracket that they left open.
        let mut source = String::from(match self.dialect {
            Dialect::C => "static void _grade_end(void) {}\n",
            Dialect::Cpp => "namespace _grade_end {}\n",
        });
        let main = self.sources.main_in(self.sources.entry);
        if self.dialect == Dialect::C && main.is_some_and(|main| contains(main.before, "void")) {
            source.push_str("char _grade_main_is_void = 1;\n");
        }
        let mut pairs = self.sources.files.iter().flat_map(|file| file.tokens.windows(2));
        if pairs.any(|pair| pair[0].text == "operator" && matches!(pair[1].text, "new" | "delete")) {
            source.push_str(USE_THEIR_ALLOCATOR);
        }
        source.push_str(self.copies);
        if clocks::may_wait(self.sources) {
            source.push_str("char _grade_may_wait = 1;\n");
        }
        if !bodies.is_empty() {
            source.push_str(&self.stubs(bodies));
        }
        source
    }

    fn explained(&self, stub: usize, reply: &str) -> String {
        match (self.template_errors.get(&stub), serde_json::from_str::<serde_json::Value>(reply)) {
            (Some(error), Ok(mut reply)) => {
                reply["raised"]["help"] = format!("Calling it does not compile. {error}").into();
                reply.to_string()
            }
            _ => reply.to_owned(),
        }
    }

    fn stubs(&self, bodies: &[Body]) -> String {
        let mut stubs = String::new();
        for (at, body) in bodies.iter().enumerate() {
            let body = match body {
                Body::Call(source) => source.to_string(),
                Body::Reply(line) => format!("_grade_reply({});", stubs::quoted(&self.explained(at, line))),
            };
            let _ = writeln!(stubs, "#line 1 \"{STUB_FILE}{at}\"");
            let _ =
                writeln!(stubs, "static _grade_value *_grade_stub_{at}(_grade_value **_grade_given) {{\n{body}\n}}");
        }
        let includes = if self.dialect == Dialect::Cpp { spelling::includes_for(&stubs) } else { String::new() };
        format!("{includes}{stubs}#line 1 \"{FILE}\"\n{}", stubs::tables(self.interface))
    }
}

pub fn stub_in(file: &str) -> Option<usize> {
    file.strip_prefix(STUB_FILE)?.parse().ok()
}
