//! Keeps the names that the entry file imports, so that a step finds them as it would in JavaScript.
//! esbuild renames them, and drops those that serve only as types.

use regex::Regex;

use super::source::uncommented;

const STATEMENT: &str =
    r#"(?m)^[ \t]*import\b\s*(?:type\b\s*)?(?:([\w$]+)\s*,?\s*)?(?:\{([^}]*)\}\s*)?from\s*["']([^"'\\\n]+)["']"#;

/// A line of JavaScript that sets the harness's `Scope.imports`. Nothing is loaded until a step asks for it.
pub fn table(source: &str) -> Option<String> {
    if !source.contains("import") {
        return None;
    }
    let mut entries = Vec::new();
    for statement in Regex::new(STATEMENT).ok()?.captures_iter(source) {
        let from = &statement[3];
        let mut add = |local: &str, exported: &str| {
            entries.push(format!("{local:?}: () => require({from:?})[{exported:?}]"));
        };
        if let Some(local) = statement.get(1) {
            add(local.as_str(), "default");
        }
        let names = statement.get(2).map_or("", |names| names.as_str());
        for item in uncommented(names).flat_map(|line| line.split(',')) {
            match item.split_whitespace().collect::<Vec<_>>()[..] {
                [name] | ["type", name] => add(name, name),
                [.., exported, "as", local] => add(local, exported),
                _ => {}
            }
        }
    }
    Some(format!("__grade.imports = {{ __proto__: null, {} }};", entries.join(", ")))
}
