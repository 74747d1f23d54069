//! Runs rustc on a submission, in each edition until one takes it.

use std::ffi::OsString;

use super::diagnostics::{self, Diagnostic};
use super::executable::Executable;
use super::incremental::Incremental;
use super::linking::Linking;
use super::package::{LIBRARY, Manifest, Package};
use super::tokens::Lexed;
use super::{glue, structs, stubs};
use crate::language::code::{Code, Job};
use crate::language::compiled::{Body, Compilation, Compiled, Compiler, HeldBuild, Project, Stub};
use crate::language::runnable::{NotBuilt, Runnable};
use crate::sandbox::SourceFile;

/// Code that students find online is often for the older one.
const EDITIONS: [&str; 2] = ["2024", "2021"];
const FLAGS: [&str; 4] =
    ["--error-format=json", "--diagnostic-width=76", "--cap-lints=allow", "-Cdebuginfo=line-tables-only"];
const LIBRARY_FILE: &str = "libgrade_library.rlib";

pub struct Crates<'s> {
    code: &'s Code,
    job: Job<'s>,
    sources: &'s [Lexed<'s>],
    package: Package<'s>,
    /// The likeliest first.
    editions: Vec<&'s str>,
    features: Vec<String>,
    linking: Linking,
    incremental: Option<Incremental<'s>>,
    /// The student's library, once it is compiled.
    built_library: Option<SourceFile>,
}

/// A run of rustc that failed on something other than a stub.
struct FailedRun<'a, 's> {
    compilation: Compilation<'a>,
    edition: &'s str,
    errors: Vec<Diagnostic>,
}

impl Project for Crates<'_> {
    const OUTPUT: &'static str = ".executable";

    fn stubs(&self) -> Vec<Stub> {
        let (outline, interface) = (&self.package.outline, self.job.interface);
        let entries = interface.entries().map(|entry| stubs::for_entry(outline, interface, entry));
        entries.chain(structs::stubs(outline, interface)).chain([stubs::for_main(self.job.program)]).collect()
    }

    fn declared_names(&self) -> Vec<&str> {
        let declarations = self.package.outline.declarations.iter();
        declarations.filter(|it| !matches!(it.keyword, "use" | "impl")).map(|it| it.name).collect()
    }

    fn settings(&self) -> Vec<String> {
        [self.flags(), vec![self.package.root.path.to_owned(), structs::table(self.job.interface)]].concat()
    }

    fn compile<'a>(&mut self, compiler: &Compiler<'a>, bodies: &[Body]) -> Result<Compiled<'a>, NotBuilt> {
        let mut files = glue::joined_files(self.code, &self.package, self.sources);
        files.extend(glue::stubs_files(self.code, &self.package, self.sources, self.job.interface, bodies));
        let mut failures = Vec::new();
        for edition in self.editions.clone() {
            let compilation = self.build(compiler, edition, &files)?;
            if compilation.succeeded() {
                return Ok(Compiled::Built(compilation));
            }
            let mut errors = diagnostics::errors_in(&compilation.stderr);
            let refusals: Vec<_> = errors.iter().filter_map(Diagnostic::refusal).collect();
            errors.retain(|error| error.refusal().is_none());
            if errors.is_empty() && !refusals.is_empty() {
                self.editions.sort_by_key(|other| *other != edition);
                return Ok(Compiled::Refused(refusals));
            }
            failures.push(FailedRun { compilation, edition, errors });
        }
        failures.sort_by_key(|failure| failure.errors.len());
        Err(self.blame(compiler, failures.swap_remove(0)))
    }

    fn runnable(&self, _: &Compiler, build: HeldBuild) -> std::io::Result<Box<dyn Runnable>> {
        Ok(Box::new(Executable::new(build, self.linking.library.clone(), self.code, self.sources)))
    }
}

