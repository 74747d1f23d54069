//! Reads where the harness says that it was stopped.

use crate::language::definition::CrashReport;

/// The harness's `Server` writes this, and then the frames as JSON.
const STOPPED_AT: &str = "\n<grade: stopped at>";

pub fn read(stderr: &str) -> CrashReport {
    let (printed, frames) = stderr.rsplit_once(STOPPED_AT).unwrap_or((stderr, ""));
    // Other threads may have printed after it.
    let frames = serde_json::Deserializer::from_str(frames).into_iter().next().and_then(Result::ok);
    CrashReport {
        frames: frames.unwrap_or_default(),
        out_of_memory: printed.contains("java.lang.OutOfMemoryError"),
        printed: printed.to_owned(),
        ..CrashReport::default()
    }
}
