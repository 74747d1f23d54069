//! A package's statement as our `statement.md`, with its images, attachments and special samples.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::data::{Group, SAMPLE};
use super::draft::Draft;
use super::error::ImportError;
use super::latex::{self, Surroundings};
use super::metadata::Metadata;
use super::package::Package;
use super::remarks::Remarks;
use crate::spec::links::{self, Link};
use crate::text;

const FOLDERS: [&str; 2] = ["statement", "problem_statement"];
const IMAGE_ENDINGS: [&str; 6] = ["", ".png", ".jpg", ".jpeg", ".svg", ".pdf"];

struct Writer<'a> {
    package: &'a Package,
    metadata: &'a Metadata,
    draft: &'a Draft,
    remarks: &'a mut Remarks,
    /// The package's folder of statements.
    folder: &'static str,
}

/// Also gives the draft its title and its examples.
pub fn import(
    package: &Package,
    metadata: &Metadata,
    data: &Group,
    draft: &mut Draft,
    remarks: &mut Remarks,
) -> Result<(), ImportError> {
    let folder = FOLDERS.into_iter().find(|folder| package.is_folder(folder)).unwrap_or(FOLDERS[0]);
    let mut writer = Writer { package, metadata, draft, remarks, folder };
    let (title, mut markdown) = writer.body()?;
    let examples = writer.add_samples(data, &mut markdown)?;
    writer.add_attachments(&mut markdown)?;
    let title = metadata.name.clone().or(title).unwrap_or_else(|| package.id.clone());
    draft.write("statement.md", format!("# {title}\n\n{}\n", markdown.trim()))?;
    (draft.file.title, draft.file.examples.0) = (Some(title), examples);
    Ok(())
}

