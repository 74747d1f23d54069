//! Whose a name in a step is: Python's, ours, or the submission's.

use super::error::RoutedError;
use super::file::ProblemFile;
use super::yaml::route;
use crate::interface::Interface;
use crate::language;
use crate::sandbox::SourceFile;
use crate::text;
use crate::value::Standard;

const SHAPES: [&str; 2] = ["linked", "tree"];
/// Where the standard values come from. To import one from there is not to define it.
const HOMES: [&str; 6] = ["fractions", "decimal", "datetime", "collections", "numpy", "pandas"];

#[derive(Clone, Default)]
pub struct Names {
    /// Those of the builtins and of our own names that the problem mentions, and that nothing else defines.
    pub free: Vec<String>,
    /// Whether an interface or a reference tells what the submission is to define.
    pub is_settled: bool,
    /// Whether steps may be any Python.
    pub is_python_only: bool,
}

/// The names for writing a value that is more than a literal.
pub fn is_ours(name: &str) -> bool {
    SHAPES.contains(&name) || Standard::named(name).is_some()
}

pub fn is_builtin(name: &str) -> bool {
    language::default().conventions().builtins.contains(&name)
}

impl Names {
    /// `source` is the problem file's text.
    pub(super) fn of(
        file: &ProblemFile,
        interface: &Interface,
        reference: &[SourceFile],
        source: &str,
        languages: &[&'static dyn language::Language],
    ) -> Result<Names, RoutedError> {
        let (is_python_only, in_source) = (languages == [language::default()], language::Languages::taking(languages));
        let all = || {
            let ours = Standard::ALL.map(Standard::name).into_iter().chain(SHAPES);
            language::default().conventions().builtins.iter().copied().chain(ours)
        };
        if let Some(written) = &file.builtins {
            if let Some((at, name)) = written.0.iter().enumerate().find(|(_, name)| !is_builtin(name) && !is_ours(name))
            {
                let message = format!("`{name}` is not a builtin");
                return Err(RoutedError::new(route!("builtins", at), message, text::suggest(name, all())));
            }
            return Ok(Names { free: written.0.clone(), is_settled: true, is_python_only });
        }
        let sources =
            reference.iter().filter_map(|file| Some((in_source.of_file(&file.path)?, language::source_of(file))));
        let sources: Vec<_> = sources.collect();
        if interface.items.is_empty() && sources.is_empty() {
            let mut names = Names { is_python_only, ..Names::default() };
            // Where there are packages, `array([1])` is surely an argument, and no function of the submission's.
            if !file.packages.is_empty() {
                names.free = Standard::ALL.map(|standard| standard.name().to_owned()).into();
            }
            return Ok(names);
        }
        let imports = interface.imports.join("\n");
        let is_defined = |name: &str| {
            let defines = |language: &dyn language::Language, source: &str| {
                language.defines(&without_home_imports(source, name), name)
            };
            interface.item(name).is_some()
                || defines(language::default(), &imports)
                || sources.iter().any(|(language, source)| defines(*language, source))
        };
        let free = all().filter(|name| text::has_word(source, name) && !is_defined(name));
        Ok(Names { free: free.map(str::to_owned).collect(), is_settled: true, is_python_only })
    }

    pub fn is_free(&self, name: &str) -> bool {
        self.free.iter().any(|free| free == name)
    }
}

fn without_home_imports(source: &str, name: &str) -> String {
    let is_home_import = |line: &str| {
        let mut words = text::words(line);
        is_ours(name)
            && matches!(words.next(), Some("from" | "import"))
            && words.next().is_some_and(|module| HOMES.contains(&module))
    };
    source.split_inclusive('\n').filter(|line| !is_home_import(line)).collect()
}
