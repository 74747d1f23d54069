//! Brings a database of any earlier format up to this one. A released migration is never edited.

use sqlx::AnyConnection;

use super::dialect::Dialect;
use super::error::{Result, StoreError};

const MIGRATIONS: [&str; 2] = [include_str!("migrations/0001.sql"), include_str!("migrations/0002.sql")];

/// `transaction` keeps out any other process that is doing the same.
pub async fn run(transaction: &mut AnyConnection, dialect: Dialect) -> Result<()> {
    sqlx::query("CREATE TABLE IF NOT EXISTS migrations (number BIGINT PRIMARY KEY)").execute(&mut *transaction).await?;
    let found: i64 =
        sqlx::query_scalar("SELECT COALESCE(MAX(number), 0) FROM migrations").fetch_one(&mut *transaction).await?;
    if found > MIGRATIONS.len() as i64 {
        return Err(StoreError::Newer { found, known: MIGRATIONS.len() });
    }
    for (number, script) in (1_i64..).zip(MIGRATIONS).filter(|(number, _)| *number > found) {
        sqlx::raw_sql(dialect.sql(script)).execute(&mut *transaction).await?;
        sqlx::query("INSERT INTO migrations VALUES ($1)").bind(number).execute(&mut *transaction).await?;
    }
    Ok(())
}
