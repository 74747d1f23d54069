//! Runs GCC on a submission, under each standard and with each choice of files, until one takes it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::c_stubs::CStubs;
use super::cpp_stubs::CppStubs;
use super::diagnostics::{self, Error};
use super::dialect::Dialect;
use super::glue::{self, Glue};
use super::insertions::{self, Insertion};
use super::runnable::Library;
use super::sources::Sources;
use super::spelling::Spelling;
use super::stubs::Purpose;
use super::tokens::contains;
use super::{bools, clocks, copies, host, precompiled, traps};
use crate::language::code::{Code, Job};
use crate::language::compiled::{Body, Compilation, Compiled, Compiler, HeldBuild, Project, Stub};
use crate::language::runnable::{NotBuilt, Runnable};
use crate::language::toolchain::Toolchain;
use crate::sandbox::SourceFile;

/// Words that only C++20 has. Other signs of it cost a second try.
const NEWER_WORDS: [[&str; 2]; 7] = [
    ["ranges", "::"],
    ["views", "::"],
    ["span", "<"],
    [">", "concept"],
    [".", "starts_with"],
    [".", "ends_with"],
    [".", "contains"],
];
/// Or else a block that is never used would be optimised away, and with it a leak.
const KEEP_ALLOCATIONS: [&str; 2] = ["-fno-builtin-malloc", "-fno-builtin-calloc"];
/// Of two definitions the first is taken, as that is the entry file's.
const LINKER_FLAGS: &str = "-Wl,-z,defs,-Bsymbolic,--allow-multiple-definition,--build-id=none,-O0";

pub struct Units<'s> {
    dialect: Dialect,
    flags: Vec<&'static str>,
    code: &'s Code,
    job: Job<'s>,
    sources: &'s Sources<'s>,
    /// The files that are compiled together with our stubs.
    included: Vec<&'s str>,
    /// Those that are compiled on their own.
    linked: Vec<&'s str>,
    /// Tests and other programs, which are linked only if something is undefined without them.
    spare: Vec<&'s str>,
    /// The likeliest first.
    standards: [&'static str; 2],
    /// By their stubs, the first errors that calling a template brought out within it.
    template_errors: BTreeMap<usize, String>,
    /// What is put into their code. There is none in a build whose errors they may be shown.
    inserted: Vec<Insertion>,
    has_traps: bool,
}

struct Run<'a> {
    compilation: Compilation<'a>,
    errors: Vec<Error>,
}

impl Run<'_> {
    /// Those that no other stub could mend.
    fn own_errors(&self, code: &Code) -> Vec<&Error> {
        let is_own = |error: &&Error| error.file_in(code).is_some() || error.is_in_glue() || error.is_unplaced();
        self.errors.iter().filter(|error| error.refusal().is_none()).filter(is_own).collect()
    }
}

