//! What the grader needs to know of Java.

use super::jvm::{Jvm, SEARCH};
use super::program::Program;
use super::{crash, exceptions, javac, mains, sources, starter};
use crate::call::Calls;
use crate::language::code::{Code, Job};
use crate::language::definition::{Conventions, CrashReport, Fitness, Language, ProgramAmong};
use crate::language::protocol::Raised;
use crate::language::runnable::Build;
use crate::language::runtimes::Runner;
use crate::value::Value;

pub struct Java;

impl Language for Java {
    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            name: "java",
            extensions: &["java"],
            other_entries: &["Solution"],
            library_entry: None,
            // Any line may name a class in another file.
            import_words: &[""],
            comment: "//",
            interpreter: Some("java"),
            calls: Calls::ByPosition,
            builtins: &[],
            rewinds_input: false,
            search: SEARCH,
        }
    }

    fn build(&self, runner: Runner, code: &Code, job: Job) -> Build {
        let program = Program::new(Jvm::prepare(runner)?, code, job);
        let (early, bundle) =
            runner.start_during(&program, code, job, || javac::compile(runner, &program.jvm, code, job));
        Ok(Box::new(program.with_classes(bundle?, early)))
    }

    fn read_crash(&self, stderr: &str) -> CrashReport {
        crash::read(stderr)
    }

    fn read_error(&self, raised: &mut Raised, _: &Code, job: Job) {
        exceptions::read(raised, job.interface);
    }

    fn last_words(&self, error: &Raised) -> String {
        format!("Exception in thread \"main\" {}: {}\n", error.kind, error.message)
    }

    /// Java reads `\u000a` as a line break even there, unless its backslash is itself escaped.
    fn safe_in_comment(&self, line: &str) -> String {
        let (mut safe, mut is_escaping) = (String::new(), false);
        for c in line.chars() {
            if is_escaping && c == 'u' {
                safe.push('\\');
            }
            is_escaping = c == '\\' && !is_escaping;
            safe.push(c);
        }
        safe
    }

    fn starter(&self, job: Job) -> String {
        starter::write(job)
    }

    fn file_stem(&self, module: &str) -> String {
        let capitalised = |word: &str| {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        };
        module.split(['_', '-']).map(capitalised).collect()
    }

    fn fitness_as_entry(&self) -> Option<fn(&str, &str, Job) -> Fitness> {
        Some(sources::fitness)
    }

    fn program_among(&self) -> Option<ProgramAmong> {
        Some(mains::the_program)
    }

    fn cannot_hold(&self, value: &Value) -> Option<&'static str> {
        matches!(value, Value::Bytes(_)).then_some("it has no bytes")
    }
}
