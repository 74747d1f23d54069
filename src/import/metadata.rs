//! A package's `problem.yaml`, in any version of the format.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_yaml::{Mapping, Value};

use super::error::{ImportError, unsupported};
use super::package::Package;
use super::remarks::Remarks;
use crate::judge::VALIDATOR_LIMITS;
use crate::text;

const FILE: &str = "problem.yaml";
const LATER_VERSIONS: [&str; 5] = ["2023-07-draft", "2023-07", "2025-09-draft", "2025-09", "draft"];
/// What the format calls typical, for a package that does not say.
const MEMORY_MB: f64 = 2048.0;
const OUTPUT_MB: f64 = 8.0;

pub struct Metadata {
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// Whether it says that it has a validator of its own. In later versions, having one is enough.
    pub asks_for_validator: bool,
    pub flags: Vec<String>,
    /// What the oldest packages say here of scores. It outranks each group's own file.
    pub grading: Settings,
    pub name: Option<String>,
    pub keywords: Vec<String>,
    /// Its author, source and licence, as lines to keep with it.
    pub credits: Vec<String>,
    pub constants: Constants,
    pub timing: Timing,
    pub memory_mb: u64,
    pub output_mb: u64,
}

pub struct Timing {
    pub given: Option<Duration>,
    /// Otherwise the limit is the slowest accepted run times this, rounded up to a multiple of the resolution.
    pub multiplier: f64,
    pub resolution: f64,
}

#[derive(Default)]
pub struct Constants(pub BTreeMap<String, String>);

/// One of the package's YAML files.
#[derive(Clone, Default)]
pub struct Settings {
    path: String,
    keys: Mapping,
}

impl Metadata {
    pub fn read(package: &Package, remarks: &mut Remarks) -> Result<Metadata, ImportError> {
        let file = Settings::parse(FILE, &package.text_if_any(FILE)?)?;
        let version = file.text("problem_format_version").unwrap_or("legacy".to_owned());
        let is_legacy = version.starts_with("legacy");
        if !is_legacy && !LATER_VERSIONS.contains(&version.as_str()) {
            return unsupported(format!("it is in version {version} of the format, which is not known here"));
        }
        let kinds = kinds(&file)?;
        let is = |kind: &str| kinds.iter().any(|each| each == kind);
        refuse_other_ways_of_judging(package, &file, &kinds)?;
        let limits = file.inner("limits");
        if limits.positive("validation_time")? > Some(VALIDATOR_LIMITS.time.as_secs_f64())
            || limits.positive("validation_memory")? > Some(VALIDATOR_LIMITS.memory_mb as f64)
        {
            let (seconds, mb) = (VALIDATOR_LIMITS.time.as_secs(), VALIDATOR_LIMITS.memory_mb);
            remarks.note(format!("The validator has {seconds} s and {mb} MB, less than the package asks for."));
        }
        if file.words("languages").iter().any(|language| language != "all") {
            remarks.note("The package takes only some languages. To do the same, edit `languages`.");
        }
        let names = file.inner("name");
        Ok(Metadata {
            is_legacy,
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            asks_for_validator: is("custom") || is("interactive"),
            flags: file.words("validator_flags"),
            grading: grading(&file.inner("grading")),
            name: file.text("name").or(names.text("en")).or(names.keys.values().find_map(scalar)),
            keywords: file.words("keywords"),
            credits: credits(&file),
            constants: Constants::of(&file.inner("constants")),
            timing: timing(package, &limits, is_legacy)?,
            memory_mb: limits.positive("memory")?.unwrap_or(MEMORY_MB).ceil() as u64,
            output_mb: limits.positive("output")?.unwrap_or(OUTPUT_MB).ceil() as u64,
        })
    }
}

/// The words of `type` and of `validation`, which share the job between them in the legacy format.
fn kinds(file: &Settings) -> Result<Vec<String>, ImportError> {
    let known = ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer", "default", "custom", "score"];
    let mut kinds = [file.words("type"), file.words("validation")].concat();
    // A draft of the later format had a map of them.
    for (kind, value) in &file.inner("validation").keys {
        if value.as_bool() == Some(true) {
            kinds.extend(scalar(kind).map(|kind| kind.replace("multipass", "multi-pass").replace("scoring", "score")));
        }
    }
    match kinds.iter().find(|kind| !known.contains(&kind.as_str())) {
        Some(kind) => {
            let help = text::suggest(kind, known);
            Err(ImportError::invalid(FILE, format!("`{kind}` is no kind of problem or validation\nhelp: {help}")))
        }
        None => Ok(kinds),
    }
}

fn refuse_other_ways_of_judging(package: &Package, file: &Settings, kinds: &[String]) -> Result<(), ImportError> {
    let is = |kind: &str| kinds.iter().any(|each| each == kind);
    let is_minimised = ["grading", "scoring"].iter().any(|key| file.inner(key).words("objective") == ["min"]);
    let reasons = [
        (is("multi-pass"), "it is multi-pass, and runs a submission several times for one case"),
        (is("submit-answer"), "it is submit-answer, and takes answers in place of a program"),
        (is("score"), "its validator gives scores"),
        (is_minimised, "its best score is the lowest"),
        (!package.files_under("include")?.is_empty(), "it builds submissions together with the code in include/"),
        (package.has("static_validator"), "it judges the source with a static validator"),
    ];
    reasons.into_iter().find(|(holds, _)| *holds).map_or(Ok(()), |(_, reason)| unsupported(reason))
}

