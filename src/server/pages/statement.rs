//! A problem's Markdown statement as HTML, in which nothing that its author wrote can run, or load from elsewhere.

use std::sync::LazyLock;

use math_core::MathDisplay;
use pulldown_cmark::{Alignment, CowStr, Event, HeadingLevel, Parser, Tag, TagEnd, html};
use regex::Regex;

use super::mathematics::mathml;
use crate::spec::links::{Link, Offer, SYNTAX, scheme};

const SAFE_SCHEMES: [&str; 3] = ["http", "https", "mailto"];

/// A comment, or one of the few tags that are let through.
static KNOWN_HTML: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)<!--.*?(?:-->|$)|</?(?:sub|sup|kbd)>|<br(?: ?/)?>").expect("the pattern is a constant")
});

/// `address_of` tells where a file of the problem's is served. An opening heading that repeats `title` is left out.
pub fn to_html(markdown: &str, title: &str, address_of: &dyn Fn(&Link) -> String) -> String {
    let mut events: Vec<_> = Parser::new_ext(markdown, SYNTAX).into_offset_iter().collect();
    if let [(Event::Start(Tag::Heading { .. }), _), (Event::Text(text), _), (Event::End(_), _), ..] = &events[..]
        && **text == *title
    {
        events.drain(..3);
    }
    let mut rewriter = Rewriter { address_of, safe: Vec::new(), open: Open::default() };
    for (event, range) in events {
        match event {
            // As in "$5-$6".
            Event::InlineMath(_) if markdown[range.end..].starts_with(|c: char| c.is_ascii_digit()) => {
                rewriter.safe.push(Event::Text(markdown[range].into()));
            }
            event => rewriter.take(event),
        }
    }
    let mut page = String::new();
    html::push_html(&mut page, rewriter.safe.into_iter());
    page
}

fn is_safe_link(address: &str) -> bool {
    scheme(address).is_none_or(|scheme| SAFE_SCHEMES.iter().any(|safe| scheme.eq_ignore_ascii_case(safe)))
}

struct Rewriter<'a> {
    address_of: &'a dyn Fn(&Link) -> String,
    safe: Vec<Event<'a>>,
    open: Open,
}

/// What the next event lies within.
#[derive(Default)]
struct Open {
    /// How each link or image is to be closed. `None` for one that is left as its text.
    links: Vec<Option<TagEnd>>,
    /// The levels that the author gave to the headings above.
    headings: Vec<HeadingLevel>,
    html_block: String,
    columns: Vec<Alignment>,
    column: usize,
    is_in_table_head: bool,
}

impl<'a> Rewriter<'a> {
    fn take(&mut self, event: Event<'a>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Html(line) => self.open.html_block += &line,
            Event::InlineHtml(raw) => self.raw_html(&raw),
            Event::InlineMath(latex) => self.formula(latex, MathDisplay::Inline),
            Event::DisplayMath(latex) => {
                self.markup(r#"<span class="formula" tabindex="0">"#);
                self.formula(latex, MathDisplay::Block);
                self.markup("</span>");
            }
            event => self.safe.push(event),
        }
    }

    fn start(&mut self, tag: Tag<'a>) {
        match tag {
            Tag::Link { ref dest_url, .. } if !is_safe_link(dest_url) => self.open.links.push(None),
            Tag::Link { link_type, mut dest_url, title, id } => {
                if let Some(link) = Link::followed(&dest_url).filter(|link| link.offer == Offer::Download) {
                    dest_url = (self.address_of)(&link).into();
                }
                self.start_link(Tag::Link { link_type, dest_url, title, id });
            }
            Tag::Image { ref dest_url, .. } if dest_url.starts_with("data:image/") => self.start_link(tag),
            Tag::Image { link_type, dest_url, title, id } => match Link::shown(&dest_url) {
                Some(link @ Link { offer: Offer::Image(_), .. }) => {
                    let dest_url = (self.address_of)(&link).into();
                    self.start_link(Tag::Image { link_type, dest_url, title, id });
                }
                _ => {
                    self.start(Tag::Link { link_type, dest_url, title, id });
                    self.safe.push(Event::Text("Image: ".into()));
                }
            },
            Tag::Heading { level, .. } => {
                self.open.headings.retain(|above| *above < level);
                self.open.headings.push(level);
                self.markup(format!("<{}>", self.heading()));
            }
            Tag::HtmlBlock => {}
            Tag::Table(columns) => {
                self.markup(r#"<div class="table" tabindex="0">"#);
                self.open.columns = columns;
                self.safe.push(Event::Start(Tag::Table(Vec::new())));
            }
            Tag::TableHead | Tag::TableRow => {
                (self.open.column, self.open.is_in_table_head) = (0, tag == Tag::TableHead);
                self.safe.push(Event::Start(tag));
            }
            // The library aligns a cell with an attribute that the pages' policy forbids.
            Tag::TableCell => {
                let class = match self.open.columns.get(self.open.column) {
                    Some(Alignment::Center) => r#" class="centred""#,
                    Some(Alignment::Right) => r#" class="number""#,
                    _ => "",
                };
                self.open.column += 1;
                self.markup(format!("<{}{class}>", self.cell()));
            }
            tag => self.safe.push(Event::Start(tag)),
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Link | TagEnd::Image => {
                if let Some(end) = self.open.links.pop().flatten() {
                    self.safe.push(Event::End(end));
                }
            }
            TagEnd::Heading(_) => self.markup(format!("</{}>", self.heading())),
            TagEnd::HtmlBlock => {
                let block = std::mem::take(&mut self.open.html_block);
                self.markup("<p>");
                self.raw_html(block.trim_end());
                self.markup("</p>");
            }
            TagEnd::Table => {
                self.safe.push(Event::End(tag));
                self.markup("</div>");
            }
            TagEnd::TableCell => self.markup(format!("</{}>", self.cell())),
            tag => self.safe.push(Event::End(tag)),
        }
    }

    fn start_link(&mut self, tag: Tag<'a>) {
        self.open.links.push(Some(tag.to_end()));
        self.safe.push(Event::Start(tag));
    }

    /// They begin under the page's own title, and skip no level.
    fn heading(&self) -> HeadingLevel {
        HeadingLevel::try_from(self.open.headings.len() + 1).unwrap_or(HeadingLevel::H6)
    }

    fn cell(&self) -> &'static str {
        if self.open.is_in_table_head { "th" } else { "td" }
    }

    fn raw_html(&mut self, raw: &str) {
        let mut done = 0;
        for known in KNOWN_HTML.find_iter(raw) {
            self.safe.push(Event::Text(raw[done..known.start()].to_owned().into()));
            if !known.as_str().starts_with("<!--") {
                self.markup(known.as_str().to_owned());
            }
            done = known.end();
        }
        self.safe.push(Event::Text(raw[done..].to_owned().into()));
    }

    fn formula(&mut self, latex: CowStr<'a>, display: MathDisplay) {
        match mathml(&latex, display) {
            Some(mathml) => self.markup(mathml),
            None => self.safe.push(Event::Code(latex)),
        }
    }

    /// It is dropped within an image's description, which can hold only text.
    fn markup(&mut self, html: impl Into<CowStr<'a>>) {
        self.safe.push(Event::Html(html.into()));
    }
}
