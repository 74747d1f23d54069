//! What an import reads, with no solution run.

use std::path::Path;

use super::draft::Draft;
use super::error::ImportError;
use super::latex::{Surroundings, to_markdown};
use super::metadata::Metadata;
use super::package::Package;
use super::remarks::Remarks;
use super::{data, scoring, statement, validator};

/// For a short statement, whatever its macros are.
pub const MAX_MARKDOWN: usize = 8 << 20;

/// A package in which every file includes itself.
struct Endless;

impl Surroundings for Endless {
    fn image(&mut self, name: &str) -> Option<String> {
        Some(name.to_owned())
    }

    fn text_of(&mut self, _: &str) -> Option<String> {
        Some(r"x\input{x}".to_owned())
    }

    fn constant(&self, _: &str) -> Option<String> {
        None
    }

    fn time_limit(&self) -> Option<f64> {
        None
    }
}

pub fn markdown_of(latex: &str) -> String {
    to_markdown(latex, &mut Endless).markdown
}

pub fn read(folder: &Path, scratch: &Path) -> Result<(), ImportError> {
    let (package, remarks) = (&Package::open(folder, scratch)?, &mut Remarks::default());
    let metadata = Metadata::read(package, remarks)?;
    let data = data::read(package, &metadata, remarks)?;
    let parts = scoring::parts(&data, &metadata, remarks)?;
    let mut draft = Draft::new(&package.id, scratch.to_owned());
    let validator = validator::import(package, &metadata, &draft, remarks)?;
    statement::import(package, &metadata, &data, &mut draft, remarks)?;
    draft.add_rules(package, &parts, &validator)?;
    draft.load().map(drop)
}
