//! What a crate declares, and where. It only tells which stub to try first: rustc has the last word.

use super::tokens::{Lexed, Tokens, around, bracketed, name_and_arguments, until};

// Past these, the rest is left unread.
const MAX_DEPTH: usize = 32;
const MAX_DECLARATIONS: usize = 20_000;
const MAX_PATH_BYTES: usize = 500;

#[derive(Default)]
pub struct Outline<'s> {
    pub declarations: Vec<Declaration<'s>>,
    /// The paths of the files that are its modules.
    pub files: Vec<&'s str>,
    sources: &'s [Lexed<'s>],
}

pub struct Declaration<'s> {
    /// `fn`, `struct`, `use` and so on.
    pub keyword: &'s str,
    pub name: &'s str,
    /// From after its name to its braces.
    pub head: Tokens<'s>,
    pub body: Tokens<'s>,
    pub is_public: bool,
    pub scope: Scope<'s>,
}

#[derive(Clone)]
pub struct Scope<'s> {
    pub source: &'s Lexed<'s>,
    /// As the stubs would name it.
    pub module: String,
    /// Whether they may.
    pub is_reachable: bool,
    /// Where its modules' files lie.
    folder: String,
    depth: usize,
    pub block: Option<Block<'s>>,
}

/// An `impl` or a `trait`.
#[derive(Clone, Copy)]
pub struct Block<'s> {
    /// All that follows that word.
    pub header: Tokens<'s>,
    /// The type that it is for. Empty for a trait.
    pub owner: Tokens<'s>,
    /// The trait that it is or implements, or nothing.
    pub of_trait: &'s str,
}

