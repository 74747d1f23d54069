//! Checks one rule: its kind, its options, and the names and files that it gives.

use super::case::{Case, Channel, Output};
use super::error::RoutedError;
use super::file::{Memory, MypyFile, RuleFile, Texts};
use super::generate::Generator;
use super::limits::limits;
use super::problem::{OutputRules, Rule, RuleKind, SourceCheck};
use super::reader::RuleReader;
use super::yaml::route;
use super::{cases, catches, validator};
use crate::language::{self, Demand, Language, SuitePlace, Usage};
use crate::points::Points;
use crate::text;

const KINDS: &str =
    "give it one of cases, data, generate, declares, mypy, forbids, requires, pytest, catches and manual";
/// What a suite of tests never takes along, whatever it mentions.
const PROBLEM_PARTS: [&str; 8] =
    ["problem.yaml", "problem.yml", "statement.md", "reference", "starter", "accepted", "wrong", "provided"];
/// With fewer, a one-off allocation would pass for growth.
const MIN_WEIGHED_STEPS: usize = 100;

pub(super) fn read(reader: &RuleReader) -> Result<Rule, RoutedError> {
    let file = reader.file;
    if file.name.trim().is_empty() {
        return Err(reader.mistake("name", "a rule needs a name", "say what it checks"));
    }
    let rule = Rule {
        name: file.name.trim().to_owned(),
        points: file.points.unwrap_or(Points::ONE),
        hint: file.hint.as_ref().map(|hint| hint.trim().to_owned()),
        hidden: file.hidden,
        limits: limits(file.limits, reader.problem.limits, &reader.route)?,
        partial: file.partial,
        twice: file.twice,
        bounded_memory: matches!(file.memory, Some(Memory::Bounded)),
        freed_memory: matches!(file.memory, Some(Memory::Freed)),
        output: OutputRules {
            comparison: reader.comparison(),
            ignore_prompts: file.ignore_prompts,
            checker: file.checker.clone(),
            validator: validator::read(reader)?,
        },
        interactor: file.interactor.clone(),
        kind: kind(reader)?,
        drawn_from: drawn_from(reader)?,
    };
    check_interactor(reader, &rule)?;
    check_options(reader, &rule)?;
    Ok(rule)
}

fn kind(reader: &RuleReader) -> Result<RuleKind, RoutedError> {
    let file = reader.file;
    let given = [
        ("cases", file.cases.as_ref().map(|written| cases::written(reader, &written.0).map(RuleKind::Cases))),
        ("data", file.data.as_ref().map(|folder| cases::in_folder(reader, folder).map(RuleKind::Cases))),
        ("generate", file.generate.as_ref().map(|generate| cases::generator(reader, generate).map(RuleKind::Generate))),
        ("withheld", file.withheld.then_some(Ok(RuleKind::Withheld))),
        ("manual", file.manual.then_some(Ok(RuleKind::Manual))),
        ("declares", file.declares.as_ref().map(|paths| declares(reader, paths))),
        ("mypy", file.mypy.as_ref().map(|check| types(reader, check))),
        ("forbids", file.forbids.as_ref().map(|names| uses(reader, "forbids", Demand::Forbids, names))),
        ("requires", file.requires.as_ref().map(|names| uses(reader, "requires", Demand::Requires, names))),
        ("pytest", file.pytest.as_ref().map(|target| suite(reader, target))),
        ("catches", file.catches.as_ref().map(|names| own_tests(reader, names))),
    ];
    let mut given = given.into_iter().filter_map(|(key, kind)| Some((key, kind?)));
    match (given.next(), given.next()) {
        (None, _) => Err(RoutedError::new(&reader.route, "this rule has no cases", KINDS)),
        (Some((first, _)), Some((second, _))) => {
            Err(reader.mistake(second, format!("this rule has both `{first}` and `{second}`"), "make it two rules"))
        }
        (Some((_, kind)), None) => kind,
    }
}

fn drawn_from(reader: &RuleReader) -> Result<Option<Generator>, RoutedError> {
    let Some(origin) = &reader.file.drawn_from else { return Ok(None) };
    let file = RuleFile { setup: origin.setup.clone(), ..RuleFile::default() };
    let reader = RuleReader { file: &file, route: route!(reader.route; "drawn_from").to_vec(), ..*reader };
    cases::generator(&reader, &origin.generate).map(Some)
}

