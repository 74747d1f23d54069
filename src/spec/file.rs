//! A problem file as it is written. These types both parse it and, with their comments, make its JSON Schema.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

pub use super::scalars::{Named, Texts};
use super::scalars::{TextsOrMap, text};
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
    /// Any of python, rust and javascript. The default is python.
    #[serde(default, skip_serializing_if = "Texts::is_empty")]
    pub languages: Texts,
    /// The entry file's name without its extension. The default is `main`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<LimitsFile>,
    /// A Python stub of what the submission must define.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interface: Option<String>,
    /// Names in steps that are Python's own, where no `interface` or reference tells. A handout has this written in.
    #[serde(default, skip_serializing_if = "Texts::is_empty")]
    pub builtins: Texts,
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

/// A rule earns all of its points or none. It has one of `cases`, `data`, `generate`, `declares`, `mypy`, `forbids` and `pytest`.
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
    #[serde(default, deserialize_with = "Texts::present", skip_serializing_if = "Option::is_none")]
    pub setup: Option<Texts>,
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
    /// Accept the output with or without what is printed in asking for input.
    #[serde(default, skip_serializing_if = "is_false")]
    pub ignore_prompts: bool,
    /// A function in `checks.py` that judges a program's output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checker: Option<String>,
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
    /// `FILE` or `FILE::NODE`: tests that must all pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pytest: Option<String>,
    /// Written by `grade export handout` for a rule whose contents it leaves out.
    #[serde(default, skip_serializing_if = "is_false")]
    pub withheld: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Memory {
    /// Live memory must stop growing.
    Bounded,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    Lines,
    Tokens,
}

/// A script of steps, `{stdin, steps}`, or `{stdin, stdout}` for a whole program.
#[derive(Clone, JsonSchema, Serialize)]
#[serde(untagged)]
pub enum CaseFile {
    Steps(Texts),
    Full(FullCase),
}

impl<'de> Deserialize<'de> for CaseFile {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<CaseFile, D::Error> {
        let expecting = "steps, or `stdin` with `steps` or `stdout`";
        input.deserialize_any(TextsOrMap { expecting, of_texts: CaseFile::Steps, of_map: CaseFile::Full })
    }
}

#[derive(Clone, Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
pub struct FullCase {
    #[serde(default, deserialize_with = "text", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Scalar>")]
    pub stdin: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<Texts>,
    #[serde(default, deserialize_with = "text", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Scalar>")]
    pub stdout: Option<String>,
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
