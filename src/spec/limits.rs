//! The limits of a problem or a rule.

use std::time::Duration;

use super::error::RoutedError;
use super::file::LimitsFile;
use super::yaml::route;
use crate::sandbox::Limits;

pub const DEFAULT_LIMITS: Limits = Limits { time: Duration::from_secs(5), memory_mb: 256, output_kb: 1024 };

/// `inherited`, with whatever is `given` at `route` laid over it.
pub(super) fn limits(given: Option<LimitsFile>, inherited: Limits, route: &[String]) -> Result<Limits, RoutedError> {
    let given = given.unwrap_or_default();
    let checked = |key: &str, value: Option<u64>, inherited: u64, most: u64| match value {
        Some(value) if !(1..=most).contains(&value) => {
            Err(RoutedError::new(route!(route; "limits", key), format!("`{key}` must be from 1 to {most}"), ""))
        }
        _ => Ok(value.unwrap_or(inherited)),
    };
    Ok(Limits {
        time: Duration::from_millis(checked("time_ms", given.time_ms, inherited.time.as_millis() as u64, 3_600_000)?),
        memory_mb: checked("memory_mb", given.memory_mb, inherited.memory_mb, 1 << 20)?,
        output_kb: checked("output_kb", given.output_kb, inherited.output_kb, 1 << 20)?,
    })
}
