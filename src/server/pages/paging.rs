//! One numbered page of a longer list.

use serde::Deserialize;

/// A request's query.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Paging {
    page: u32,
}

pub struct Paged<T> {
    pub items: Vec<T>,
    /// From 1.
    pub number: i64,
    pub has_more: bool,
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
        Ok(Paged { items, number, has_more })
    }
}
