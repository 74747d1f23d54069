//! How much may be handed in. `docs/format.md` states these.

pub const MB: u64 = 1 << 20;

pub const SOURCE_FILE_MB: u64 = 4;
pub const ALL_SOURCES_MB: u64 = 16;
pub const SOURCE_FILES: usize = 1000;

/// Data past these is left out, and fails nothing.
pub const ALL_DATA_MB: u64 = 64;
pub const DATA_FILES: usize = 1000;

/// The sources, archives and folders that are looked through, litter aside.
pub const ENTRIES: usize = 20_000;

/// For a student's own archives. A class's download has no limit.
pub const ARCHIVE_MB: u64 = 128;
pub const ARCHIVES: usize = 20;
/// A tar has no index, so all of it must be unpacked to see what it holds.
pub const UNPACKED_TARS_MB: u64 = 1024;