impl<'s> Outline<'s> {
    /// Adds the crate that starts at `root`, which the stubs know as `module`.
    pub fn read(&mut self, root: &'s Lexed<'s>, module: &str, sources: &'s [Lexed<'s>]) {
        let (module, folder) = (module.to_owned(), folder_of(root.path).to_owned());
        self.files.push(root.path);
        self.sources = sources;
        let scope = Scope { source: root, module, is_reachable: true, folder, depth: 0, block: None };
        self.read_items(&root.tokens, &scope, sources);
    }

    fn read_items(&mut self, mut tokens: Tokens<'s>, scope: &Scope<'s>, sources: &'s [Lexed<'s>]) {
        if scope.depth >= MAX_DEPTH || scope.module.len().max(scope.folder.len()) > MAX_PATH_BYTES {
            return;
        }
        while !tokens.is_empty() && self.declarations.len() < MAX_DECLARATIONS {
            let (item, rest) = until(tokens, &[";", "{"]);
            let body;
            (body, tokens) = if rest.first() == Some(&";") { (&[][..], &rest[1..]) } else { bracketed(rest) };
            let (prefix, item) = until(item, &["fn", "struct", "enum", "type", "impl", "trait", "mod", "use"]);
            let (prefix, item) = if item.is_empty() { until(prefix, &["const", "static"]) } else { (prefix, item) };
            let ([keyword, name, head @ ..], false) = (item, prefix.windows(3).any(|it| it == ["cfg", "(", "test"]))
            else {
                continue;
            };
            let is_public = prefix.contains(&"pub");
            let mut inner = Scope { depth: scope.depth + 1, ..scope.clone() };
            match *keyword {
                "impl" => inner.block = Some(Block::of_impl(&item[1..])),
                "trait" => inner.block = Some(Block { header: head, owner: &[], of_trait: name }),
                "mod" => {
                    inner.module += &format!("::{name}");
                    inner.folder += &format!("{}/", name.trim_start_matches("r#"));
                    inner.is_reachable &= is_public || scope.module == "crate";
                }
                _ => {}
            }
            if *keyword == "mod" && rest.first() == Some(&";") {
                self.read_module(prefix, inner, sources);
            } else if matches!(*keyword, "impl" | "trait" | "mod") {
                self.read_items(body, &inner, sources);
            }
            self.declarations.push(Declaration { keyword, name, head, body, is_public, scope: scope.clone() });
        }
    }

    fn read_module(&mut self, attributes: Tokens, mut scope: Scope<'s>, sources: &'s [Lexed<'s>]) {
        let mut paths = vec![format!("{}.rs", scope.folder.trim_end_matches('/')), format!("{}mod.rs", scope.folder)];
        if let Some([.., path]) = attributes.windows(3).find(|it| it[..2] == ["path", "="]) {
            paths =
                vec![format!("{}{}", folder_of(scope.source.path), path.trim_matches('"').trim_start_matches("./"))];
            scope.folder = folder_of(&paths[0]).to_owned();
        }
        let Some(source) = sources.iter().find(|source| paths.iter().any(|path| path == source.path)) else { return };
        if !self.files.contains(&source.path) {
            self.files.push(source.path);
            self.read_items(&source.tokens, &Scope { source, ..scope }, sources);
        }
    }

    /// The function, type, trait or constant of that name that is nearest the top.
    pub fn item(&self, name: &str) -> Option<&Declaration<'s>> {
        let is_item = |it: &&Declaration| it.scope.block.is_none() && !matches!(it.keyword, "use" | "impl" | "mod");
        self.declarations.iter().filter(|it| it.name == name).filter(is_item).min_by_key(|it| it.scope.depth)
    }

    /// What `class` has by that name: its own before a trait's. Failing that another type's, as `class` may be an alias.
    pub fn member(&self, class: &str, name: &str) -> Option<&Declaration<'s>> {
        let is_alias = self.item(class).is_none_or(|it| it.keyword == "type");
        let rank = |it: &Declaration| match it.scope.block? {
            block if name_and_arguments(block.owner).0 == class => Some(usize::from(!block.of_trait.is_empty())),
            block if block.owner.is_empty() || is_alias => Some(2),
            _ => None,
        };
        let named = self.declarations.iter().filter(|it| it.name == name && it.keyword != "type");
        named.filter(|it| rank(it).is_some()).min_by_key(|it| rank(it))
    }

    /// Whether `class` is a struct, and every `new` that there could be is another struct's.
    pub fn surely_lacks_new(&self, class: &str) -> bool {
        let is_struct = |name: &str| self.item(name).is_some_and(|it| it.keyword == "struct");
        let may_define =
            |pair: &&[&str]| matches!(pair, ["fn", "new"] | ["macro_rules" | "include", "!"] | ["path", "="]);
        let possible = self.sources.iter().flat_map(|source| source.tokens.windows(2)).filter(may_define);
        let seen = self.declarations.iter().filter(|it| it.keyword == "fn" && it.name == "new");
        let owners = seen.filter_map(|it| Some(name_and_arguments(it.scope.block?.owner).0));
        is_struct(class) && possible.count() == owners.filter(|owner| *owner != class && is_struct(owner)).count()
    }

    /// The likeliest path to the item of that name: where it is declared, or where it is brought nearer the top.
    pub fn path(&self, name: &str) -> String {
        let item = self.item(name);
        let is_hidden = item.is_some_and(|it| !it.scope.is_reachable);
        let brings_it = |it: &&Declaration| {
            let mut names = it.head.iter().chain(it.body);
            let is_visible = it.is_public || it.scope.module == "crate";
            let is_ours = !matches!(it.name, "std" | "core");
            it.keyword == "use" && is_visible && is_ours && names.any(|it| *it == name || (is_hidden && *it == "*"))
        };
        let places = item.into_iter().chain(self.declarations.iter().filter(brings_it)).map(|it| &it.scope);
        let nearest = places.min_by_key(|scope| (!scope.is_reachable, scope.module != "crate", scope.depth));
        format!("{}::{name}", nearest.map_or("crate", |scope| &scope.module))
    }
}

impl<'s> Block<'s> {
    fn of_impl(header: Tokens<'s>) -> Block<'s> {
        let after_generics = if header.first() == Some(&"<") { bracketed(header).1 } else { header };
        match around(around(after_generics, &["where"]).0, &["for"]) {
            (owner, []) => Block { header, owner, of_trait: "" },
            (of_trait, owner) => Block { header, owner, of_trait: name_and_arguments(of_trait).0 },
        }
    }
}

/// Empty, or with a `/` at its end.
pub fn folder_of(path: &str) -> &str {
    path.trim_end_matches(|c| c != '/')
}
