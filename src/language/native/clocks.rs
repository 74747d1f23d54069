//! Decides which of a submission's clocks can start from the seed, so that a generator that one seeds does too.

use super::sources::Sources;
use super::tokens::{Token, contains, statement_around, text_at};

/// `harness/chance.c` stands in for each of these. The last two are `now` of `steady_clock` and `system_clock`.
const WALL_CLOCKS: [&str; 6] = [
    "time",
    "gettimeofday",
    "clock_gettime",
    "timespec_get",
    "_ZNSt6chrono3_V212steady_clock3nowEv",
    "_ZNSt6chrono3_V212system_clock3nowEv",
];
const ENTROPY: [&str; 2] = ["getrandom", "getentropy"];
/// Names that show a seed to come from a clock.
const READINGS: [&str; 6] = ["time", "clock", "now", "tv_sec", "tv_usec", "tv_nsec"];

/// Parts of the names that read the date, or hand a time to the system.
const NEED_THE_REAL_TIME: [&str; 13] = [
    "localtime",
    "gmtime",
    "mktime",
    "to_time_t",
    "year_month_day",
    "st_mtim",
    "ABSTIME",
    "timedwait",
    "timedlock",
    "wait_for",
    "lock_for",
    "acquire_for",
    "_until",
];

/// These put the harness's functions in the place of the libraries'.
pub fn linker_flags(sources: &Sources) -> Vec<String> {
    let mut replaced = ENTROPY.to_vec();
    let needs_it = |name: &str| name.starts_with("ctime") || NEED_THE_REAL_TIME.iter().any(|part| name.contains(part));
    let has_the_real_time = words(sources).any(needs_it);
    if !has_the_real_time {
        replaced.extend(WALL_CLOCKS);
    }
    let seedings = statements_calling("srand", sources);
    let is_by_a_clock = |seeding: &&[Token]| READINGS.iter().any(|reading| contains(seeding, reading));
    if has_the_real_time && !seedings.is_empty() && seedings.iter().all(is_by_a_clock) {
        replaced.push("srand");
    }
    if !statements_calling("clock", sources).into_iter().any(is_a_deadline) {
        replaced.push("clock");
    }
    if !words(sources).any(|word| matches!(word, "kill" | "sigqueue")) {
        replaced.push("getpid");
    }
    replaced.retain(|name| !sources.declarations.iter().any(|it| it.name == *name && it.owner.is_none()));
    replaced.into_iter().map(|name| format!("-Wl,--wrap={name}")).collect()
}

/// Whether time may pass for it while it does no work.
pub fn may_wait(sources: &Sources) -> bool {
    words(sources).any(|word| word.contains("sleep") || matches!(word, "select" | "poll" | "pause"))
}

fn words<'s>(sources: &Sources<'s>) -> impl Iterator<Item = &'s str> {
    sources.files.iter().flat_map(|file| &file.tokens).map(|token| token.text)
}

fn statements_calling<'s>(function: &str, sources: &Sources<'s>) -> Vec<&'s [Token<'s>]> {
    let mut statements = Vec::new();
    for tokens in sources.files.iter().map(|file| &file.tokens) {
        let calls = (0..tokens.len()).filter(|at| tokens[*at].text == function && text_at(tokens, at + 1) == "(");
        statements.extend(calls.map(|at| statement_around(tokens, at)));
    }
    statements
}

/// As in `clock() < CLOCKS_PER_SEC`, which counts on the clock to have started with the program.
fn is_a_deadline(statement: &[Token]) -> bool {
    let compares = ["if", "while"].iter().any(|word| contains(statement, word));
    (compares || contains(statement, "CLOCKS_PER_SEC")) && !contains(statement, "-")
}
