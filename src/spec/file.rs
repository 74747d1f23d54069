//! A problem file as it is written. These types both parse it and, with their comments, make its JSON Schema.

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

pub use super::scalars::{Named, Texts};
use super::scalars::{TextOrMap, TextsOrMap, present, text};
use super::{typed, yaml};
use crate::points::Points;

/// A problem for `grade`: named rules about how a submission behaves.
#[derive(Clone, Default, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields, expecting = "a problem, such as `rules:` and a list of rules")]
pub struct ProblemFile {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Scalar>")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Scalar>")]
    pub difficulty: Option<String>,
    #[serde(default, skip_serializing_if = "Texts::is_empty")]
    pub topics: Texts,
    /// Any of python, javascript, typescript, rust, java, cpp and c. The default is python.
    #[serde(default, skip_serializing_if = "Texts::is_empty")]
    pub languages: Texts,
    /// Python packages that may be imported, such as `numpy==2.3.1`. They are installed on first use.
    #[serde(default, skip_serializing_if = "Texts::is_empty")]
    pub packages: Texts,
    /// The entry file's name without its extension. The default is `main`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<LimitsFile>,
    /// Whether overflow, a memory error or undefined behaviour fails a case in Rust, C and C++. The default is true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sanitize: Option<bool>,
    /// A Python stub of what the submission must define.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interface: Option<String>,
    /// Names in steps that are Python's own, where no `interface` or reference tells. A handout has this written in.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub builtins: Option<Texts>,
    /// Steps that open every case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<Texts>,
    /// The names of visible cases for `grade show` to print.
    #[serde(default, skip_serializing_if = "Texts::is_empty")]
    pub examples: Texts,
    pub rules: Vec<RuleFile>,
    /// For each file in `wrong/`, the rules that it must fail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong: Option<Named<Texts>>,
}

impl ProblemFile {
    pub(super) fn parse(source: &str) -> Result<ProblemFile, serde_yaml::Error> {
        let (mut file, outline): (ProblemFile, _) = yaml::parse(source)?;
        // Where either text or a map may stand, the parser has made numbers of `010` and `1.10`.
        if outline.has_other_than_text_under("cases") {
            let mut rules = typed::as_typed(source, &outline)?["rules"].take();
            for (at, rule) in file.rules.iter_mut().enumerate().filter(|(_, rule)| rule.cases.is_some()) {
                rule.cases = serde_json::from_value(rules[at]["cases"].take()).map_err(serde_yaml::Error::custom)?;
            }
        }
        Ok(file)
    }
}

/// Limits for each case.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields, expecting = "limits, such as `{time_ms: 1000}`")]
pub struct LimitsFile {
    /// The default is 5000.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u64>,
    /// The default is 256.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_mb: Option<u64>,
    /// The default is 1024.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_kb: Option<u64>,
}

/// A rule has one of `cases`, `data`, `generate`, `declares`, `mypy`, `forbids`, `requires`, `pytest`, `catches` and
/// `manual`.
#[derive(Clone, Default, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields, expecting = "a rule, such as `- name: ...` and its `cases:`")]
pub struct RuleFile {
    #[schemars(with = "Scalar")]
    pub name: String,
    /// The default is 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<f64>", range(min = 0))]
    pub points: Option<Points>,
    /// Shown when the rule fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Show students only the name, verdict, points and hint.
    #[serde(default, skip_serializing_if = "is_false")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<LimitsFile>,
    /// Replaces the problem's `setup`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub setup: Option<Texts>,
    /// Give points in proportion to the cases, or tests, that pass. The default is all or none.
    #[serde(default, skip_serializing_if = "is_false")]
    pub partial: bool,
    /// Run each case twice in one process, to find shared state.
    #[serde(default, skip_serializing_if = "is_false")]
    pub twice: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<Memory>,
    /// How a program's output is compared. The default is `lines`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compare: Option<Compare>,
    /// Accept a program's numbers within this absolute or relative distance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
    /// Take capital and small letters in the output for the same.
    #[serde(default, skip_serializing_if = "is_false")]
    pub ignore_case: bool,
    /// Accept the output with or without what is printed in asking for input.
    #[serde(default, skip_serializing_if = "is_false")]
    pub ignore_prompts: bool,
    /// A function in `checks.py` that judges a program's output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checker: Option<String>,
    /// A function in `checks.py` that talks to the running program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interactor: Option<String>,
    /// Judge a program's output as a contest does. `{}` is the default validator of the ICPC package format.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub validator: Option<ValidatorFile>,
    /// Cases by name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<Named<CaseFile>>,
    /// A folder in which the program must turn each `X.in` into `X.ans`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generate: Option<GenerateFile>,
    /// Names from `interface` that must have its decorators and annotations.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declares: Option<Texts>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mypy: Option<MypyFile>,
    /// Names, attributes and modules that the source must not use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forbids: Option<Texts>,
    /// Names, attributes, modules and keywords that the source must use, or `recursion`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requires: Option<Texts>,
    /// The one function, class or `Class.method` that `forbids` or `requires` looks in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    /// `FILE` or `FILE::NODE`: tests that must all pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pytest: Option<String>,
    /// Files in `wrong/`. The submission is a pytest suite, which must fail on each and pass on right solutions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catches: Option<Texts>,
    /// Staff give the points, with `grade class --marks`. Until then it is unmarked, and fails nothing.
    #[serde(default, skip_serializing_if = "is_false")]
    pub manual: bool,
    /// Written by `grade export handout` for a rule whose contents it leaves out.
    #[serde(default, skip_serializing_if = "is_false")]
    pub withheld: bool,
    /// Written by `grade export handout`, so that a `memory: bounded` case can be continued as in the course.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawn_from: Option<OriginFile>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Memory {
    /// Live memory must stop growing.
    Bounded,
    /// In C and C++, all that is allocated must be freed.
    Freed,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    Lines,
    Tokens,
}