impl Writer<'_> {
    /// The title, if the statement has one, and the rest.
    fn body(&mut self) -> Result<(Option<String>, String), ImportError> {
        let mut names = self.package.names_in(self.folder)?;
        names
            .retain(|name| name.starts_with("problem.") && [".md", ".tex", ".pdf"].iter().any(|it| name.ends_with(it)));
        let is_english = |name: &str| name.starts_with("problem.en") || name.matches('.').count() == 1;
        names.sort_by_key(|name| (name.ends_with(".pdf"), !is_english(name)));
        let paths: Vec<String> = names.iter().map(|name| format!("{}/{name}", self.folder)).collect();
        let beside = Some("problem.pdf".to_owned()).filter(|path| self.package.has(path));
        let Some(path) = paths.first().or(beside.as_ref()) else {
            self.remarks.note("The package has no statement. Write one in statement.md.");
            return Ok((None, String::new()));
        };
        for other in paths.iter().skip(1) {
            self.remarks.leave_out(other, format!("the statement was taken from {path}"));
        }
        if path.ends_with(".pdf") {
            self.package.copy(path, &self.draft.path("attachments/problem.pdf"))?;
            self.remarks.note("The statement is only a PDF, which statement.md links to.");
            return Ok((None, "The statement is in [problem.pdf](attachments/problem.pdf).".to_owned()));
        }
        let source = self.package.text(path)?;
        if path.ends_with(".md") {
            return Ok((None, self.markdown(&source)));
        }
        let document = latex::to_markdown(&source, self);
        if !document.unknown.is_empty() {
            let commands = document.unknown.iter().map(|name| format!("\\{name}")).collect::<Vec<_>>().join(", ");
            let commands = text::clip(&commands, 1000);
            self.remarks.note(format!("Read statement.md over, as this LaTeX was not understood: {commands}"));
        }
        Ok((document.title, document.markdown))
    }

    fn markdown(&mut self, source: &str) -> String {
        let source =
            self.metadata.constants.fill(source).replace("{{nextsample}}", "").replace("{{remainingsamples}}", "");
        let parser = Parser::new_ext(&source, links::SYNTAX | Options::ENABLE_FOOTNOTES).into_offset_iter();
        let definitions: Vec<_> =
            parser.reference_definitions().iter().map(|(_, it)| (it.dest.to_string(), it.span.clone())).collect();
        let mut edits = Vec::new();
        for (event, range) in parser {
            match event {
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let Some(address) = Link::followed(&dest_url).and_then(|link| self.image(&link.path)) else {
                        continue;
                    };
                    let defined = definitions.iter().filter(|(its, _)| *its == *dest_url).map(|(_, span)| span.clone());
                    for span in defined.chain([range]) {
                        if let Some(place) = place_of(&dest_url, &source, span) {
                            edits.push((place, address.clone()));
                        }
                    }
                }
                // Our Markdown has no footnotes, and would take a short one for a link's address.
                Event::FootnoteReference(label) => edits.push((range, format!("\\[{label}\\]"))),
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    let end = source[range.clone()].find("]:").map_or(range.start, |at| range.start + at + 2);
                    edits.push((range.start..end, format!("\n\\[{label}\\]")));
                }
                _ => {}
            }
        }
        edited(&source, edits)
    }

    /// Writes out the samples that are not to be shown as they are judged. Gives the names of the others.
    fn add_samples(&mut self, data: &Group, markdown: &mut String) -> Result<Vec<String>, ImportError> {
        let mut examples = Vec::new();
        for case in data.find(SAMPLE).map(Group::all_cases).unwrap_or_default().iter() {
            let first = |endings: &[&str]| {
                endings.iter().map(|ending| format!("data/{}.{ending}", case.name)).find(|path| self.package.has(path))
            };
            let name = case.name.split_once('/').unwrap_or_default().1;
            if first(&["in.statement", "ans.statement", "out"]).is_some() {
                let (input, output) = (first(&["in.statement", "in"]), first(&["ans.statement", "out", "ans"]));
                for (heading, path) in [("Sample input", input), ("Sample output", output)] {
                    let shown = path.map(|path| self.package.text(&path)).transpose()?.unwrap_or_default();
                    *markdown += &format!("\n\n## {heading} {name}\n\n{}", latex::fenced(&shown));
                }
            } else if !self.metadata.is_interactive {
                examples.push(name.to_owned());
            }
        }
        for name in self.package.files_under("data/sample")? {
            let Some(stem) = name.strip_suffix(".interaction") else { continue };
            let lines = latex::fenced(&self.package.text(&format!("data/sample/{name}"))?);
            let legend = "Your program reads the lines marked `<`, and prints those marked `>`.";
            *markdown += &format!("\n\n## Sample interaction {stem}\n\n{legend}\n\n{lines}");
        }
        Ok(examples)
    }

    fn add_attachments(&mut self, markdown: &mut String) -> Result<(), ImportError> {
        let mut links = String::new();
        for name in self.package.files_under("attachments")? {
            if let Some(address) = self.copy(&format!("attachments/{name}"), "attachments", &name) {
                links += &format!("- [`{name}`]({address})\n");
            }
        }
        if !links.is_empty() {
            *markdown += &format!("\n\n## Attachments\n\n{links}");
        }
        Ok(())
    }

    /// Gives its path in the problem, which needs no escaping in a link.
    fn copy(&mut self, path: &str, folder: &str, name: &str) -> Option<String> {
        let plain =
            name.trim_start_matches(['.', '/']).replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "-");
        let address = format!("{folder}/{plain}");
        match self.package.copy(path, &self.draft.path(&address)) {
            Ok(()) => return Some(address),
            Err(error) => self.remarks.leave_out_for(path, &error),
        }
        None
    }

    fn find(&mut self, name: &str, endings: &[&str]) -> Option<String> {
        let mut paths = endings.iter().map(|ending| format!("{}/{name}{ending}", self.folder));
        let found = paths.find(|path| self.package.has(path) && !self.package.is_folder(path));
        if found.is_none() {
            self.remarks.leave_out(name, "the statement names it, and it is not in the package");
        }
        found
    }
}

/// Where an `address` stands in the image or definition at `span`, after the text in square brackets.
fn place_of(address: &str, source: &str, span: Range<usize>) -> Option<Range<usize>> {
    let written = &source[span.clone()];
    let after_text = written.rfind("](").or(written.find("]:"))?;
    let start = span.start + after_text + written[after_text..].find(address)?;
    Some(start..start + address.len())
}

/// Of two edits that overlap, only the first is made.
fn edited(source: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(place, _)| place.start);
    let (mut text, mut done) = (String::new(), 0);
    for (place, replacement) in edits {
        if place.start >= done {
            text += &source[done..place.start];
            text += &replacement;
            done = place.end;
        }
    }
    text + &source[done..]
}

impl Surroundings for Writer<'_> {
    fn image(&mut self, name: &str) -> Option<String> {
        let path = self.find(name, &IMAGE_ENDINGS)?;
        self.copy(&path, "images", &path[self.folder.len()..])
    }

    fn text_of(&mut self, name: &str) -> Option<String> {
        let path = self.find(name, &["", ".tex"])?;
        self.package
            .text(&path)
            .inspect_err(|_| self.remarks.leave_out(&path, "it cannot be read as part of the package"))
            .ok()
    }

    fn constant(&self, name: &str) -> Option<String> {
        self.metadata.constants.0.get(name).cloned()
    }

    fn time_limit(&self) -> Option<f64> {
        self.metadata.timing.given.map(|limit| limit.as_secs_f64())
    }
}
