//! rustc's errors: which are the student's, and what the rest say of our stubs.

use std::iter::successors;

use serde::Deserialize;

use super::glue;
use crate::language::code::Code;
use crate::language::compiled::Refusal;
use crate::language::runnable::NotBuilt;
use crate::text;

/// Codes for a name that does not exist, as opposed to one that does not fit.
const NOT_FOUND: [&str; 11] =
    ["E0412", "E0422", "E0425", "E0432", "E0433", "E0573", "E0599", "E0608", "E0609", "E0615", "E0423"];
const PRIVATE: [&str; 4] = ["E0451", "E0603", "E0616", "E0624"];

#[derive(Deserialize)]
pub struct Diagnostic {
    level: String,
    message: String,
    code: Option<ErrorCode>,
    spans: Vec<Span>,
    children: Vec<Diagnostic>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct ErrorCode {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    is_primary: bool,
    label: Option<String>,
    text: Vec<SpanLine>,
    expansion: Option<Box<Expansion>>,
}

/// The use of the macro that a span is in.
#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

#[derive(Deserialize)]
struct SpanLine {
    text: String,
}

pub fn errors_in(stderr: &str) -> Vec<Diagnostic> {
    let is_error = |found: &Diagnostic| found.level == "error" && !found.message.starts_with("aborting due to");
    stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).filter(is_error).collect()
}

/// The student's own `errors` in `code`, as they are to read them.
pub fn rejection(errors: &[Diagnostic], code: &Code) -> NotBuilt {
    let mut shown: Vec<String> = errors.iter().map(|error| error.rendered().to_owned()).collect();
    let is_own_module = |name: &str| code.sources().any(|file| text::words(&file.path).any(|word| word == name));
    let mut missed = errors.iter().enumerate().filter_map(|(at, error)| Some((at, error.missed_crate()?)));
    if let Some((at, name)) = missed.find(|(_, name)| !is_own_module(name)) {
        // The other errors may well follow from this one.
        let place: String = shown[at]
            .split_inclusive('\n')
            .take_while(|line| !line.contains("help: ") && !line.contains("note: "))
            .collect();
        shown = vec![format!("Only the standard library is allowed, and `{name}` is not part of it.\n\n{place}")];
    }
    NotBuilt::for_errors(&shown)
}

impl Diagnostic {
    pub fn rendered(&self) -> &str {
        self.rendered.as_deref().unwrap_or(&self.message)
    }

    /// Whether it is about some source, and not about linking or the disk.
    pub fn has_place(&self) -> bool {
        !self.spans.is_empty()
    }

    /// The position of the stub that this refuses, and why.
    pub fn refusal(&self) -> Option<(usize, Refusal)> {
        let primary = self.spans.iter().filter(|span| span.is_primary);
        let mut uses = primary.flat_map(|span| successors(Some(span), |span| Some(&span.expansion.as_ref()?.span)));
        let span = uses.find(|span| span.file_name.ends_with(glue::FILE))?;
        let refusal = match self.code() {
            code if PRIVATE.contains(&code) => Refusal::Private("pub"),
            code if NOT_FOUND.contains(&code) && !self.message.contains("trait bounds") => Refusal::Absent,
            _ => Refusal::Unfit,
        };
        Some((glue::stub_at(span.line_start), refusal))
    }

    fn code(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    /// The crate that this misses, unless rustc sees that a `use`, a `mod` or another spelling would do.
    fn missed_crate(&self) -> Option<&str> {
        // The standard library's own dependencies, such as `libc`, are there but are not to be used.
        if self.message.contains("rustc_private") {
            return text::words(&self.spans.first()?.text.first()?.text).skip_while(|word| *word != "crate").nth(1);
        }
        let suggests_code = self.children.iter().any(|help| help.has_place() && !help.message.contains("missing"));
        if !["E0432", "E0433", "E0463"].contains(&self.code()) || suggests_code {
            return None;
        }
        let labels = self.spans.iter().filter_map(|span| span.label.as_deref());
        let mut said = labels.chain([self.message.as_str()]).filter_map(|text| text.split_once('`'));
        said.find(|(before, _)| before.contains("crate"))?.1.split('`').next()
    }
}
