//! A package's test data, as the tree of groups that it lies in.

use super::error::{ImportError, unsupported};
use super::metadata::{Metadata, Settings};
use super::package::Package;
use super::remarks::Remarks;
use crate::spec::MAX_DATA_FILE_MB;

pub const SAMPLE: &str = "sample";
pub const SECRET: &str = "secret";
/// Data for testing the package's own validators.
const OF_NO_USE: [&str; 7] =
    ["invalid_input", "invalid_inputs", "invalid_output", "invalid_outputs", "invalid_answer", "valid_output", "bad"];

pub struct Group {
    /// Its path from `data/`.
    pub name: String,
    /// What its own file says, and the same with what it inherits.
    pub own: Settings,
    pub settings: Settings,
    pub cases: Vec<TestCase>,
    /// None is empty.
    pub groups: Vec<Group>,
}

#[derive(Clone)]
pub struct TestCase {
    /// Its path from `data/`, without an extension.
    pub name: String,
    /// Only a conversation may lack one.
    pub answer_bytes: Option<u64>,
    pub flags: Vec<String>,
}

impl Group {
    pub fn all_cases(&self) -> Vec<TestCase> {
        let mut cases = self.cases.clone();
        cases.extend(self.groups.iter().flat_map(Group::all_cases));
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        cases
    }

    /// Whether it, or any group within it, passes the `test`.
    pub fn any(&self, test: &dyn Fn(&Group) -> bool) -> bool {
        test(self) || self.groups.iter().any(|group| group.any(test))
    }

    pub fn find(&self, name: &str) -> Option<&Group> {
        if self.name == name { Some(self) } else { self.groups.iter().find_map(|group| group.find(name)) }
    }
}

/// The root group, which holds the samples and the secret cases.
pub fn read(package: &Package, metadata: &Metadata, remarks: &mut Remarks) -> Result<Group, ImportError> {
    let mut reader = Reader { package, metadata, remarks };
    let own = reader.settings_of("data")?;
    let mut root = Group { name: String::new(), settings: own.clone(), own, cases: Vec::new(), groups: Vec::new() };
    for name in package.names_in("data")? {
        let path = format!("data/{name}");
        if name == SAMPLE || name == SECRET {
            root.groups.extend(reader.group(&name, &root.settings)?);
        } else if (package.is_folder(&path) && !OF_NO_USE.contains(&name.as_str())) || name.ends_with(".in") {
            reader.remarks.leave_out_stranger(&path, &[SAMPLE, SECRET]);
        }
    }
    if root.find(SECRET).is_none() {
        let help = match package.has("generators") {
            true => "run the package's generators first, as none is run here",
            false => "each case is a NAME.in with a NAME.ans beside it",
        };
        return Err(ImportError::invalid("data", format!("there are no cases in data/secret\nhelp: {help}")));
    }
    Ok(root)
}

struct Reader<'a> {
    package: &'a Package,
    metadata: &'a Metadata,
    remarks: &'a mut Remarks,
}

impl Reader<'_> {
    fn settings_in(&self, path: &str) -> Result<Settings, ImportError> {
        Settings::parse(path, &self.metadata.constants.fill(&self.package.text_if_any(path)?))
    }

    fn settings_of(&self, folder: &str) -> Result<Settings, ImportError> {
        let later = format!("{folder}/test_group.yaml");
        let own =
            self.settings_in(&if self.package.has(&later) { later } else { format!("{folder}/testdata.yaml") })?;
        if own.words("grading") == ["custom"] {
            return unsupported(format!("{folder} is graded by a custom grader"));
        }
        Ok(own)
    }

    fn group(&mut self, name: &str, outer: &Settings) -> Result<Option<Group>, ImportError> {
        let folder = format!("data/{name}");
        let own = self.settings_of(&folder)?;
        let settings = own.clone().over(outer).under(&self.metadata.grading);
        let mut group = Group { name: name.to_owned(), own, settings, cases: Vec::new(), groups: Vec::new() };
        for entry in self.package.names_in(&folder)? {
            let path = format!("{folder}/{entry}");
            match entry.rsplit_once('.') {
                Some((_, "files")) => return unsupported(format!("{path} gives a case files of its own")),
                _ if self.package.is_folder(&path) => {
                    group.groups.extend(self.group(&format!("{name}/{entry}"), &group.settings)?);
                }
                Some((stem, "in")) => group.cases.push(self.case(format!("{name}/{stem}"), &group.settings)?),
                Some((stem, "ans")) if !self.package.has(&format!("{folder}/{stem}.in")) => {
                    self.remarks.leave_out(&path, format!("there is no {stem}.in"));
                }
                // It may have been a whole group.
                None if self.package.size(&path).is_err() => {
                    return Err(ImportError::invalid(&path, "it is a link to nothing in the package"));
                }
                _ => {}
            }
        }
        Ok((!group.cases.is_empty() || !group.groups.is_empty()).then_some(group))
    }

    fn case(&self, name: String, group: &Settings) -> Result<TestCase, ImportError> {
        let size_of = |path: String| match self.package.size(&path)? {
            size if size > MAX_DATA_FILE_MB << 20 => {
                Err(ImportError::invalid(&path, format!("it is over {MAX_DATA_FILE_MB} MB")))
            }
            size => Ok(size),
        };
        size_of(format!("data/{name}.in"))?;
        let answer = format!("data/{name}.ans");
        let answer_bytes = match self.package.has(&answer) {
            true => Some(size_of(answer)?),
            false if self.metadata.is_interactive => None,
            false => return Err(ImportError::invalid(&format!("data/{name}.in"), "it has no .ans file beside it")),
        };
        let own =
            if self.metadata.is_legacy { Settings::default() } else { self.settings_in(&format!("data/{name}.yaml"))? };
        let settings = own.over(group);
        if !settings.words("args").is_empty() {
            return unsupported(format!("data/{name} gives the submission a command line"));
        }
        let flags = [
            self.metadata.flags.clone(),
            settings.words("output_validator_flags"),
            settings.inner("output_validator_flags").words("flags"),
            settings.words("output_validator_args"),
        ];
        Ok(TestCase { name, answer_bytes, flags: flags.concat() })
    }
}
