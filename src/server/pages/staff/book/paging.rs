//! Numbered pages of a list.

use askama::Template;

pub const ON_A_PAGE: i64 = 50;

#[derive(Template)]
#[template(path = "book/paging.html")]
pub struct Paging {
    /// From 1.
    pub number: i64,
    pub has_more: bool,
    /// The rest of each page's query, encoded.
    pub query: String,
}

impl Paging {
    pub fn skipped(&self) -> i64 {
        (self.number - 1) * ON_A_PAGE
    }
}

/// For a part of an address.
pub fn encoded(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
}
