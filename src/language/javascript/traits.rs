//! What differs from one Node to the next. Each is asked once, which holds for versions yet to come.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::language::error::LanguageError;
use crate::language::toolchain::output;
use crate::sandbox::bare_command;

/// Where they are kept, in the harness's folder.
const FILE: &str = "traits.json";

#[derive(Deserialize, Serialize)]
pub struct Traits {
    /// What V8 maps for compiled code at its start: nothing before Node 24, and then hundreds of megabytes.
    pub code_range_mb: u64,
    /// The names of V8's options, each between spaces. Node refuses to start with one that it does not have.
    options: String,
}

impl Traits {
    pub fn record(node: &Path, harness: &Path) -> Result<(), LanguageError> {
        let ask = |argument: &Path| output(bare_command(node).arg(argument)).map_err(LanguageError::Broken);
        let help = ask(Path::new("--v8-options"))?;
        let names = help.lines().filter_map(|line| line.strip_prefix("  --")?.split(' ').next());
        let options = format!(" {} ", names.collect::<Vec<_>>().join(" "));
        let code_range_mb = ask(&harness.join("code-range.cjs"))?.parse().unwrap_or(0);
        let json = serde_json::to_vec(&Traits { code_range_mb, options }).map_err(std::io::Error::from)?;
        Ok(fs::write(harness.join(FILE), json)?)
    }

    pub fn read(harness: &Path) -> std::io::Result<Traits> {
        Ok(serde_json::from_slice(&fs::read(harness.join(FILE))?)?)
    }

    pub fn knows(&self, flag: &str) -> bool {
        let option = flag.trim_start_matches("--").trim_start_matches("no-");
        let name = option.split_once('=').map_or(option, |(name, _)| name);
        self.options.contains(&format!(" {name} "))
    }
}
