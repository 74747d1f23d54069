//! `--format json`.

use serde::Serialize;

use crate::outcome::{FORMAT_VERSION, Proof, Record, Redacted};
use crate::text;

pub fn results(results: &[Redacted<Record>]) -> String {
    #[derive(Serialize)]
    struct Document<'a> {
        version: u32,
        results: &'a [Redacted<Record>],
    }
    pretty(&Document { version: FORMAT_VERSION, results })
}

pub fn proofs(proofs: &[Proof]) -> String {
    pretty(&serde_json::json!({"version": FORMAT_VERSION, "problems": proofs}))
}

/// JSON that is also safe to print: what could steer a terminal or a CI log is written as an escape.
pub fn pretty(content: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(content).unwrap_or_default();
    let mut safe = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if (c > '~' && text::is_invisible(c)) || (c == '[' && safe.ends_with("##")) {
            safe += &format!("\\u{:04x}", c as u32);
        } else {
            safe.push(c);
        }
    }
    safe + "\n"
}