impl Project for Units<'_> {
    const OUTPUT: &'static str = host::SUBMISSION;

    fn stubs(&self) -> Vec<Stub> {
        let (sources, interface) = (self.sources, self.job.interface);
        let stub = |purpose: Purpose| {
            let plan = match self.dialect {
                Dialect::C => CStubs { sources, interface }.plan(purpose),
                Dialect::Cpp => CppStubs { sources, interface }.plan(purpose),
            };
            purpose.stub(Spelling { dialect: self.dialect, interface }, plan)
        };
        Purpose::all(interface).into_iter().map(stub).collect()
    }

    fn declared_names(&self) -> Vec<&str> {
        self.sources.declarations.iter().map(|declaration| declaration.name).collect()
    }

    fn settings(&self) -> Vec<String> {
        let mut settings: Vec<String> = self.flags.iter().map(|flag| flag.to_string()).collect();
        settings.push(self.job.interface.text.clone());
        settings
    }

    fn compile<'a>(&mut self, compiler: &Compiler<'a>, bodies: &[Body]) -> Result<Compiled<'a>, NotBuilt> {
        // Most code compiles as it is, and then needs no second build for the sake of its `bool`s.
        let (mut junk, mut unions) = (Vec::new(), Vec::new());
        if self.job.sanitize {
            junk = bools::junk_for_locals(self.sources, self.dialect);
            unions = bools::unions_for_members(self.sources, self.dialect);
        }
        self.insert([&junk[..], &unions].concat(), false);
        let mut run = self.build(compiler, self.standards[0], &self.linked, bodies)?;
        if run.compilation.succeeded() && !traps::may_be_called_for(&run.compilation.stderr) {
            return Ok(Compiled::Built(run.compilation));
        }
        if !std::mem::take(&mut self.inserted).is_empty() {
            run = self.build(compiler, self.standards[0], &self.linked, bodies)?;
        }
        run = self.with_the_better_standard(compiler, bodies, run)?;
        if run.errors.iter().any(Error::is_undefined_reference) && !self.spare.is_empty() {
            let linked = [&self.linked[..], &std::mem::take(&mut self.spare)].concat();
            run = self.with_other_units(compiler, bodies, linked, run)?;
        }
        // A draft or a test may lie beside the work, and be no part of it.
        let broken: Vec<&str> = run.own_errors(self.code).iter().filter_map(|error| error.file_in(self.code)).collect();
        let sound: Vec<&str> = self.linked.iter().copied().filter(|path| !broken.contains(path)).collect();
        if sound.len() < self.linked.len() && !broken.iter().any(|path| self.sources.seen.contains(path)) {
            run = self.with_other_units(compiler, bodies, sound, run)?;
        }
        if run.compilation.succeeded() {
            return Ok(Compiled::Built(self.with_traps(compiler, bodies, junk, unions, run.compilation)?));
        }
        let refusals: Vec<_> = run.errors.iter().filter_map(Error::refusal).collect();
        if run.own_errors(self.code).is_empty() && !refusals.is_empty() {
            for error in &run.errors {
                if let (Some((stub, _)), Some(words)) = (error.refusal(), error.in_one_line(self.code)) {
                    self.template_errors.entry(stub).or_insert(words);
                }
            }
            return Ok(Compiled::Refused(refusals));
        }
        Err(self.blame(compiler, &run)?)
    }

    fn runnable(&self, compiler: &Compiler, build: HeldBuild) -> io::Result<Box<dyn Runnable>> {
        Ok(Box::new(Library::new(compiler, self.code, self.job, std::fs::read(build.path())?)))
    }
}