fn check_options(reader: &RuleReader, rule: &Rule) -> Result<(), RoutedError> {
    let file = reader.file;
    let has_programs = rule.cases().iter().any(|case| case.is_program());
    let only_steps = !rule.cases().is_empty() && !has_programs;
    let generated = matches!(rule.kind, RuleKind::Generate(_));
    let prints = |case: &Case| case.steps().iter().any(|step| step.prints.is_some());
    let outputs = || rule.cases().iter().flat_map(|case| &case.outputs);
    let is_whole = |output: &Output| !matches!(output, Output::Phrases(_));
    let has_whole_output =
        generated || rule.cases().iter().any(prints) || outputs().any(|(_, output)| is_whole(output));
    let has_output = has_whole_output || outputs().next().is_some();
    let has_whole_stdout = outputs().any(|(channel, output)| *channel == Channel::Stdout && is_whole(output));
    let has_cases =
        matches!(rule.kind, RuleKind::Cases(_) | RuleKind::Generate(_) | RuleKind::Suite(_) | RuleKind::Catches(_));
    let finds_leaks = reader.problem.file.sanitize != Some(false)
        && reader.problem.languages.iter().any(|language| language.finds_leaks());
    let misplaced = [
        ("limits", file.manual && file.limits.is_some(), "a rule that runs the submission"),
        ("setup", file.manual && file.setup.is_some(), "steps"),
        ("twice", file.twice && !only_steps, "`cases` made of steps"),
        ("memory", rule.bounded_memory && (file.twice || !(generated || only_steps)), "`generate`"),
        ("memory", rule.freed_memory && !generated && rule.cases().is_empty(), "cases"),
        ("memory", rule.freed_memory && !finds_leaks, "a language that frees memory by hand, and no `sanitize: false`"),
        (
            "drawn_from",
            file.drawn_from.is_some() && (generated || !rule.bounded_memory),
            "a handout's `memory: bounded`",
        ),
        ("compare", file.compare.is_some() && !has_output, "a program's output"),
        (
            "tolerance",
            file.tolerance.is_some() && !has_whole_output,
            "output that is given in full, and not by phrases; for a value, use approx(VALUE, TOLERANCE)",
        ),
        (
            "within",
            file.within.is_some() && file.forbids.is_none() && file.requires.is_none(),
            "`forbids` or `requires`",
        ),
        ("partial", file.partial && !has_cases, "cases or tests"),
        ("ignore_case", file.ignore_case && !has_output, "a program's output"),
        ("ignore_prompts", file.ignore_prompts && !has_output, "a program's output"),
        (
            "checker",
            file.checker.is_some() && !has_whole_stdout,
            "a program's whole `stdout`; for a value, use satisfies(NAME)",
        ),
    ];
    if let Some((key, _, place)) = misplaced.into_iter().find(|option| option.1) {
        return Err(reader.mistake(key, format!("`{key}` does nothing in this rule"), format!("it goes with {place}")));
    }
    if file.tolerance.is_some_and(|tolerance| !(tolerance.is_finite() && tolerance >= 0.0)) {
        return Err(reader.mistake("tolerance", "a tolerance is 0 or more", ""));
    }
    let fewest_steps = match &rule.kind {
        RuleKind::Generate(generator) => Some(generator.repeat * generator.steps.len()),
        _ => rule.cases().iter().map(|case| case.steps().len()).min(),
    };
    if rule.bounded_memory && fewest_steps < Some(MIN_WEIGHED_STEPS) {
        let message = format!("growth cannot be told from under {MIN_WEIGHED_STEPS} steps");
        return Err(reader.mistake("memory", message, "set `repeat` to 5000 or more"));
    }
    match &file.checker {
        Some(name) => reader.has_check(name).map_err(|error| reader.mistake("checker", error.message, error.help)),
        None => Ok(()),
    }
}

fn check_interactor(reader: &RuleReader, rule: &Rule) -> Result<(), RoutedError> {
    let Some(name) = &rule.interactor else { return Ok(()) };
    if rule.cases().is_empty() || !rule.cases().iter().all(Case::is_program) {
        let help = "it goes with `data`, or with `cases` that have no steps";
        return Err(reader.mistake("interactor", "an `interactor` talks only to a whole program", help));
    }
    if rule.output.checker.is_some() {
        let help = "let the interactor judge what the program prints";
        return Err(reader.mistake("checker", "this rule has both `interactor` and `checker`", help));
    }
    reader.has_check(name).map_err(|error| reader.mistake("interactor", error.message, error.help))
}

