//! Decides whether a submission's clocks can start from the seed, so that a generator that one seeds does too.

use super::sources::Sources;

/// `time`, and `now` of `steady_clock` and `system_clock`. `harness/chance.c` stands in for each.
pub const LINKER_FLAG: &str =
    "-Wl,--wrap=time,--wrap=_ZNSt6chrono3_V212steady_clock3nowEv,--wrap=_ZNSt6chrono3_V212system_clock3nowEv";

/// Parts of the names that read the date, or hand a time to the system.
const NEED_THE_REAL_TIME: [&str; 13] = [
    "localtime",
    "gmtime",
    "mktime",
    "to_time_t",
    "year_month_day",
    "st_mtim",
    "gettimeofday",
    "timedwait",
    "timedlock",
    "wait_for",
    "lock_for",
    "acquire_for",
    "_until",
];

pub fn can_start_from_the_seed(sources: &Sources) -> bool {
    let has_own_time = sources.declarations.iter().any(|it| it.name == "time" && it.owner.is_none());
    let needs_it = |name: &str| name.starts_with("ctime") || NEED_THE_REAL_TIME.iter().any(|part| name.contains(part));
    !has_own_time && !sources.files.iter().flat_map(|file| &file.tokens).any(|token| needs_it(token.text))
}