impl<'s> Units<'s> {
    pub fn new(dialect: Dialect, gcc: &Toolchain, code: &'s Code, job: Job<'s>, sources: &'s Sources<'s>) -> Units<'s> {
        let included = [vec![sources.root()], sources.out_of_sight(job.interface)].concat();
        let seen = sources.seen_from(&included);
        let (mut spare, mut linked): (Vec<&str>, Vec<&str>) =
            sources.other_units(&seen).into_iter().partition(|path| sources.main_in(path).is_some());
        if job.program && !spare.is_empty() && seen.iter().all(|path| sources.main_in(path).is_none()) {
            // The problem's own comes last.
            linked.extend(spare.pop());
        }
        spare.extend(linked.extract_if(.., |path| is_a_test(path)));
        let mut standards = dialect.standards();
        let mut pairs = sources.files.iter().flat_map(|file| file.tokens.windows(2));
        if dialect == Dialect::Cpp && pairs.any(|pair| NEWER_WORDS.contains(&[pair[0].text, pair[1].text])) {
            standards.reverse();
        }
        let mut flags = dialect.flags(job, gcc);
        if job.sanitize && (dialect == Dialect::Cpp || declares_its_allocators(sources)) {
            flags.extend(KEEP_ALLOCATIONS);
        }
        Units {
            dialect,
            flags,
            code,
            job,
            sources,
            included,
            linked,
            spare,
            standards,
            template_errors: BTreeMap::new(),
            inserted: Vec::new(),
            has_traps: false,
        }
    }

    fn insert(&mut self, mut insertions: Vec<Insertion>, has_traps: bool) {
        insertions.sort();
        (self.inserted, self.has_traps) = (insertions, has_traps);
    }

    /// Builds it again with the traps that the warnings of what was `built` call for, and what its `bool`s need.
    fn with_traps<'a>(
        &mut self,
        compiler: &Compiler<'a>,
        bodies: &[Body],
        junk: Vec<Insertion>,
        unions: Vec<Insertion>,
        built: Compilation<'a>,
    ) -> Result<Compilation<'a>, NotBuilt> {
        let traps = traps::called_for(&built.stderr, &self.code.files, self.sources, self.job.interface);
        let checks = [&traps[..], &junk].concat();
        // Some code cannot take the unions, as when it unpacks a struct.
        let mut choices = vec![[&checks[..], &unions].concat(), checks];
        choices.dedup();
        for insertions in choices.into_iter().filter(|insertions| !insertions.is_empty()) {
            self.insert(insertions, !traps.is_empty());
            let trapped = self.build(compiler, self.standards[0], &self.linked, bodies)?.compilation;
            if trapped.succeeded() {
                return Ok(trapped);
            }
        }
        Ok(built)
    }

    fn with_the_better_standard<'a>(
        &mut self,
        compiler: &Compiler<'a>,
        bodies: &[Body],
        first: Run<'a>,
    ) -> Result<Run<'a>, NotBuilt> {
        let errors = first.own_errors(self.code);
        if errors.iter().all(|error| error.is_undefined_reference()) {
            return Ok(first);
        }
        let second = self.build(compiler, self.standards[1], &self.linked, bodies)?;
        if second.own_errors(self.code).len() >= errors.len() {
            return Ok(first);
        }
        self.standards.reverse();
        Ok(second)
    }

    /// Keeps to those that are `linked` if they do better than what `failed`.
    fn with_other_units<'a>(
        &mut self,
        compiler: &Compiler<'a>,
        bodies: &[Body],
        linked: Vec<&'s str>,
        failed: Run<'a>,
    ) -> Result<Run<'a>, NotBuilt> {
        let run = self.build(compiler, self.standards[0], &linked, bodies)?;
        let lacks_something = linked.len() < self.linked.len() && run.errors.iter().any(Error::is_undefined_reference);
        if lacks_something || !run.own_errors(self.code).is_empty() {
            return Ok(failed);
        }
        self.linked = linked;
        Ok(run)
    }

    fn build<'a>(
        &self,
        compiler: &Compiler<'a>,
        standard: &'static str,
        linked: &[&str],
        bodies: &[Body],
    ) -> Result<Run<'a>, NotBuilt> {
        let mut flags = self.flags.clone();
        flags.push(standard);
        let root = self.sources.file(self.sources.root()).filter(|_| self.dialect == Dialect::Cpp);
        let calls = compiler.harness.join(self.dialect.calls_header());
        let calls = Some(calls.as_path()).filter(|_| !bodies.is_empty());
        let precompiled =
            root.filter(|_| !self.has_traps).and_then(|root| precompiled::header_for(compiler, root, calls, &flags));
        let header: Option<&Path> = precompiled.as_deref().or(calls);
        let mut files: Vec<SourceFile> =
            self.code.files.iter().map(|it| insertions::applied(&self.inserted, it)).collect();
        files.retain(|file| ![glue::FILE, host::SUBMISSION].contains(&file.path.as_str()));
        let copies = &if self.job.sanitize { copies::table(self.code, &files) } else { String::new() };
        let Units { dialect, sources, ref included, ref template_errors, .. } = *self;
        let glue = Glue { dialect, sources, interface: self.job.interface, included, header, copies, template_errors };
        files.push(SourceFile::new(glue::FILE, glue.source(bodies)));

        let mut args = self.arguments(&flags, &[&[glue::FILE], linked].concat());
        args.extend(["-xnone".into(), compiler.harness.join(host::LIBRARY).into()]);
        args.extend(["-lm", "-shared", LINKER_FLAGS, "-o", host::SUBMISSION].map(OsString::from));

        if self.has_traps {
            args.extend(["-include".into(), compiler.harness.join(Dialect::C.calls_header()).into()]);
        }
        args.extend(clocks::linker_flags(self.sources).into_iter().map(OsString::from));
        if compiler.toolchain.readable.iter().any(|folder| folder.join("ld.gold").exists()) {
            args.push("-fuse-ld=gold".into());
        }
        run(compiler, args, &files)
    }

    fn arguments(&self, flags: &[&str], units: &[&str]) -> Vec<OsString> {
        let mut args: Vec<String> = flags.iter().map(|flag| flag.to_string()).collect();
        args.extend(
            ["-fdiagnostics-color=never", "-fdiagnostics-column-unit=byte", "-fmax-errors=100"].map(str::to_owned),
        );
        // It collects its garbage less often, which saves a tenth of its time.
        args.push("--param=ggc-min-heapsize=400000".to_owned());
        for folder in self.sources.include_folders() {
            args.extend([format!("-iquote{folder}"), format!("-idirafter{folder}")]);
        }
        // Or else GCC would answer for a function of theirs that is named like the library's, as `abs` is.
        for item in &self.job.interface.items {
            args.push(format!("-fno-builtin-{}", item.name));
        }
        args.push(format!("-x{}", self.dialect.gcc_name()));
        // So that no name is taken for an option.
        args.extend(units.iter().map(|path| format!("./{path}")));
        args.into_iter().map(OsString::from).collect()
    }

    fn blame(&self, compiler: &Compiler, failed: &Run) -> Result<NotBuilt, NotBuilt> {
        let theirs = |errors: Vec<&Error>| {
            let is_theirs = |error: &&Error| error.file_in(self.code).is_some() || error.is_unplaced();
            diagnostics::rejection(&errors.into_iter().filter(is_theirs).collect::<Vec<_>>(), self.code)
        };
        let errors = failed.own_errors(self.code);
        let mut rejection = None;
        if errors.is_empty() || errors.iter().any(|error| error.is_in_glue()) {
            // They are to read of their code with nothing of ours in it.
            let args = self.arguments(&["-w", "-fsyntax-only", self.standards[0]], &self.included);
            rejection = theirs(run(compiler, args, &self.code.files)?.errors.iter().collect());
        }
        let rejection = rejection.or_else(|| theirs(errors));
        Ok(rejection.unwrap_or_else(|| failed.compilation.unexplained(&failed.compilation.stderr)))
    }
}

