//! Our own types, to and from the few that a column can have.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use sqlx::Row;
use sqlx::any::AnyRow;

use super::error::Result;
use crate::outcome::Status;
use crate::points::Points;

pub fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

pub trait Columns {
    fn flag(&self, name: &str) -> Result<bool>;
    fn time(&self, name: &str) -> Result<Timestamp>;
    fn points(&self, name: &str) -> Result<Option<Points>>;
    fn status(&self, name: &str) -> Result<Option<Status>>;
    fn json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>>;
}

impl Columns for AnyRow {
    fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.try_get::<i64, _>(name)? != 0)
    }

    fn time(&self, name: &str) -> Result<Timestamp> {
        Ok(Timestamp::from_millisecond(self.try_get(name)?).unwrap_or_default())
    }

    fn points(&self, name: &str) -> Result<Option<Points>> {
        Ok(serde_json::from_value(self.try_get::<Option<f64>, _>(name)?.into())?)
    }

    fn status(&self, name: &str) -> Result<Option<Status>> {
        Ok(serde_json::from_value(self.try_get::<Option<String>, _>(name)?.into())?)
    }

    fn json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.try_get::<Option<&str>, _>(name)?.map(serde_json::from_str).transpose()?)
    }
}