/// What `offer` gives for the problem's one language, which the rule at `key` needs.
fn tool<T>(reader: &RuleReader, key: &str, offer: fn(&'static dyn Language) -> Option<T>) -> Result<T, RoutedError> {
    let only = if let [language] = reader.problem.languages[..] { offer(language) } else { None };
    only.ok_or_else(|| {
        let able = language::ALL.into_iter().filter(|language| offer(*language).is_some());
        let message = format!("`{key}` is for problems in {} alone", text::listed(able.map(|each| each.name())));
        reader.mistake(key, message, "remove this rule, or the other languages")
    })
}

fn is_dotted_name(name: &str) -> bool {
    name.split('.').all(|part| text::words(part).eq([part]))
}

fn names(reader: &RuleReader, key: &str, names: &Texts) -> Result<Vec<String>, RoutedError> {
    if names.is_empty() || !names.0.iter().all(|name| is_dotted_name(name)) {
        return Err(reader.mistake(
            key,
            format!("`{key}` takes a list of names"),
            format!("write `{key}: [first, second]`"),
        ));
    }
    Ok(names.0.clone())
}

fn declares(reader: &RuleReader, paths: &Texts) -> Result<RuleKind, RoutedError> {
    tool(reader, "declares", |language| language.analyser())?;
    let (paths, known) = (names(reader, "declares", paths)?, reader.problem.interface.paths());
    if let Some((at, path)) = paths.iter().enumerate().find(|(_, path)| !known.contains(path)) {
        let help = text::suggest(path, known.iter().map(String::as_str));
        return Err(RoutedError::new(
            route!(reader.route; "declares", at),
            format!("`{path}` is not in the interface"),
            help,
        ));
    }
    Ok(RuleKind::Source(SourceCheck::Declares(paths)))
}

fn uses(reader: &RuleReader, key: &str, demand: Demand, written: &Texts) -> Result<RuleKind, RoutedError> {
    let analyser = tool(reader, key, |language| language.analyser())?;
    let names = names(reader, key, written)?;
    for (at, name) in names.iter().enumerate() {
        if let Some(reason) = analyser.cannot_find(name, &reader.problem.interface, &reader.problem.reference) {
            let message = format!("`{name}` would never be found, so this checks nothing");
            return Err(RoutedError::new(route!(reader.route; key, at), message, reason));
        }
    }
    Ok(RuleKind::Source(SourceCheck::Uses(Usage { demand, names, within: within(reader)? })))
}

fn within(reader: &RuleReader) -> Result<Option<String>, RoutedError> {
    let Some(name) = &reader.file.within else { return Ok(None) };
    if !is_dotted_name(name) {
        let help = "name one function, class or method, as in `within: Stack.push`";
        return Err(reader.mistake("within", format!("`{name}` is not a name"), help));
    }
    let known = reader.problem.interface.paths();
    if !known.is_empty() && !known.contains(name) {
        let help = text::suggest(name, known.iter().map(String::as_str));
        return Err(reader.mistake("within", format!("`{name}` is not in the interface"), help));
    }
    Ok(Some(name.clone()))
}

fn types(reader: &RuleReader, check: &MypyFile) -> Result<RuleKind, RoutedError> {
    tool(reader, "mypy", |language| language.analyser())?;
    if check.snippet.trim().is_empty() && !check.strict {
        return Err(reader.mistake("mypy", "this checks nothing", "give it a `snippet`, or `strict: true`"));
    }
    Ok(RuleKind::Source(SourceCheck::Types { snippet: check.snippet.clone(), strict: check.strict }))
}

fn own_tests(reader: &RuleReader, names: &Texts) -> Result<RuleKind, RoutedError> {
    tool(reader, "catches", |language| language.test_runner())?;
    catches::read(reader, names).map(RuleKind::Catches)
}

fn suite(reader: &RuleReader, target: &str) -> Result<RuleKind, RoutedError> {
    let runner = tool(reader, "pytest", |language| language.test_runner())?;
    let (name, node) = target.split_at(target.find("::").unwrap_or(target.len()));
    let (problem, rules) = (reader.problem, &reader.problem.file.rules);
    let data_folders = rules.iter().filter_map(|rule| rule.data.as_deref());
    let off_limits: Vec<_> =
        PROBLEM_PARTS.into_iter().chain(data_folders).filter_map(|part| problem.beside(part)).collect();
    let hidden_targets =
        rules.iter().filter(|rule| rule.hidden && !reader.file.hidden).filter_map(|rule| rule.pytest.as_ref());
    let hidden_tests: Vec<_> = hidden_targets.filter_map(|target| problem.beside(target.split("::").next()?)).collect();
    let file = reader.path("pytest", name)?;
    let place =
        SuitePlace { file: &file, node, module: &problem.module, off_limits: &off_limits, hidden_tests: &hidden_tests };
    runner.read_suite(&place).map(RuleKind::Suite).map_err(|error| {
        reader.mistake("pytest", format!("`{name}` cannot be read: {error}"), "name one file of tests")
    })
}
