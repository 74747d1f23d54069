//! Imports of what a notebook is edited in. None of it is here, and its lack must not cost the rest of a cell.

use ruff_python_ast::{Alias, Stmt};

const HOSTS: [&str; 5] = ["IPython", "ipytest", "ipywidgets", "google.colab", "otter"];
/// The harness gives every notebook these.
const BUILT_IN: [&str; 2] = ["display", "get_ipython"];
/// Far more than an import takes. The parser is not given what could be nested deeply.
const MAX_IMPORT_BYTES: usize = 500;

/// For a statement that imports a host: one that binds the same names to the harness's object that does nothing.
pub fn in_place_of_import(statement: &str) -> Option<String> {
    let is_import = statement.starts_with("import ") || statement.starts_with("from ");
    if !is_import || statement.len() > MAX_IMPORT_BYTES || !HOSTS.iter().any(|host| statement.contains(host)) {
        return None;
    }
    let parsed = ruff_python_parser::parse_module(statement).ok()?;
    let (of_hosts, others): (Vec<&Alias>, Vec<&Alias>) = match &parsed.syntax().body[..] {
        [Stmt::Import(import)] => import.names.iter().partition(|alias| is_of_a_host(&alias.name)),
        [Stmt::ImportFrom(import)] if is_of_a_host(import.module.as_ref()?) => (import.names.iter().collect(), vec![]),
        _ => return None,
    };
    let mut code: String = others.iter().map(|alias| format!("import {}; ", &statement[alias.range])).collect();
    for alias in of_hosts {
        let name = alias.asname.as_ref().unwrap_or(&alias.name).split('.').next()?;
        if name != "*" && !BUILT_IN.contains(&name) {
            code += &format!("{name} = ");
        }
    }
    Some(code + "get_ipython()")
}

fn is_of_a_host(module: &str) -> bool {
    HOSTS.iter().filter_map(|host| module.strip_prefix(host)).any(|rest| rest.is_empty() || rest.starts_with('.'))
}
