//! The modules that a step imports.

use ruff_python_ast::Stmt;

pub struct Import {
    /// The first part of its name.
    pub module: String,
    /// Its byte in the step.
    pub offset: usize,
}

/// What a `step` that has been parsed before is sure to import: nothing in a block, which may not run.
pub fn imports_of(step: &str) -> Vec<Import> {
    if !step.contains("import") {
        return Vec::new();
    }
    let Ok(parsed) = ruff_python_parser::parse_module(step) else { return Vec::new() };
    let mut names = Vec::new();
    for statement in parsed.suite() {
        match statement {
            Stmt::Import(import) => names.extend(import.names.iter().map(|alias| &alias.name)),
            Stmt::ImportFrom(import) if import.level == 0 => names.extend(&import.module),
            _ => {}
        }
    }
    let first_part = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
    names.into_iter().map(|name| Import { module: first_part(name), offset: name.range.start().into() }).collect()
}
