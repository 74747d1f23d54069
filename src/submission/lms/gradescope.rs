//! The metadata of a Gradescope export, which tells whose each folder is.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::outcome::{Lms, Student};

pub const METADATA: &str = "submission_metadata.yml";
pub const MAX_METADATA_MB: u64 = 512;

/// Keys that we do not know are ignored.
#[derive(Deserialize)]
struct Record {
    #[serde(rename = ":submitters", default)]
    submitters: Option<Vec<Submitter>>,
}

/// As text, so that an id keeps its leading zeros.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    id: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

/// The students behind each folder.
pub fn submitters(metadata: &str) -> Result<BTreeMap<String, Vec<Student>>, serde_yaml::Error> {
    // Gradescope joins entries that were written one by one, and some end or begin a YAML document.
    let is_document_mark = |line: &&str| matches!(line.trim_end(), "..." | "---");
    let document: String = metadata.split_inclusive('\n').filter(|line| !is_document_mark(line)).collect();
    let records: BTreeMap<String, Record> = serde_yaml::from_str(&document)?;
    let students_of = |record: Record| record.submitters.into_iter().flatten().map(student).collect();
    Ok(records.into_iter().map(|(folder, record)| (folder, students_of(record))).collect())
}

fn student(Submitter { name, id, email }: Submitter) -> Student {
    let [name, id, email] = [name, id, email].map(|field| field.filter(|text| !text.is_empty()));
    let name = name.or(email.clone()).unwrap_or_default();
    Student { name, id, email, lms: Some(Lms::Gradescope), ..Student::default() }
}
