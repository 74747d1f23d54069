//! What a contest's package says of languages: its names for source files, and the versions that we lack.

use regex::Regex;

/// The name that we would give a source file, where a package may end it otherwise.
pub fn usual_name(name: &str) -> String {
    match name.rsplit_once('.') {
        Some((stem, "py3")) => format!("{stem}.py"),
        Some((stem, "C" | "c++" | "cxx")) => format!("{stem}.cpp"),
        _ => name.to_owned(),
    }
}

/// Whether a source file of this name is only ever part of another.
pub fn is_fragment(name: &str) -> bool {
    matches!(name.rsplit_once('.'), Some((_, "h" | "hh" | "hpp" | "hxx"))) || name.ends_with("__init__.py")
}

/// Whether a program of several source files may start in this one.
pub fn may_be_entry(name: &str, source: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let has_main = Regex::new(r"\bmain\s*\(|__main__").is_ok_and(|main| main.is_match(source));
    has_main || stem.trim_matches('_').eq_ignore_ascii_case("main")
}

/// The old version of one of our languages that a file is plainly written in.
pub fn outdated_version(name: &str, source: &str) -> Option<&'static str> {
    let asks_for_it = Regex::new(r"\A#!.*(python|pypy)2").ok()?;
    let print_statement = Regex::new(r#"(?m)^[ \t]*print[ \t]+["'\w]"#).ok()?;
    let long_string = Regex::new(r#"(?s)"{3}.*?"{3}|'{3}.*?'{3}"#).ok()?;
    let has_old_syntax = || print_statement.is_match(&long_string.replace_all(source, "\"\""));
    let is_old =
        name.ends_with(".py2") || (name.ends_with(".py") && (asks_for_it.is_match(source) || has_old_syntax()));
    is_old.then_some("Python 2")
}
