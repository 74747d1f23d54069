//! What C and C++ tell the grader.

use super::dialect::Dialect;
use super::outline::{self, Declaration, Kind};
use super::project::Units;
use super::sources::with_sources;
use super::spelling::Spelling;
use super::tokens::{Lexed, Token, contains};
use super::{faults, host, starter};
use crate::call::Calls;
use crate::interface::Interface;
use crate::language::code::{Code, Job};
use crate::language::compiled::{self, Compiler};
use crate::language::definition::{Conventions, CrashReport, Language};
use crate::language::protocol::Raised;
use crate::language::runnable::Build;
use crate::language::runtimes::Runner;
use crate::language::toolchain::Search;
use crate::outcome::failure::Culprit;
use crate::text;
use crate::value::Value;

pub static C: Native = Native(Dialect::C);
pub static CPP: Native = Native(Dialect::Cpp);

const C_CONVENTIONS: Conventions = Conventions {
    name: "c",
    extensions: &["c", "h"],
    other_entries: &[],
    library_entry: None,
    import_words: &["#include", "# include"],
    comment: "//",
    interpreter: None,
    calls: Calls::ByEntry,
    builtins: &[],
    rewinds_input: false,
    search: Search {
        variable: "GRADE_GCC",
        programs: &["gcc", "cc"],
        wanted: "GCC 11 or later (`apt install gcc libc6-dev`)",
        probe: host::probe,
    },
};
const CPP_CONVENTIONS: Conventions = Conventions {
    name: "cpp",
    extensions: &["cpp", "cc", "cxx", "c++", "h", "hpp", "hh", "hxx", "tpp"],
    search: Search {
        variable: "GRADE_GXX",
        programs: &["g++", "c++"],
        wanted: "g++ 11 or later (`apt install g++`)",
        probe: host::probe,
    },
    ..C_CONVENTIONS
};

pub struct Native(Dialect);

/// What an unset `int` or `long` holds in a sanitised build, on the stack and on the heap, without its minus sign.
const JUNK: [u64; 4] = [16_843_010, 1_094_795_586, 72_340_172_838_076_674, 4_702_111_234_474_983_746];

impl Language for Native {
    fn conventions(&self) -> &'static Conventions {
        match self.0 {
            Dialect::C => &C_CONVENTIONS,
            Dialect::Cpp => &CPP_CONVENTIONS,
        }
    }

    fn build(&self, runner: Runner, code: &Code, job: Job) -> Build {
        let toolchain = &*runner.toolchain(&self.conventions().search)?;
        let harness = &host::folder(runner, toolchain, self.0, job.sanitize)?;
        let compiler = Compiler { runner, toolchain, harness, folder: &code.folder, env: Vec::new() };
        with_sources(code, |sources| {
            compiled::build(&compiler, code, Units::new(self.0, toolchain, code, job, sources))
        })
    }

    fn advice_from_result(&self, result: &str) -> Option<&'static str> {
        let is_near_junk = |number: u64| JUNK.iter().any(|junk| junk.abs_diff(number) < 10_000);
        let mut negatives = result.split('-').skip(1).filter_map(|rest| text::words(rest).next()?.parse().ok());
        let advice =
            "A number like this comes from a variable that was never given a value. Set each one before you use it.";
        negatives.any(is_near_junk).then_some(advice)
    }

    fn read_crash(&self, stderr: &str) -> CrashReport {
        faults::read_crash(stderr)
    }

    fn read_error(&self, raised: &mut Raised, code: &Code, _: Job) {
        faults::read_error(raised, code);
    }

    fn starter(&self, job: Job) -> String {
        starter::starter(self.0, job)
    }

    fn cannot_implement(&self, interface: &Interface) -> Option<String> {
        Spelling { dialect: self.0, interface }.cannot_implement()
    }

    /// Only globals and statics can outlive a case, so the source tells.
    fn culprits_in_source(&self, code: &Code) -> Option<Vec<Culprit>> {
        Some(with_sources(code, |sources| sources.declarations.iter().filter_map(|it| culprit(self.0, it)).collect()))
    }

    fn is_header(&self, path: &str) -> bool {
        super::sources::is_header(path)
    }

    fn rank_as_entry(&self, source: &str, job: Job) -> Option<usize> {
        let lexed = Lexed::new("", source);
        let declarations = outline::declarations(&lexed);
        let has_main = declarations.iter().any(Declaration::is_main);
        // A method that is defined outside its class counts too, for both.
        let defines = |name: &str| {
            let is_it = |other: &str| text::are_alike(other, name);
            let names_it = |path: &[Token]| path[1].text == "::" && (is_it(path[0].text) || is_it(path[2].text));
            declarations.iter().any(|it| it.has_body && is_it(it.name))
                || (!has_main && lexed.tokens.windows(3).any(names_it))
        };
        if job.program && has_main {
            return Some(usize::MAX);
        }
        let are_defined: Vec<bool> = job.interface.entries().map(|entry| defines(&entry.item.name)).collect();
        let worth = 2 * are_defined.iter().filter(|it| **it).count() + usize::from(has_main);
        // Files with different parts of the interface are no rivals, so the one with the earliest part will do.
        let earliness = are_defined.iter().skip_while(|it| !**it).count();
        Some(worth * (are_defined.len() + 1) + earliness)
    }

    fn can_be_entry(&self, name: &str) -> bool {
        self.0 == Dialect::Cpp || !self.is_header(name)
    }

    fn finds_leaks(&self) -> bool {
        true
    }

    fn cannot_hold(&self, value: &Value) -> Option<&'static str> {
        match value {
            Value::Bytes(_) => Some("it has no bytes"),
            Value::Big(n) if n.bits() > 127 => Some("its integers end at 2 ** 127"),
            _ => None,
        }
    }
}

fn culprit(dialect: Dialect, declaration: &Declaration) -> Option<Culprit> {
    let says = |word: &str| contains(declaration.before, word);
    let what = match (declaration.kind, declaration.owner) {
        _ if says("constexpr") || says("extern") || (says("const") && !says("*")) => return None,
        (Kind::Local, _) => "It is static, so every call shares it.",
        (Kind::Variable, None) => "It is a global, so every call shares it.",
        (Kind::Variable, Some(_)) if says("static") => "It is static, so every instance shares it.",
        _ => return None,
    };
    let remedy = match dialect {
        Dialect::C => "Make it a local variable, or a field of a struct.",
        Dialect::Cpp => "Make it a local variable, or a member that is not static.",
    };
    let (name, file) = (declaration.name.to_owned(), declaration.file.to_owned());
    Some(Culprit { name, file, cell: None, line: declaration.line, advice: format!("{what} {remedy}") })
}
