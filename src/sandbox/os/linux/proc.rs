//! Reads the files in `/proc`.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

// Fields of `stat`, by their numbers in proc(5).
pub const STATE: usize = 3;
pub const FLAGS: usize = 9;
pub const OWN_TIMES: [usize; 2] = [14, 15];
pub const CHILDREN_TIMES: [usize; 2] = [16, 17];
pub const THREADS: usize = 20;

pub struct Stat(pub String);

impl Stat {
    pub fn of(process: u32) -> Stat {
        Stat(read(format!("/proc/{process}/stat")))
    }

    pub fn field(&self, number: usize) -> &str {
        // The process chooses its own name, which comes in brackets before the state.
        let after_name = self.0.rsplit_once(") ").unwrap_or_default().1;
        after_name.split(' ').nth(number - STATE).unwrap_or_default()
    }

    pub fn number(&self, field: usize) -> u64 {
        self.field(field).parse().unwrap_or(0)
    }

    /// The sum of two fields, which are in hundredths of a second.
    pub fn time(&self, [user, system]: [usize; 2]) -> Duration {
        Duration::from_millis(10 * (self.number(user) + self.number(system)))
    }
}

pub fn thread_ids(process: u32) -> HashSet<u32> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// Empty if the process has gone.
pub fn read(path: String) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}
