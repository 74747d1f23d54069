//! What we add to a student's crate: a module with a line for each stub, and the start of the program.

use super::outline::folder_of;
use super::package::{LIBRARY, Package};
use super::structs;
use super::tokens::{Lexed, until};
use crate::interface::Interface;
use crate::language::code::Code;
use crate::language::compiled::Body;
use crate::sandbox::SourceFile;

pub const FILE: &str = "__grade.rs";
/// Has the stubs that can only be in the library, on the same lines as they would be in [`FILE`].
const LIBRARY_FILE: &str = "library__grade.rs";
/// Goes at the very start of the crate, on its first line, so that our `main` is run and theirs is only a function.
pub const PREFIX: &str = "#![no_main]";
const ALLOCATOR: [&str; 4] = ["#", "[", "global_allocator", "]"];
/// What the stubs name, whatever the student's crate has taken those names for.
const IMPORTS: &str = "extern crate std; extern crate grade_harness as h; use super::*; \
    use self::h::{AnyErr as _, ErrWithDebug as _, ErrWithDisplay as _, Iterable as _, NoErr as _, Plain as _}; \
    use self::h::{Kept as _, KeptItems as _}; \
    use self::std::{boxed::Box, clone::Clone, option::Option, string::{String, ToString}, vec::{IntoIter, Vec}}; \
    use self::std::{collections::*, ops::*, str::FromStr as _};";

/// The files to compile, but for the stubs. Every line of the student's keeps its number.
pub fn joined_files(code: &Code, package: &Package, sources: &[Lexed]) -> Vec<SourceFile> {
    let mut files = code.files.clone();
    for source in sources {
        let mut text = with_counted_allocator(source);
        if source.path == package.root.path {
            let has_shebang = text.starts_with("#!") && source.tokens.get(2) != Some(&"[");
            if has_shebang {
                text.replace_range(..2, "// ");
            }
            text = format!("{PREFIX}{text}\n#[path = \"{FILE}\"] mod __grade;\n");
        }
        if package.library.as_ref().is_some_and(|library| library.root.path == source.path) {
            text += &format!("\n#[path = \"{LIBRARY_FILE}\"] mod __grade;\n");
        }
        if let Some(file) = files.iter_mut().find(|file| file.path == source.path) {
            file.bytes = text.as_bytes().into();
        }
    }
    files
}

fn with_counted_allocator(source: &Lexed) -> String {
    let mut text = source.text.to_owned();
    if let Some(at) = source.tokens.windows(4).position(|tokens| tokens == ALLOCATOR)
        && let ["static", name, ..] = until(&source.tokens[at..], &["static"]).1
    {
        let attribute = source.offset(source.tokens[at])..source.offset(source.tokens[at + 3]) + 1;
        text.replace_range(attribute, &format!("::grade_harness::allocate_with!({name});"));
    }
    text
}

/// The last of `bodies` is for `main`.
pub fn stubs_files(
    code: &Code,
    package: &Package,
    sources: &[Lexed],
    interface: &Interface,
    bodies: &[Body],
) -> Vec<SourceFile> {
    let library = if package.library.is_some() { format!("extern crate {LIBRARY};") } else { String::new() };
    let mut lines = vec![format!("{IMPORTS} {library}")];
    let mut library_lines = vec![format!("{IMPORTS} use crate as {LIBRARY};")];
    for (at, body) in bodies.iter().enumerate() {
        let stub = |source: &str| format!("fn stub{at}(call: h::Call) -> h::Value {{ {source} }}");
        let (line, library_line) = match body {
            // Only the crate that has a type may implement the harness's traits for it.
            Body::Call(source) if source.starts_with(structs::CONVERSION) && source.contains(LIBRARY) => {
                (stub("h::Value::None"), stub(source))
            }
            Body::Call(source) => (stub(source), String::new()),
            Body::Reply(line) => (stub(&format!("h::throw_reply({line:?})")), String::new()),
        };
        lines.push(line);
        library_lines.push(library_line);
    }
    let main = bodies.len() - 1;
    let stubs: String = (0..main).map(|at| format!("stub{at}, ")).collect();
    let mentions = |word: &&str| sources.iter().any(|source| source.tokens.contains(word));
    let may_hold_stdout = ["spawn", "stdout", "lock"].iter().all(mentions);
    lines.push(format!(
        "#[unsafe(no_mangle)] extern \"C\" fn main() -> i32 {{ h::serve(&h::Submission {{ stubs: &[{stubs}], \
         classes: &[{}], main: stub{main}, \
         built_in: concat!(env!(\"HOME\"), \"/\", {:?}), may_hold_stdout: {may_hold_stdout} }}) }}",
        structs::table(interface),
        code.folder
    ));
    let beside = |root: &Lexed, name: &str, lines: &[String]| {
        SourceFile::new(format!("{}{name}", folder_of(root.path)), lines.join("\n"))
    };
    let mut files = vec![beside(package.root, FILE, &lines)];
    if let Some(library) = &package.library {
        files.push(beside(library.root, LIBRARY_FILE, &library_lines));
    }
    files
}

/// The position of the stub on that line of [`FILE`]. It is out of range for any other line.
pub fn stub_at(line: usize) -> usize {
    line.wrapping_sub(2)
}

pub fn is_mentioned_in(error: &str) -> bool {
    [PREFIX, "__grade", "grade_harness"].iter().any(|ours| error.contains(ours))
}
