//! What the server takes, and for how long. `docs/serving.md` states these.

use std::time::Duration;

pub const MB: usize = 1 << 20;

/// The files of one submission or draft, together.
pub const WORK_MB: usize = 16;
pub const WORK_FILES: usize = 2000;
pub const PATH_BYTES: usize = 500;
/// A request that carries files, which JSON makes longer.
pub const LARGE_BODY: usize = 32 * MB;
pub const SMALL_BODY: usize = 64 << 10;
/// Of the large bodies that have arrived and are still in memory: all of them, and one account's.
pub const BODIES: usize = 96 * MB;
pub const BODIES_OF_ONE: usize = 40 * MB;
/// A small archive can take much memory to open, so further ones wait.
pub const ARCHIVES_AT_ONCE: usize = 2;

/// For one account.
pub const WAITING_JOBS: i64 = 10;
pub const DAILY_MB: i64 = 512;
pub const OPEN_WAITS: usize = 32;
pub const LONGEST_WAIT: Duration = Duration::from_secs(60);
pub const RUNS_KEPT: Duration = Duration::from_hours(24);

pub const CONNECTIONS: u64 = 4096;
/// To send a request's headers, or to begin the next request.
pub const HEADERS_TIME: Duration = Duration::from_secs(20);
pub const SILENCE: Duration = Duration::from_secs(20);
pub const BODY_TIME: Duration = Duration::from_secs(120);
/// After this long a connection takes no new request, and after as long again it is cut.
pub const CONNECTION_TIME: Duration = Duration::from_mins(5);

pub const PROBLEM_FILE_MB: u64 = 256;
pub const PROBLEM_FILES: usize = 20_000;

pub const LINK_LIFE: Duration = Duration::from_hours(14 * 24);
pub const SIGN_IN_LIFE: Duration = Duration::from_hours(30 * 24);

/// For one account. The oldest sign-in or link gives way to a new one, and a further token is refused.
pub const SIGN_INS: i64 = 20;
pub const LINKS: i64 = 5;
pub const TOKENS: i64 = 50;

pub const LOGIN_CHARS: usize = 128;
/// A name, an e-mail address, an id or a token's label.
pub const LINE_CHARS: usize = 200;
pub const COMMENT_CHARS: usize = 10_000;
pub const SHORTEST_PASSWORD: usize = 8;
pub const LONGEST_PASSWORD: usize = 256;
pub const ROSTER_MB: usize = 16;
pub const ROSTER_PEOPLE: usize = 20_000;

/// Of the files in one download of a class's submissions, which is made in memory.
pub const SUBMISSIONS_ZIP_MB: usize = 512;
/// How many students' submissions are in memory while a class's grades are worked out.
pub const LEDGERS_AT_ONCE: usize = 200;
