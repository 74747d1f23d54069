//! Tells when a name, a module or a file is lacking because a magic was not run, and what to do about it.

use crate::language::code::Code;
use crate::language::notebook::Cell;

const WRITING_MAGICS: [&str; 2] = ["%%writefile", "%%file"];

/// What an error says is not there.
#[derive(Clone, Copy)]
pub enum Lack<'a> {
    Name(&'a str),
    Module(&'a str),
    File(&'a str),
}

/// One that [`plain`](super::magics::plain) has made a comment of.
struct Magic<'a> {
    /// With its `%` or `%%`.
    name: &'a str,
    /// Its first argument that is no option.
    file: &'a str,
    cell: &'a Cell<'a>,
}

pub fn advice(lack: Lack, cells: &[Cell], code: &Code) -> Option<String> {
    let magics: Vec<Magic> = cells.iter().flat_map(magics_in).collect();
    let of_a_cell = magics.iter().find_map(|magic| magic.advice_on_its_cell(lack, code));
    of_a_cell.or_else(|| magics.iter().find_map(|magic| magic.advice_on_running(lack, code)))
}

impl Lack<'_> {
    pub fn told_by(message: &str) -> Option<Lack<'_>> {
        let after = |words: &str| message.split_once(words)?.1.split(['\'', '`']).next();
        if let Some(module) = after("No module named '") {
            Some(Lack::Module(module))
        } else if let Some(path) = after("No such file or directory: '") {
            Some(Lack::File(path))
        } else if message.ends_with("' is not defined") {
            after("name '").map(Lack::Name)
        } else {
            after(" does not define `").map(Lack::Name)
        }
    }
}

fn magics_in<'a>(cell: &'a Cell) -> impl Iterator<Item = Magic<'a>> {
    cell.text.lines().filter_map(move |line| {
        let comment = line.trim_start().trim_start_matches("pass  ").strip_prefix("# ")?;
        let mut words = comment.split_whitespace();
        let name = words.next().filter(|name| name.starts_with('%'))?;
        let file = words.find(|word| !word.starts_with('-')).unwrap_or_default();
        Some(Magic { name, file: file.trim_matches(['"', '\'']).trim_start_matches("./"), cell })
    })
}

impl Magic<'_> {
    fn advice_on_its_cell(&self, lack: Lack, code: &Code) -> Option<String> {
        let (name, file, number) = (self.name, self.file, self.cell.number);
        let is_its_file = match lack {
            Lack::Name(lacking) if self.leaves_out(lacking, code) => {
                return Some(format!(
                    "Cell {number} has `{lacking}`, but a `{name}` cell is not run when grading. Remove its `{name}` line."
                ));
            }
            Lack::Name(_) => false,
            Lack::Module(module) => {
                file.strip_suffix(".py").is_some_and(|path| path.split('/').any(|part| part == module))
            }
            Lack::File(path) => file == path.trim_start_matches("./"),
        };
        (is_its_file && WRITING_MAGICS.contains(&name)).then(|| {
            format!(
                "The `{name}` in cell {number} is not run when grading. Hand in {file} itself, beside the notebook."
            )
        })
    }

    /// Whether it has had its cell left out, and that defines `name`.
    fn leaves_out(&self, name: &str, code: &Code) -> bool {
        let lines = || self.cell.text.lines().filter(|line| !line.trim().is_empty());
        let is_left_out = self.name.starts_with("%%") && lines().all(|line| line.starts_with('#'));
        is_left_out && lines().any(|line| code.language.defines(line.trim_start_matches("# "), name))
    }

    fn advice_on_running(&self, lack: Lack, code: &Code) -> Option<String> {
        let (Lack::Name(name), "%run") = (lack, self.name) else { return None };
        let (file, number) = (self.file, self.cell.number);
        let source = code.text(file);
        if file.is_empty() || source.as_ref().is_some_and(|source| !code.language.defines(source, name)) {
            return None;
        }
        let remedy = match file.strip_suffix(".py").map(|path| path.replace('/', ".")) {
            Some(module) if source.is_some() => format!("Write `from {module} import {name}` in its place."),
            Some(module) => {
                format!("If `{name}` is in {file}, hand that in too, and write `from {module} import {name}`.")
            }
            None => format!("If `{name}` is in {file}, copy its code into this notebook."),
        };
        Some(format!("The `%run` in cell {number} is left out when grading. {remedy}"))
    }
}
