//! A YAML file's text, however it was saved.

use std::fs;
use std::path::Path;

use super::error::SpecError;
use super::yaml;

const MAX_FILE_MB: u64 = 16;

pub fn read(path: &Path) -> Result<String, SpecError> {
    let unreadable = |error: std::io::Error| SpecError::new(path, format!("this file cannot be read: {error}"), "");
    if fs::metadata(path).map_err(unreadable)?.len() > MAX_FILE_MB << 20 {
        return Err(SpecError::new(
            path,
            format!("this file is over {MAX_FILE_MB} MB"),
            "keep large inputs in a `data` folder",
        ));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    let (source, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    if malformed {
        let error = SpecError::new(path, "this file is not in UTF-8", "save it again, choosing UTF-8 as the encoding");
        return Err(error.at(&source, source.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)));
    }
    if let Some(offset) = yaml::swallowed_comment(&source) {
        let error =
            SpecError::new(path, "YAML takes this for a comment, and drops it", "put the text in quotes, or under `|`");
        return Err(error.at(&source, offset));
    }
    Ok(source.trim_end().strip_suffix("\n---").map_or(source.clone(), |document| format!("{document}\n")))
}
