//! One numbered page of a longer list.

use serde::Deserialize;

pub const ON_A_PAGE: usize = 50;

/// A request's query.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Paging {
    pub page: u32,
}

pub struct Paged<T> {
    pub items: Vec<T>,
    /// From 1.
    pub number: i64,
    pub has_more: bool,
    /// What comes before `page=` in each page's query.
    pub query: String,
}

impl Paging {
    /// `fetch` is given how many items to skip, and how many to give at most.
    pub async fn of<T, E, F>(self, size: usize, fetch: impl FnOnce(i64, i64) -> F) -> Result<Paged<T>, E>
    where
        F: Future<Output = Result<Vec<T>, E>>,
    {
        let number = i64::from(self.page.max(1));
        let mut items = fetch((number - 1) * size as i64, size as i64 + 1).await?;
        let has_more = items.len() > size;
        items.truncate(size);
        Ok(Paged { items, number, has_more, query: String::new() })
    }
}

impl<T> Paged<T> {
    /// Its links to other pages will have this in their query too.
    pub fn keeping(mut self, name: &str, value: &str) -> Paged<T> {
        self.query += &format!("{name}={}&", encoded(value));
        self
    }
}

/// For a part of an address.
pub fn encoded(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
}

/// Cuts `items`, of which one too many were asked for, to a page. Gives the id that the next page is to start below.
pub fn cut_to<T>(size: usize, items: &mut Vec<T>, id: impl Fn(&T) -> i64) -> Option<i64> {
    let has_more = items.len() > size;
    items.truncate(size);
    items.last().filter(|_| has_more).map(id)
}