/// In the words of `testdata.yaml`.
fn grading(written: &Settings) -> Settings {
    let mut keys = written.keys.clone();
    keys.retain(|key, _| key == "accept_score" || key == "reject_score");
    match written.text("on_reject").as_deref() {
        Some("first_error") => _ = keys.insert("on_reject".into(), "break".into()),
        Some("grade") => _ = keys.insert("on_reject".into(), "continue".into()),
        _ => {}
    }
    Settings { path: written.path.clone(), keys }
}

fn timing(package: &Package, limits: &Settings, is_legacy: bool) -> Result<Timing, ImportError> {
    // Where the tools of the legacy format's time keep it.
    let ini = package.text_if_any("domjudge-problem.ini")?;
    let in_ini = ini.lines().find_map(|line| line.trim().strip_prefix("timelimit")?.trim().strip_prefix('='));
    let beside = [package.text_if_any(".timelimit")?, in_ini.unwrap_or_default().to_owned()];
    let beside = beside.iter().find_map(|text| text.trim().trim_matches(['\'', '"']).parse::<f64>().ok());
    let seconds = limits.positive("time_limit")?.or(beside);
    if seconds.is_some_and(|seconds| !(0.001..=3600.0).contains(&seconds)) {
        return Err(ImportError::invalid(FILE, "the time limit must be from 0.001 to 3600 seconds"));
    }
    let multiplier = limits.inner("time_multipliers").positive("ac_to_time_limit")?;
    Ok(Timing {
        given: seconds.map(Duration::from_secs_f64),
        multiplier: multiplier.or(limits.positive("time_multiplier")?).unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
        resolution: limits.positive("time_resolution")?.unwrap_or(1.0),
    })
}

fn credits(file: &Settings) -> Vec<String> {
    let mut credits = Mapping::new();
    for key in ["author", "credits", "source", "source_url", "license", "rights_owner", "embargo_until"] {
        if let Some(value) = file.get(key) {
            credits.insert(key.into(), value.clone());
        }
    }
    let yaml = if credits.is_empty() { String::new() } else { serde_yaml::to_string(&credits).unwrap_or_default() };
    yaml.lines().map(text::inert).collect()
}

impl Constants {
    fn of(written: &Settings) -> Constants {
        let mut constants = BTreeMap::new();
        for name in written.keys.keys().filter_map(scalar) {
            let variants = written.inner(&name);
            for variant in variants.keys.keys().filter_map(scalar) {
                constants.extend(variants.text(&variant).map(|text| (format!("{name}.{variant}"), text)));
            }
            if let Some(value) = written.text(&name).or(variants.text("value")) {
                constants.extend([(format!("{name}.value"), value.clone()), (name, value)]);
            }
        }
        Constants(constants)
    }

    /// With each `{{name}}` and `{{name.variant}}` written out.
    pub fn fill(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
    }

    /// Anything but UTF-8 stays as it is.
    pub fn fill_bytes(&self, bytes: Vec<u8>) -> Vec<u8> {
        String::from_utf8(bytes).map_or_else(|error| error.into_bytes(), |text| self.fill(&text).into_bytes())
    }
}

impl Settings {
    pub fn parse(path: &str, source: &str) -> Result<Settings, ImportError> {
        match serde_yaml::from_str(source).map_err(|error| ImportError::invalid(path, error))? {
            Value::Mapping(keys) => Ok(Settings { path: path.to_owned(), keys }),
            Value::Null => Ok(Settings { path: path.to_owned(), keys: Mapping::new() }),
            _ => Err(ImportError::invalid(path, "it should hold keys and their values")),
        }
    }

    /// With all that `ruling` says, in place of what it says itself.
    pub fn under(mut self, ruling: &Settings) -> Settings {
        self.keys.extend(ruling.keys.clone());
        self
    }

    /// With whatever it does not say taken from `outer`.
    pub fn over(mut self, outer: &Settings) -> Settings {
        for (key, value) in &outer.keys {
            self.keys.entry(key.clone()).or_insert_with(|| value.clone());
        }
        self
    }

    fn get(&self, key: &str) -> Option<&Value> {
        self.keys.get(key).filter(|value| !value.is_null())
    }

    pub fn inner(&self, key: &str) -> Settings {
        let keys = self.get(key).and_then(Value::as_mapping).cloned().unwrap_or_default();
        Settings { path: self.path.clone(), keys }
    }

    pub fn text(&self, key: &str) -> Option<String> {
        scalar(self.get(key)?)
    }

    /// The items of a list, or the words of a text.
    pub fn words(&self, key: &str) -> Vec<String> {
        match self.get(key) {
            Some(Value::Sequence(items)) => items.iter().filter_map(scalar).collect(),
            _ => self.text(key).unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
        }
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, ImportError> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let number = scalar(value).and_then(|text| text.parse().ok()).filter(|number: &f64| number.is_finite());
        number.map(Some).ok_or_else(|| ImportError::invalid(&self.path, format!("`{key}` must be a number")))
    }

    fn positive(&self, key: &str) -> Result<Option<f64>, ImportError> {
        match self.number(key)? {
            Some(number) if number <= 0.0 => Err(ImportError::invalid(&self.path, format!("`{key}` must be over 0"))),
            number => Ok(number),
        }
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}