/// C may call `malloc` with no header, but gets a whole pointer from it only while GCC knows it as its own.
fn declares_its_allocators(sources: &Sources) -> bool {
    let mut callers =
        sources.files.iter().filter(|it| contains(&it.tokens, "malloc") || contains(&it.tokens, "calloc"));
    callers.all(|caller| {
        let seen = sources.seen_from(&[caller.path]).into_iter().filter_map(|path| sources.file(path));
        seen.flat_map(|file| &file.directives).any(|directive| directive.included() == Some("stdlib.h"))
    })
}

/// A framework's source lies in such a folder too, and can take many seconds to compile.
fn is_a_test(path: &str) -> bool {
    path.split(['/', '_', '-', '.']).any(|word| ["test", "tests"].iter().any(|mark| mark.eq_ignore_ascii_case(word)))
}

fn run<'a>(compiler: &Compiler<'a>, args: Vec<OsString>, files: &[SourceFile]) -> Result<Run<'a>, NotBuilt> {
    let compilation = compiler.run(args, files)?;
    // The program that ran out is not the one that we started, which only passes the news on.
    let says = |words: &&str| compilation.stderr.lines().any(|line| line.starts_with(words));
    if ["cc1plus: out of memory", "cc1: out of memory", "virtual memory exhausted"].iter().any(says) {
        return Err(NotBuilt::Rejected("compiling it took too much memory".to_owned()));
    }
    let errors = diagnostics::errors_in(&compilation.stderr, &compilation.file("").to_string_lossy());
    Ok(Run { compilation, errors })
}