impl<'s> Crates<'s> {
    pub fn new(
        code: &'s Code,
        job: Job<'s>,
        manifest: &'s Manifest,
        sources: &'s [Lexed<'s>],
        linking: Linking,
        incremental: Option<Incremental<'s>>,
    ) -> Option<Crates<'s>> {
        let mut editions = EDITIONS.to_vec();
        let named = manifest.package.edition.as_deref();
        if let Some(named) = named.filter(|named| ["2015", "2018", "2021"].contains(named)) {
            editions.retain(|edition| *edition != named);
            editions.insert(0, named);
        }
        let package = Package::of(code, job, manifest, sources)?;
        Some(Crates {
            code,
            job,
            sources,
            package,
            editions,
            features: manifest.feature_flags(),
            linking,
            incremental,
            built_library: None,
        })
    }

    fn flags(&self) -> Vec<String> {
        let mut flags = FLAGS.map(str::to_owned).to_vec();
        flags.extend(self.features.iter().chain(&self.linking.flags).cloned());
        if self.job.program {
            // More units than these take longer to optimise.
            flags.extend(["-Copt-level=2", "-Ccodegen-units=4"].map(str::to_owned));
        }
        flags.push(format!("-Coverflow-checks={}", self.job.sanitize));
        if cfg!(target_os = "linux") {
            // A short-lived executable needs neither merged strings nor an id, and both take the linker time.
            flags.push("-Clink-arg=-Wl,-O0,--build-id=none".to_owned());
        }
        flags
    }

    /// Gives the run that made the executable, or the first that failed.
    fn build<'a>(
        &mut self,
        compiler: &Compiler<'a>,
        edition: &str,
        files: &[SourceFile],
    ) -> Result<Compilation<'a>, NotBuilt> {
        if let (Some(library), None) = (&self.package.library, &self.built_library) {
            let name = format!("--crate-name={}", library.names.first().map_or("library", String::as_str));
            let flags = [&name, "--crate-type=rlib", "-o", LIBRARY_FILE];
            let compilation = self.rustc(compiler, edition, &flags, library.root, files)?;
            if !compilation.succeeded() {
                return Ok(compilation);
            }
            self.built_library = Some(SourceFile::new(LIBRARY_FILE, std::fs::read(compilation.file(LIBRARY_FILE))?));
        }
        let flags = ["--crate-name=submission", "--crate-type=bin", "-o", Self::OUTPUT];
        self.rustc(compiler, edition, &flags, self.package.root, files)
    }

    fn rustc<'a>(
        &self,
        compiler: &Compiler<'a>,
        edition: &str,
        flags: &[&str],
        root: &Lexed,
        files: &[SourceFile],
    ) -> Result<Compilation<'a>, NotBuilt> {
        let (mut args, mut files) = (self.flags(), files.to_vec());
        args.push(format!("--edition={edition}"));
        if let (Some(library), Some(built)) = (&self.package.library, &self.built_library) {
            let names = library.names.iter().map(String::as_str).chain([LIBRARY]);
            args.extend(names.map(|name| format!("--extern={name}={LIBRARY_FILE}")));
            files.push(built.clone());
        }
        let args = args.iter().map(String::as_str).chain(flags.iter().copied()).chain(["--", root.path]);
        let args = args.map(OsString::from).collect();
        match &self.incremental {
            Some(incremental) => incremental.run(compiler, args, &files),
            None => compiler.run(args, &files),
        }
    }

    fn blame(&self, compiler: &Compiler, failure: FailedRun) -> NotBuilt {
        let FailedRun { compilation, edition, errors } = failure;
        let words: String = errors.iter().map(Diagnostic::rendered).collect();
        if errors.iter().any(Diagnostic::has_place) && !glue::is_mentioned_in(&words) {
            return diagnostics::rejection(&errors, self.code);
        }
        // They are to read of their code with nothing of ours in it.
        let unbuilt = self.package.library.as_ref().filter(|_| self.built_library.is_none());
        let root = unbuilt.map_or(self.package.root, |library| library.root);
        let flags = ["--crate-name=submission", "--crate-type=lib", "--emit=metadata"];
        let alone = match self.rustc(compiler, edition, &flags, root, &self.code.files) {
            Ok(check) => diagnostics::errors_in(&check.stderr),
            Err(not_built) => return not_built,
        };
        // Linking is theirs to get wrong only by naming a function that does not exist.
        let undefined = words.lines().find_map(|line| Some(&line[line.find("undefined ")?..]));
        match undefined {
            _ if alone.iter().any(Diagnostic::has_place) => diagnostics::rejection(&alone, self.code),
            Some(line) => NotBuilt::Rejected(line.to_owned()),
            None => compilation.unexplained(if words.is_empty() { &compilation.stderr } else { &words }),
        }
    }
}
