//! Checks one rule: its kind, its options, and the files that it names.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::error::Mistake;
use super::file::{Compare, RuleFile, Texts};
use super::load::{files_under, limits, route};
use super::yaml::Route;
use super::{CHECKS_FILE, Case, Content, Expect, OutputRules, Problem, ProgramCase, Rule, RuleKind};
use crate::language::{self, tools};
use crate::points::Points;
use crate::sandbox::SourceFile;
use crate::text;
use crate::value::output::Comparison;

const KINDS: &str = "give it one of cases, data, generate, declares, mypy, forbids and pytest";
const MAX_DATA_FILE_MB: u64 = 1024;
/// With fewer, a one-off allocation would pass for growth.
const MIN_WEIGHED_STEPS: usize = 100;

pub(super) struct RuleReader<'a> {
    pub problem: &'a Problem,
    pub file: &'a RuleFile,
    pub route: Route,
    pub room: &'a Cell<usize>,
}

impl RuleReader<'_> {
    pub fn read(&self) -> Result<Rule, Mistake> {
        let file = self.file;
        if file.name.trim().is_empty() {
            return Err(self.mistake("name", "a rule needs a name", "say what it checks"));
        }
        let rule = Rule {
            name: file.name.trim().to_owned(),
            points: file.points.unwrap_or(Points::ONE),
            hint: file.hint.as_ref().map(|hint| hint.trim().to_owned()),
            hidden: file.hidden,
            limits: limits(file.limits, self.problem.limits, &self.route)?,
            twice: file.twice,
            bounded_memory: file.memory.is_some(),
            output: OutputRules {
                comparison: Comparison { tokens: file.compare == Some(Compare::Tokens), tolerance: file.tolerance },
                ignore_prompts: file.ignore_prompts,
                checker: file.checker.clone(),
            },
            kind: self.kind()?,
        };
        self.check_options(&rule).map(|()| rule)
    }

    pub fn mistake(&self, key: &str, message: impl Into<String>, help: impl Into<String>) -> Mistake {
        Mistake::new(route!(self.route; key), message, help)
    }

    fn kind(&self) -> Result<RuleKind, Mistake> {
        let file = self.file;
        let mypy = |mypy: &super::file::MypyFile| match mypy.snippet.trim().is_empty() && !mypy.strict {
            true => Err(self.mistake("mypy", "this checks nothing", "give it a `snippet`, or `strict: true`")),
            false => Ok(RuleKind::Mypy { snippet: mypy.snippet.clone(), strict: mypy.strict }),
        };
        let given = [
            ("cases", file.cases.as_ref().map(|cases| self.cases(&cases.0))),
            ("data", file.data.as_ref().map(|folder| self.data(folder))),
            ("generate", file.generate.as_ref().map(|generate| self.generator(generate))),
            ("withheld", file.withheld.then_some(Ok(RuleKind::Withheld))),
            ("declares", file.declares.as_ref().map(|paths| self.declares(paths))),
            ("mypy", file.mypy.as_ref().map(mypy)),
            ("forbids", file.forbids.as_ref().map(|names| self.names("forbids", names).map(RuleKind::Forbids))),
            ("pytest", file.pytest.as_ref().map(|target| self.pytest(target))),
        ];
        let mut given = given.into_iter().filter_map(|(key, kind)| Some((key, kind?)));
        match (given.next(), given.next()) {
            (None, _) => Err(Mistake::new(&self.route, "this rule has no cases", KINDS)),
            (Some((first, _)), Some((second, _))) => {
                Err(self.mistake(second, format!("this rule has both `{first}` and `{second}`"), "make it two rules"))
            }
            (Some((key @ ("declares" | "mypy" | "forbids" | "pytest"), _)), _)
                if self.problem.languages != [language::default()] =>
            {
                Err(self.mistake(
                    key,
                    format!("`{key}` is for problems in {} alone", language::default().name()),
                    "remove this rule, or the other languages",
                ))
            }
            (Some((_, kind)), None) => kind,
        }
    }

    fn check_options(&self, rule: &Rule) -> Result<(), Mistake> {
        let file = self.file;
        let has_programs = rule.cases().iter().any(|case| matches!(case, Case::Program(_)));
        let only_scripts = !rule.cases().is_empty() && !has_programs;
        let generated = matches!(rule.kind, RuleKind::Generate(_));
        let prints = |case: &Case| case.steps().iter().any(|step| matches!(step.expect, Some(Expect::Prints(_))));
        let has_output = has_programs || generated || rule.cases().iter().any(prints);
        let misplaced = [
            ("twice", file.twice && !only_scripts, "`cases` made of steps"),
            ("memory", rule.bounded_memory && (file.twice || !(generated || only_scripts)), "`generate`"),
            ("compare", file.compare.is_some() && !has_output, "a program's output"),
            (
                "tolerance",
                file.tolerance.is_some() && !has_output,
                "a program's output; for a value, use approx(VALUE, TOLERANCE)",
            ),
            ("ignore_prompts", file.ignore_prompts && !has_output, "a program's output"),
            (
                "checker",
                file.checker.is_some() && !has_programs,
                "a program's output; for a value, use satisfies(NAME)",
            ),
        ];
        if let Some((key, _, place)) = misplaced.into_iter().find(|option| option.1) {
            return Err(self.mistake(
                key,
                format!("`{key}` does nothing in this rule"),
                format!("it goes with {place}"),
            ));
        }
        if file.tolerance.is_some_and(|tolerance| !(tolerance.is_finite() && tolerance >= 0.0)) {
            return Err(self.mistake("tolerance", "a tolerance is 0 or more", ""));
        }
        let fewest_steps = match &rule.kind {
            RuleKind::Generate(generator) => Some(generator.repeat * generator.steps.len()),
            _ => rule.cases().iter().map(|case| case.steps().len()).min(),
        };
        if rule.bounded_memory && fewest_steps < Some(MIN_WEIGHED_STEPS) {
            return Err(self.mistake(
                "memory",
                format!("growth cannot be told from under {MIN_WEIGHED_STEPS} steps"),
                "set `repeat` to 5000 or more",
            ));
        }
        file.checker
            .iter()
            .try_for_each(|name| self.has_check(name).map_err(|(message, help)| self.mistake("checker", message, help)))
    }

    pub fn has_check(&self, name: &str) -> Result<(), (String, String)> {
        let Some(checks) = &self.problem.checks else {
            return Err((
                format!("`{name}` should be in {CHECKS_FILE}, but there is no such file"),
                "put it beside problem.yaml".to_owned(),
            ));
        };
        let source = text::decode(&checks.bytes);
        let functions: Vec<&str> =
            source.lines().filter_map(|line| text::words(line.strip_prefix("def ")?).next()).collect();
        match text::words(&source).any(|word| word == name) {
            true => Ok(()),
            false => Err((format!("{CHECKS_FILE} has no `{name}`"), text::suggest(name, functions))),
        }
    }

    /// Something in the problem's own folder, named at `key`.
    fn path(&self, key: &str, name: &str) -> Result<PathBuf, Mistake> {
        let inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let help = "name something in the problem's own folder, beside problem.yaml";
        self.problem
            .beside(name)
            .filter(|_| inside)
            .ok_or_else(|| self.mistake(key, format!("`{name}` was not found"), help))
    }

    fn data(&self, name: &str) -> Result<RuleKind, Mistake> {
        let folder = self.path("data", name)?;
        let files = files_under(&folder).map_err(|error| self.mistake("data", error.to_string(), ""))?;
        // A hidden rule's folder may lie inside a visible rule's, which must not then show its cases.
        let hidden = self.problem.file.rules.iter().filter(|rule| rule.hidden && !self.file.hidden);
        let secret: Vec<PathBuf> = hidden
            .filter_map(|rule| self.problem.beside(rule.data.as_ref()?))
            .filter(|other| other.starts_with(&folder) && *other != folder)
            .collect();
        let mut cases = Vec::new();
        for (path, size) in
            files.iter().filter(|(path, _)| !secret.iter().any(|other| folder.join(path).starts_with(other)))
        {
            let Some((stem, extension @ ("in" | "ans"))) = path.rsplit_once('.') else { continue };
            let [input, answer] = ["in", "ans"].map(|extension| folder.join(format!("{stem}.{extension}")));
            if !(input.is_file() && answer.is_file()) {
                return Err(self.mistake(
                    "data",
                    format!("`{path}` is only half of a case"),
                    format!("it takes both {stem}.in and {stem}.ans"),
                ));
            } else if *size > MAX_DATA_FILE_MB << 20 {
                return Err(self.mistake("data", format!("`{path}` is over {MAX_DATA_FILE_MB} MB"), ""));
            } else if extension == "in" {
                cases.push(Case::Program(ProgramCase {
                    name: stem.to_owned(),
                    input: Content::File(input),
                    answer: Content::File(answer),
                }));
            }
        }
        if cases.is_empty() {
            return Err(self.mistake(
                "data",
                format!("`{name}` holds no cases"),
                "add pairs of files such as 1.in and 1.ans",
            ));
        }
        Ok(RuleKind::Cases(cases))
    }

    fn names(&self, key: &str, names: &Texts) -> Result<Vec<String>, Mistake> {
        let is_name = |name: &&String| name.split('.').all(|part| text::words(part).eq([part]));
        match names.0.iter().find(|name| !is_name(name)) {
            None if !names.is_empty() => Ok(names.0.clone()),
            _ => Err(self.mistake(
                key,
                format!("`{key}` takes a list of names"),
                format!("write `{key}: [first, second]`"),
            )),
        }
    }

    fn declares(&self, paths: &Texts) -> Result<RuleKind, Mistake> {
        let (paths, interface) = (self.names("declares", paths)?, &self.problem.interface);
        if let Some((at, path)) = paths.iter().enumerate().find(|(_, path)| interface.find(path).is_none()) {
            let help = text::suggest(path, interface.paths().iter().map(String::as_str));
            return Err(Mistake::new(
                route!(self.route; "declares", at),
                format!("`{path}` is not in the interface"),
                help,
            ));
        }
        Ok(RuleKind::Declares(paths))
    }

    fn pytest(&self, target: &str) -> Result<RuleKind, Mistake> {
        let (name, node) = target.split_at(target.find("::").unwrap_or(target.len()));
        let path = self.path("pytest", name)?;
        let staged = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            fs::read(path).map(|bytes| SourceFile::new(format!("{}{name}", tools::TESTS_FOLDER), bytes))
        };
        let tests = staged(&path).map_err(|error| {
            self.mistake("pytest", format!("`{name}` cannot be read: {error}"), "name one file of tests")
        })?;
        let target = format!("{}{node}", &tests.path[tools::TESTS_FOLDER.len()..]);
        let mut files: Vec<SourceFile> =
            [tests].into_iter().chain(staged(&path.with_file_name("conftest.py"))).collect();
        // The helpers beside it that it imports, but never a solution that happens to lie there.
        let sources: String = files.iter().map(|file| text::decode(&file.bytes)).collect();
        let helpers: BTreeSet<&str> =
            language::default().imported(&sources).filter(|word| *word != self.problem.module).collect();
        files.extend(
            helpers.into_iter().flat_map(|word| staged(&path.with_file_name(language::default().file_name(word)))),
        );
        Ok(RuleKind::Pytest { target, files })
    }
}
