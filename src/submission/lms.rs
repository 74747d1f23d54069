//! How Canvas, Moodle and Gradescope name the things in a class's download.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::outcome::Student;

pub const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

/// The student whom a file or folder at the top of a download belongs to, and its own original name.
pub fn parse(name: &str, is_folder: bool) -> Option<(Student, String)> {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let moodle = r"^(?<name>.*?)_(?:(?<id>[0-9]+)_)?assignsubmission_(?:file|onlinetext)_?(?<rest>.*)$";
        let canvas_anonymous = r"^(?<late>LATE_)?(?<name>anon)_(?<id>[0-9A-Za-z]{5})_(?:[0-9]+_)?(?<rest>.+)$";
        let canvas = r"^(?<name>.*?)_(?<late>LATE_|late_)?(?<id>[0-9]+)_(?:[0-9]+_(?<rest>.+)|text\.html|link\.html)$";
        [moodle, canvas_anonymous, canvas].into_iter().flat_map(Regex::new).collect()
    });
    if name.matches('_').count() < 2 {
        return None;
    }
    // Canvas makes no folders.
    let found = PATTERNS.iter().take(if is_folder { 1 } else { 3 }).find_map(|pattern| pattern.captures(name))?;
    let part = |name| found.name(name).map(|part| part.as_str().to_owned());
    Some((
        Student { name: part("name")?, id: part("id"), late: part("late").is_some(), ..Student::default() },
        part("rest").unwrap_or_default(),
    ))
}

/// The students behind each folder of a Gradescope export. Keys that we do not know are ignored.
pub fn gradescope_submitters(metadata: &str) -> Result<BTreeMap<String, Vec<Student>>, serde_yaml::Error> {
    #[derive(serde::Deserialize)]
    struct Record {
        #[serde(rename = ":submitters", default)]
        submitters: Option<Vec<Submitter>>,
    }
    /// As text, so that an id keeps its leading zeros.
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Submitter {
        #[serde(rename = ":name")]
        name: Option<String>,
        #[serde(rename = ":sid")]
        id: Option<String>,
        #[serde(rename = ":email")]
        email: Option<String>,
    }
    let records: BTreeMap<String, Record> = serde_yaml::from_str(metadata)?;
    let student = |Submitter { name, id, email }| {
        let [name, id, email] = [name, id, email].map(|field| field.filter(|text| !text.is_empty()));
        Student { name: name.or(email.clone()).unwrap_or_default(), id, email, ..Student::default() }
    };
    Ok(records
        .into_iter()
        .map(|(folder, record)| (folder, record.submitters.unwrap_or_default().into_iter().map(student).collect()))
        .collect())
}
