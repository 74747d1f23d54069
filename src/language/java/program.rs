//! A compiled submission, and how to run it.

use std::borrow::Cow;
use std::collections::HashSet;

use super::javac::BUNDLE;
use super::jvm::Jvm;
use super::outline::tokens;
use super::sources::jars;
use crate::language::code::{Code, Job};
use crate::language::runnable::Runnable;
use crate::sandbox::{Command, Early, Limits, SourceFile};
use crate::text;

#[rustfmt::skip]
const FLAGS: [&str; 9] = [
    // An error in a hot loop keeps its line, and an endless loop can be asked for its own.
    "-XX:-OmitStackTraceInFastThrow", "-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000",
    // Otherwise an overflow searches the whole stack, with hundreds of megabytes of the JVM's own.
    "-XX:StackReservedPages=0",
    // Since Java 18, reflection would otherwise write code for each method that it calls, anew in every case.
    "-Djdk.reflect.useNativeAccessorOnly=true",
    // Compiled as the JVM starts, these would keep the order that the harness then replaces.
    "-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,*SetNIterator::*", "-XX:CompileCommand=exclude,*MapNIterator::*",
    "-XX:CompileCommand=exclude,*Set12$1::*",
];
/// By default the JVM compiles much of its own start, which costs a short case more than running it does.
#[rustfmt::skip]
const UNMETERED_FLAGS: [&str; 4] = [
    "-XX:Tier0InvokeNotifyFreqLog=11", "-XX:Tier3InvocationThreshold=2000", "-XX:Tier3MinInvocationThreshold=1000",
    "-XX:Tier3CompileThreshold=15000",
];
/// With these, the heap holds nothing dead after a collection, and no room that a thread has merely set aside.
/// Compiling a method adds its strings to the heap, so that is done early, and at the same point on every run.
const METERED_FLAGS: [&str; 5] = [
    "-XX:MarkSweepAlwaysCompactCount=1",
    "-XX:-UseTLAB",
    "-Xbatch",
    "-XX:TieredStopAtLevel=1",
    "-XX:CompileThresholdScaling=0.05",
];
/// How the names begin of what reaches state that a new class loader does not renew: files, threads and the JDK's own.
#[rustfmt::skip]
const LASTING: [&str; 23] = [
    "File", "Path", "RandomAccessFile", "PrintWriter", "PrintStream", "Formatter", "Thread", "Executor", "ForkJoin",
    "CompletableFuture", "Timer", "parallel", "setDefault", "setPropert", "getProperties", "Logger", "Runtime", "Security",
    "reflect", "hashCode", "identityHashCode", "security", "crypto",
];
/// Keys whose hashes come from their contents. Any other's may depend on what the process has done before.
const PLAIN_KEYS: [&str; 6] = ["String", "Integer", "Long", "Character", "Double", "Boolean"];
/// They hash keys whose type is never written.
const COLLECTORS: [&str; 4] = ["toSet", "toMap", "toConcurrentMap", "groupingBy"];

pub struct Program {
    pub jvm: Jvm,
    jars: Vec<String>,
    files: Vec<SourceFile>,
    may_reuse: bool,
    is_for_a_contest: bool,
    early: Early,
}

impl Program {
    /// It cannot be run until it has been given its classes.
    pub fn new(jvm: Jvm, code: &Code, job: Job) -> Program {
        let jars: Vec<String> = jars(code).map(|jar| jar.path.clone()).collect();
        let may_reuse = jars.is_empty() && code.sources().all(|file| leaves_no_trace(&text::decode(&file.bytes)));
        let mut files = code.files.clone();
        files.retain(|file| file.path != BUNDLE);
        add_data_of_project(code, &mut files);
        Program { jvm, jars, files, may_reuse, is_for_a_contest: !job.sanitize, early: Early::default() }
    }

    pub fn with_classes(mut self, bundle: SourceFile, early: Early) -> Program {
        self.files.push(bundle);
        Program { early, ..self }
    }
}

fn leaves_no_trace(source: &str) -> bool {
    let words: Vec<&str> = tokens(source).iter().map(|token| token.text).collect();
    !words.iter().any(|word| LASTING.iter().any(|start| word.starts_with(start)))
        && !(0..words.len()).any(|at| may_hash_objects(&words[..at], words[at], &words[at + 1..]))
}

/// Whether `word` makes or names a map or a set whose keys are not seen to be plain.
fn may_hash_objects(before: &[&str], word: &str, after: &[&str]) -> bool {
    let is_its_type = word.starts_with(char::is_uppercase) && (word.ends_with("Map") || word.ends_with("Set"));
    match (before, after) {
        _ if !is_its_type => COLLECTORS.contains(&word),
        ([.., "var", _, "=", "new"], ["<", ">", ..]) => true,
        // Its keys are declared elsewhere.
        ([.., "=" | "return", "new"], ["<", ">", ..]) => false,
        (_, ["<", key, ..]) => !PLAIN_KEYS.contains(key),
        // An import, or a static member.
        (_, [";" | ".", ..]) => false,
        _ => true,
    }
}

/// An IDE runs code in the folder above `src`, with `resources` on the class path. So that data is laid here too.
fn add_data_of_project(code: &Code, files: &mut Vec<SourceFile>) {
    let Some(depth) = code.folder.split_terminator('/').rev().position(|folder| folder == "src") else { return };
    let project = "../".repeat(depth + 1);
    let top = |path: &str| path.split('/').next().unwrap_or_default().to_owned();
    let (taken, mut added): (HashSet<String>, _) = (files.iter().map(|file| top(&file.path)).collect(), HashSet::new());
    for file in code.files.iter().filter(|file| !code.language.has_extension_of(&file.path)) {
        let resource = file.path.trim_start_matches("../").strip_prefix("resources/");
        let Some(path) = file.path.strip_prefix(&project).or(resource) else { continue };
        if !path.starts_with("../") && !taken.contains(&top(path)) && added.insert(path) {
            files.push(SourceFile { path: path.to_owned(), ..file.clone() });
        }
    }
}

impl Runnable for Program {
    fn command(&self, limits: Limits, metered: bool) -> Cow<'_, Command> {
        let mut flags = FLAGS.to_vec();
        if metered {
            flags.extend(METERED_FLAGS);
        } else {
            flags.extend(UNMETERED_FLAGS);
        }
        if self.is_for_a_contest {
            // Without it, much contest code reads a file on its author's machine, or prints its workings.
            flags.push("-DONLINE_JUDGE=true");
        }
        Cow::Owned(self.jvm.command("run", &self.jars, limits.memory_mb, &flags))
    }

    fn early(&self) -> Option<&Early> {
        Some(&self.early)
    }

    fn may_reuse_process(&self) -> bool {
        self.may_reuse
    }

    fn files(&self) -> Option<&[SourceFile]> {
        Some(&self.files)
    }
}

#[cfg(test)]
mod tests {
    use super::leaves_no_trace;

    #[test]
    fn keys_that_may_be_objects_need_a_new_process() {
        for source in ["import java.util.HashMap; Map<String, Point> m = new HashMap<>();", "m.keySet(); Map.of(1, 2);"]
        {
            assert!(leaves_no_trace(source), "{source}");
        }
        let inferred = ["var s = new HashSet<>();", "f(new HashSet<>(points));", "points.collect(toSet());"];
        for source in inferred.into_iter().chain(["Set<Point> s;", "Set s = new HashSet();"]) {
            assert!(!leaves_no_trace(source), "{source}");
        }
    }
}
