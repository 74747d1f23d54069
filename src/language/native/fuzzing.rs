//! What a build reads, with no compiler.

use super::dialect::Dialect;
use super::project::Units;
use super::sources::with_sources;
use super::{bools, copies, diagnostics, insertions, returns, traps};
use crate::language::code::{Code, Job};
use crate::language::compiled::Project;
use crate::language::toolchain::Toolchain;

pub fn read(code: &Code, job: Job, stderr: &str) {
    let dialect = if code.language.name() == "c" { Dialect::C } else { Dialect::Cpp };
    let gcc = Toolchain::new("gcc".into(), "12".to_owned(), Vec::new());
    with_sources(code, |sources| {
        Units::new(dialect, &gcc, code, job, sources).stubs();
        let functions: Vec<_> = sources.declarations.iter().filter(|it| it.has_body).collect();
        let mut inserted = returns::checks(&functions, sources, job.interface);
        inserted.extend(bools::junk_for_locals(sources, dialect));
        inserted.extend(bools::unions_for_members(sources, dialect));
        copies::table(code, &code.files);
        inserted.extend(traps::called_for(stderr, &code.files, sources, job.interface));
        inserted.sort();
        for file in &code.files {
            insertions::applied(&inserted, file);
        }
    });
    let errors = diagnostics::errors_in(stderr, "/build/");
    for error in &errors {
        error.refusal();
        error.in_one_line(code);
    }
    diagnostics::rejection(&errors.iter().collect::<Vec<_>>(), code);
}
