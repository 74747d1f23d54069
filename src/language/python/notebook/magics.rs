//! Takes IPython's additions out of a cell. Every line stays where it was.

use super::{hosts, statements};

/// These run the code that they are given, once, among the notebook's own variables.
const RUNNING_MAGICS: [&str; 4] = ["time", "prun", "capture", "ipytest"];

/// `cell` as plain Python, with a break after each line.
pub fn plain(cell: &str) -> String {
    let cell = dedented(cell);
    let (mut code, mut rest) = (String::new(), cell.as_str());
    let mut is_at_top = true;
    while !rest.is_empty() {
        let text = rest.trim_start_matches([' ', '\t']);
        let indent = &rest[..rest.len() - text.len()];
        if is_at_top && text.strip_prefix("%%").is_some_and(|magic| !RUNNING_MAGICS.contains(&name_of(magic))) {
            code.extend(rest.lines().map(|line| format!("# {line}\n")));
            break;
        }
        is_at_top &= text.starts_with(['\n', '#']) || text.starts_with("%%");
        // A statement that is left open ends before the cell's last break.
        let (end, replacement) = first_statement(text.strip_suffix('\n').unwrap_or(text), indent.is_empty());
        let (written, replacement) = (&text[..end], replacement.unwrap_or_else(|| text[..end].to_owned()));
        let lines_lost = written.matches('\n').count().saturating_sub(replacement.matches('\n').count());
        code += &format!("{indent}{replacement}\n{}", "\n".repeat(lines_lost));
        rest = text.get(end + 1..).unwrap_or_default();
    }
    code
}

/// IPython takes the first line's indentation off every line that has it.
fn dedented(cell: &str) -> String {
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let indent = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
    cell.lines().map(|line| format!("{}\n", line.strip_prefix(indent).unwrap_or(line))).collect()
}

/// Where it ends, and what to put in its place unless it can stay.
fn first_statement(text: &str, is_outermost: bool) -> (usize, Option<String>) {
    // A block must have a statement in it.
    let left_out = || {
        let line = text.lines().next().unwrap_or_default();
        if is_outermost { format!("# {line}") } else { format!("pass  # {line}") }
    };
    if text.starts_with(['%', '!', '?']) {
        let end = statements::end_of_escape(text, 0);
        return (end, Some(code_run_by(&text[..end]).map_or_else(left_out, str::to_owned)));
    }
    let statement = statements::scan(text);
    let written = &text[..statement.end];
    let replacement = match statement.assigned_escape {
        Some(at) => {
            let (target, escape) = written.split_at(at);
            let nothing = if escape.starts_with('!') { "[]" } else { "None" };
            Some(format!("{target}{}", code_run_by(escape).unwrap_or(nothing)))
        }
        None if statement.asks_for_help && is_a_question(written) => Some(left_out()),
        None if is_outermost => hosts::in_place_of_import(written),
        None => None,
    };
    (statement.end, replacement)
}

/// As `len?` and `np.*load*??` are. In `x = ?` there is a gap to fill, which is an error.
fn is_a_question(statement: &str) -> bool {
    let subject = statement.split('?').next().unwrap_or_default();
    subject.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '*' | ']'))
}

/// `x = f()` for `%time x = f()`. Options cannot be told from code, so with any there is none.
fn code_run_by(escape: &str) -> Option<&str> {
    let magic = escape.strip_prefix('%')?;
    let name = RUNNING_MAGICS.into_iter().find(|name| *name == name_of(magic))?;
    let code = magic[name.len()..].trim_start_matches([' ', '\t', '\\', '\n']);
    (!code.is_empty() && !code.starts_with(['-', '#'])).then_some(code)
}

fn name_of(magic: &str) -> &str {
    magic.split(char::is_whitespace).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_not_python_changes() {
        for (cell, code) in [
            ("%time x = f()\ny = %time g(1)", "x = f()\ny = g(1)\n"),
            ("\n%%time\nx = 1", "\n# %%time\nx = 1\n"),
            ("%%timeit\nx = 1", "# %%timeit\n# x = 1\n"),
            ("if x:\n    !echo it's (\\\n  on\ny = 1", "if x:\n    pass  # !echo it's (\\\n\ny = 1\n"),
            ("a, b = !ls '\nc = %pwd", "a, b = []\nc = None\n"),
            ("len?\n??len\nx = ?\ny = 1 # why?", "# len?\n# ??len\nx = ?\ny = 1 # why?\n"),
            ("  x = 1\n  y = 2", "x = 1\ny = 2\n"),
            (
                "from google.colab import (a,\n b as c)\nimport otter",
                "a = c = get_ipython()\n\notter = get_ipython()\n",
            ),
            ("import math, IPython.display", "import math; IPython = get_ipython()\n"),
        ] {
            assert_eq!(plain(cell), code);
        }
        for cell in ["x = (7\n% 2\n!= 0)\n", "x = 7 \\\n% 2\n", "s = '''\n%a\n!b \\''' ?\n'''\n", "x %= 2; é = '= !'\n"]
        {
            assert_eq!(plain(cell), cell);
        }
    }

    proptest::proptest! {
        #[test]
        fn every_line_stays_where_it_was(cell in r#"([%!?=#\\'"() é\n]|%time |%%time|import otter){0,30}"#) {
            proptest::prop_assert_eq!(plain(&cell).lines().count(), cell.lines().count());
        }
    }
}
