//! All that a language reads for itself of a submission, and of what its tools and its harness say.

use super::code::{Code, Job};
use super::protocol::{Message, Raised, Reply};
use super::{java, native, python, rust, typescript};
use crate::text;

/// `said` stands for a compiler's messages, a source map, a crash and a reply, each in turn.
pub fn read(code: &Code, job: Job, said: &str) {
    let language = code.language;
    let sources: Vec<String> = code.sources().map(|file| text::decode(&file.bytes).into_owned()).collect();
    for source in &sources {
        language.rank_as_entry(source, job);
        language.defines(source, "len");
        if let Some(fitness) = language.fitness_as_entry() {
            fitness(&code.module, source, job);
        }
    }
    if let Some(program_among) = language.program_among() {
        program_among(&sources, sources.len());
    }
    language.culprits_in_source(code);
    code.cell_and_line(&code.entry, said.len());
    match language.name() {
        "rust" => rust::fuzzing::read(code, job, said),
        "c" | "cpp" => native::fuzzing::read(code, job, said),
        "python" => sources.iter().for_each(|source| _ = python::may_show_addresses(source)),
        "java" => drop(java::Sources::of(code, job)),
        "typescript" => typescript::fuzzing::read(code, said),
        _ => {}
    }

    language.read_crash(said);
    language.advice_from_source(said, code);
    let mut raised = match Message::decode(said.as_bytes()) {
        Some(Message::Reply(Reply::Raised(raised))) => *raised,
        _ => Raised { message: said.to_owned(), trace: said.to_owned(), ..Raised::default() },
    };
    language.read_error(&mut raised, code, job);
}