/// A script of steps, or inputs and what is expected of them.
#[derive(Clone, JsonSchema, Serialize)]
#[serde(untagged)]
pub enum CaseFile {
    Steps(Texts),
    Full(Box<FullCase>),
}

impl<'de> Deserialize<'de> for CaseFile {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<CaseFile, D::Error> {
        let expecting = "steps, or keys such as `stdin` and `stdout`";
        input.deserialize_any(TextsOrMap { expecting, of_texts: CaseFile::Steps, of_map: CaseFile::Full })
    }
}

#[derive(Clone, Default, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
pub struct FullCase {
    /// Python steps that run in a program's process first, to patch a clock or a die.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Texts>,
    /// A program's command line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<Scalar>>")]
    pub args: Option<Vec<String>>,
    /// Files to lay in its folder, by name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<Named<FileContent>>,
    #[serde(default, deserialize_with = "text", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Scalar>")]
    pub stdin: Option<String>,
    /// Without these, the submission is run as a whole program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<Texts>,
    /// A number, or `nonzero`. The default is 0.
    #[serde(default, deserialize_with = "text", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Scalar>")]
    pub exit: Option<String>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub stdout: Option<OutputFile>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub stderr: Option<OutputFile>,
    /// The files that it must leave, by name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub writes: Option<Named<OutputFile>>,
}

/// A file's text, or `{from: PATH}` for one in the problem's folder.
#[derive(Clone, JsonSchema, Serialize)]
#[serde(untagged)]
pub enum FileContent {
    Text(#[schemars(with = "Scalar")] String),
    Copy(CopyFile),
}

#[derive(Clone, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
pub struct CopyFile {
    pub from: String,
}

/// The whole text, or what it must hold.
#[derive(Clone, JsonSchema, Serialize)]
#[serde(untagged)]
pub enum OutputFile {
    Text(#[schemars(with = "Option<Scalar>")] String),
    Pattern(PatternFile),
}

#[derive(Clone, Default, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
pub struct PatternFile {
    /// Phrases that it must hold, in this order.
    #[serde(default, skip_serializing_if = "Texts::is_empty")]
    pub contains: Texts,
    /// Phrases that it must not hold.
    #[serde(default, skip_serializing_if = "Texts::is_empty")]
    pub lacks: Texts,
    /// A regular expression that the whole of it must match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Scalar>")]
    pub matches: Option<String>,
    /// `reference` for what the reference solution gives, or a file in the problem's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
}

impl<'de> Deserialize<'de> for FileContent {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<FileContent, D::Error> {
        input.deserialize_any(TextOrMap {
            expecting: "text, or `{from: PATH}`",
            of_text: FileContent::Text,
            of_map: FileContent::Copy,
        })
    }
}

impl<'de> Deserialize<'de> for OutputFile {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<OutputFile, D::Error> {
        let expecting = "text, or `contains`, `lacks`, `matches` or `from`";
        input.deserialize_any(TextOrMap { expecting, of_text: OutputFile::Text, of_map: OutputFile::Pattern })
    }
}

/// An output validator, as the ICPC problem package format has them.
#[derive(Clone, Default, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields, expecting = "`{}`, or keys such as `program` and `flags`")]
pub struct ValidatorFile {
    /// Its entry file, in a folder of its own. Without one, tokens are compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// Its arguments, such as `[float_tolerance, 1e-6]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Scalar>")]
    pub flags: Vec<String>,
    /// Join its input and output to the running program's.
    #[serde(default, skip_serializing_if = "is_false")]
    pub interactive: bool,
}

/// Seeded cases, judged against the reference solution.
#[derive(Clone, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields, expecting = "`cases`, `repeat` and `steps`")]
pub struct GenerateFile {
    /// How many cases. The default is 50.
    pub cases: Option<usize>,
    /// How many times a case runs `steps`. The default is 1.
    pub repeat: Option<usize>,
    pub steps: Texts,
}

/// How a handout's cases were drawn.
#[derive(Clone, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields, expecting = "`setup` and `generate`")]
pub struct OriginFile {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<Texts>,
    pub generate: GenerateFile,
}

/// What mypy must report.
#[derive(Clone, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields, expecting = "`snippet` or `strict`")]
pub struct MypyFile {
    /// Code that sees the submission's names. A line that must be an error ends in `# E: text`.
    #[serde(default)]
    pub snippet: String,
    /// The submission must also pass `--strict`, with no suppressions.
    #[serde(default)]
    pub strict: bool,
}

/// Read as text, whatever it looks like.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes")]
enum Scalar {
    Text(String),
    Number(f64),
    Bool(bool),
}

fn is_false(flag: &bool) -> bool {
    !flag
}
