//! The source that we compile: the student's entry file, included so that even what is `static` can be called, and then
//! our stubs.

use std::fmt::Write;
use std::path::Path;

use super::dialect::Dialect;
use super::sources::Sources;
use super::tokens::contains;
use crate::language::compiled::Body;

pub const FILE: &str = ".grade-glue";
/// With a number after it, this is the file that the compiler believes a stub to be in.
const STUB_FILE: &str = ".grade-stub-";

pub struct Glue<'g> {
    pub dialect: Dialect,
    pub sources: &'g Sources<'g>,
    /// The student's files, in the order to include them.
    pub included: &'g [&'g str],
    pub precompiled: Option<&'g Path>,
}

impl Glue<'_> {
    pub fn source(&self, _bodies: &[Body]) -> String {
        let mut source = String::new();
        if let Some(header) = self.precompiled {
            let _ = writeln!(source, "#include \"{}\"", header.display());
        }
        for path in self.included {
            let _ = writeln!(source, "#include \"{path}\"");
        }
        // This does not compile within a bracket that they left open.
        source.push_str(match self.dialect {
            Dialect::C => "static void grade_end(void) {}\n",
            Dialect::Cpp => "namespace grade_end {}\n",
        });
        let main = self.sources.main_in(self.sources.entry);
        if self.dialect == Dialect::C && main.is_some_and(|main| contains(main.before, "void")) {
            source.push_str("char grade_main_is_void = 1;\n");
        }
        source
    }
}

pub fn stub_in(file: &str) -> Option<usize> {
    file.strip_prefix(STUB_FILE)?.parse().ok()
}
