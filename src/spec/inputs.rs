//! Reads what one written case gives the submission, and what it expects of the run as a whole.

use std::path::{Component, Path};

use super::case::{Case, Channel, ExitStatus, Output, Run};
use super::content::Content;
use super::error::RoutedError;
use super::expand::StepError;
use super::file::{FileContent, FullCase, OutputFile, PatternFile};
use super::reader::RuleReader;
use super::yaml::route;
use crate::value::Phrases;

pub const MAX_DATA_FILE_MB: u64 = 1024;
/// What the system takes for one argument, and what we take for all of them.
const MAX_ARGUMENT_BYTES: usize = 100_000;
const FROM_REFERENCE: &str = "reference";

pub(super) struct CaseReader<'a> {
    pub rule: &'a RuleReader<'a>,
    pub file: &'a FullCase,
    pub route: &'a [String],
}

impl CaseReader<'_> {
    pub fn read(&self, name: &str, run: Run) -> Result<Case, RoutedError> {
        let file = self.file;
        let mut case = Case {
            name: name.to_owned(),
            stdin: self.stdin()?,
            args: self.args()?,
            files: self.files()?,
            run,
            exit: self.exit()?,
            outputs: Vec::new(),
        };
        if !case.is_program() {
            self.refuse_program_keys()?;
        }
        for (key, channel, written) in
            [("stdout", Channel::Stdout, &file.stdout), ("stderr", Channel::Stderr, &file.stderr)]
        {
            if let Some(written) = written {
                case.outputs.push((channel, self.output(written, route!(self.route; key))?));
            }
        }
        if file.writes.is_some() && self.rule.file.twice {
            return Err(self.mistake(
                "writes",
                "a second run would find what the first one wrote",
                "move this case to a rule without `twice`",
            ));
        }
        for (path, written) in file.writes.iter().flat_map(|writes| &writes.0) {
            let route = route!(self.route; "writes", path);
            case.outputs.push((Channel::File(self.name(path, route)?), self.output(written, route)?));
        }
        if case.is_program() && case.outputs.is_empty() && file.exit.is_none() && self.rule.file.interactor.is_none() {
            let help = "give it `steps`, or for a whole program `stdout`, `stderr`, `writes` or `exit`";
            return Err(RoutedError::new(self.route, "this case checks nothing", help));
        }
        Ok(case)
    }

    fn mistake(&self, key: &str, message: impl Into<String>, help: impl Into<String>) -> RoutedError {
        RoutedError::new(route!(self.route; key), message, help)
    }

    fn refuse_program_keys(&self) -> Result<(), RoutedError> {
        let FullCase { stdout, stderr, args, exit, before, .. } = self.file;
        let keys = [
            ("stdout", stdout.is_some(), "end a step with `-> prints(\"TEXT\")`"),
            ("stderr", stderr.is_some(), "remove one of the two"),
            ("args", args.is_some(), "pass them in a step's call"),
            ("exit", exit.is_some(), "end a step with `-> raises(SystemExit)`"),
            ("before", before.is_some(), "put these first among the `steps`"),
        ];
        match keys.into_iter().find(|key| key.1) {
            Some((key, _, help)) => Err(self.mistake(
                key,
                format!("a case has either `steps` or `{key}`, which is for a whole program"),
                help,
            )),
            None => Ok(()),
        }
    }

    /// As a person would type it, with Enter after the last line. An interactor gets it as it is.
    fn stdin(&self) -> Result<Content, RoutedError> {
        let Some(mut text) = self.file.stdin.clone() else { return Ok(Content::EMPTY) };
        let reads_once = self.rule.problem.languages.iter().find(|language| !language.conventions().rewinds_input);
        if let Some(language) = reads_once.filter(|_| self.rule.file.twice && self.file.steps.is_some()) {
            let message = format!("in {}, a case cannot read its `stdin` twice", language.name());
            return Err(RoutedError::new(self.route, message, "move it to a rule without `twice`"));
        }
        if !text.is_empty() && !text.ends_with('\n') && self.rule.file.interactor.is_none() {
            text.push('\n');
        }
        Ok(Content::Inline(text))
    }

    fn args(&self) -> Result<Vec<String>, RoutedError> {
        let args = self.file.args.clone().unwrap_or_default();
        if args.iter().any(|arg| arg.contains('\0'))
            || args.iter().map(|arg| arg.len() + 8).sum::<usize>() > MAX_ARGUMENT_BYTES
        {
            let message = format!("arguments hold no zero byte, and at most {MAX_ARGUMENT_BYTES} bytes in all");
            return Err(self.mistake("args", message, "use `stdin` or `files`"));
        }
        Ok(args)
    }

    fn exit(&self) -> Result<ExitStatus, RoutedError> {
        match self.file.exit.as_deref() {
            None => Ok(ExitStatus::Code(0)),
            Some("nonzero") => Ok(ExitStatus::Nonzero),
            Some(code) => code.parse().map(ExitStatus::Code).map_err(|_| {
                self.mistake("exit", "this is not an exit status", "write a number from 0 to 255, or `nonzero`")
            }),
        }
    }

    fn files(&self) -> Result<Vec<(String, Content)>, RoutedError> {
        let mut files = Vec::<(String, Content)>::new();
        for (path, written) in self.file.files.iter().flat_map(|files| &files.0) {
            let route = route!(self.route; "files", path);
            let name = self.name(path, route)?;
            if files.iter().any(|(other, _)| Path::new(other).starts_with(&name) || Path::new(&name).starts_with(other))
            {
                return Err(RoutedError::new(route, "another of these files is in this one's way", ""));
            }
            let content = match written {
                FileContent::Text(text) => Content::Inline(text.clone()),
                FileContent::Copy(copy) => self.data_file(&copy.from, route!(route; "from"))?,
            };
            files.push((name, content));
        }
        Ok(files)
    }

    /// The path of a file in the submission's folder.
    fn name(&self, path: &str, route: &[String]) -> Result<String, RoutedError> {
        let parts: Vec<Component> = Path::new(path).components().filter(|part| *part != Component::CurDir).collect();
        let is_plain = |part: &Component| matches!(part, Component::Normal(name) if name.len() <= 200);
        if parts.is_empty() || !parts.iter().all(is_plain) || path.contains('\0') || path.ends_with('/') {
            return Err(RoutedError::new(
                route,
                "this is not a file inside the submission's folder",
                "write a name such as out.txt or data/in.csv",
            ));
        }
        let name = parts.iter().collect::<std::path::PathBuf>().display().to_string();
        let problem = self.rule.problem;
        if problem.source_languages().of_file(&name).is_some_and(|language| language.file_name(&problem.module) == name)
        {
            return Err(RoutedError::new(route, "this is the submission's own entry file", "choose another name"));
        }
        Ok(name)
    }

    fn data_file(&self, name: &str, route: &[String]) -> Result<Content, RoutedError> {
        let path = self.rule.path_at(route, name)?;
        match path.metadata() {
            Ok(file) if file.len() > MAX_DATA_FILE_MB << 20 => {
                Err(RoutedError::new(route, format!("`{name}` is over {MAX_DATA_FILE_MB} MB"), ""))
            }
            Ok(file) if !file.is_file() => Err(RoutedError::new(route, format!("`{name}` is not a file"), "")),
            _ => Content::of_file(path)
                .map_err(|error| RoutedError::new(route, format!("`{name}` cannot be read: {error}"), "")),
        }
    }

    fn output(&self, written: &OutputFile, route: &[String]) -> Result<Output, RoutedError> {
        let PatternFile { contains, lacks, matches, from } = match written {
            OutputFile::Text(text) => return Ok(Output::Text(Content::Inline(text.clone()))),
            OutputFile::Pattern(pattern) => pattern,
        };
        match (from, contains.is_empty() && lacks.is_empty() && matches.is_none()) {
            (Some(from), true) if from == FROM_REFERENCE => return Ok(Output::Reference),
            (Some(from), true) => return self.data_file(from, route!(route; "from")).map(Output::Text),
            (Some(_), false) => {
                return Err(RoutedError::new(
                    route!(route; "from"),
                    "`from` gives the whole text, so it stands alone",
                    "",
                ));
            }
            (None, true) => {
                return Err(RoutedError::new(
                    route,
                    "this checks nothing",
                    "give it `contains`, `lacks`, `matches` or `from`",
                ));
            }
            (None, false) => {}
        }
        if contains.0.iter().chain(&lacks.0).any(|phrase| phrase.trim().is_empty()) {
            return Err(RoutedError::new(
                route,
                "any output holds an empty phrase",
                "remove it, or put text with a `#` in quotes",
            ));
        }
        let compile = |source: &String| match Phrases::regex(source.trim_end_matches('\n'), self.rule.comparison()) {
            Ok(regex) => Ok((source.clone(), regex)),
            Err(error) => {
                let StepError { message, help, .. } = StepError::broken_regex(error);
                Err(RoutedError::new(route!(route; "matches"), message, help))
            }
        };
        Ok(Output::Phrases(Phrases {
            contains: contains.0.clone(),
            lacks: lacks.0.clone(),
            matches: matches.as_ref().map(compile).transpose()?,
        }))
    }
}
