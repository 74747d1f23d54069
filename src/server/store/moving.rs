//! Copies the embedded database into PostgreSQL. It asks the file what tables there are, and names none itself.

use sqlx::any::{AnyArguments, AnyRow};
use sqlx::{AnyConnection, Arguments, AssertSqlSafe, Row};

use super::database::Store;
use super::error::{Result, StoreError};

/// One statement carries at most so many rows, and no more once it has so many bytes.
const BATCH_ROWS: usize = 500;
const BATCH_BYTES: i64 = 8 << 20;

struct Table {
    name: String,
    columns: Vec<Column>,
}

struct Column {
    name: String,
    /// As it was declared.
    kind: String,
}

impl Store {
    /// Copies all of this file or nothing, and gives the number of rows.
    pub async fn copy_into(&self, empty: &Store) -> Result<u64> {
        let (mut source, mut target) = (self.begin().await?, empty.begin().await?);
        let tables = tables(&mut source).await?;
        for Table { name, .. } in &tables {
            let any_row = sqlx::query(AssertSqlSafe(format!("SELECT 1 FROM \"{name}\" LIMIT 1")));
            if any_row.fetch_optional(&mut *target).await?.is_some() {
                return Err(StoreError::NotEmpty(empty.location.to_string(), name.clone()));
            }
        }
        let mut count = 0;
        for table in &tables {
            let mut copied_to = i64::MIN;
            while let Some(last) = table.end_of_batch(&mut source, copied_to).await? {
                count += table.insert(&mut target, &table.rows(&mut source, copied_to, last).await?).await?;
                copied_to = last;
            }
        }
        // New ids go on from the last that was ever given out.
        let counters =
            sqlx::query_as("SELECT CAST(name AS TEXT), CAST(seq AS BIGINT) FROM sqlite_sequence WHERE seq > 0");
        let counters: Vec<(String, i64)> = counters.fetch_all(&mut *source).await?;
        for (table, last) in counters {
            let query = sqlx::query("SELECT setval(pg_get_serial_sequence($1, 'id'), $2)");
            query.bind(table).bind(last).execute(&mut *target).await?;
        }
        sqlx::raw_sql("ANALYZE").execute(&mut *target).await?;
        target.commit().await?;
        Ok(count)
    }
}

/// In the order that they were made in, so each comes after those that it refers to.
async fn tables(source: &mut AnyConnection) -> Result<Vec<Table>> {
    let query = sqlx::query_scalar(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name <> 'migrations'
         ORDER BY rowid",
    );
    let names: Vec<String> = query.fetch_all(&mut *source).await?;
    let mut tables = Vec::new();
    for name in names {
        let query = sqlx::query_as("SELECT name, type FROM pragma_table_info($1)").bind(&name);
        let columns = query.fetch_all(&mut *source).await?.into_iter().map(|(name, kind)| Column { name, kind });
        tables.push(Table { name, columns: columns.collect() });
    }
    Ok(tables)
}

impl Table {
    /// The `rowid` that ends the batch which follows `after`, if any row is left.
    async fn end_of_batch(&self, source: &mut AnyConnection, after: i64) -> Result<Option<i64>> {
        let sizes: Vec<String> =
            self.columns.iter().map(|column| format!("COALESCE(octet_length(\"{}\"), 0)", column.name)).collect();
        let (size, name) = (sizes.join(" + "), &self.name);
        let sql = format!("SELECT rowid, {size} FROM \"{name}\" WHERE rowid > $1 ORDER BY rowid LIMIT {BATCH_ROWS}");
        let rows: Vec<(i64, i64)> = sqlx::query_as(AssertSqlSafe(sql)).bind(after).fetch_all(source).await?;
        let (mut last, mut bytes) = (None, 0);
        for (rowid, size) in rows {
            (last, bytes) = (Some(rowid), bytes + size);
            if bytes >= BATCH_BYTES {
                break;
            }
        }
        Ok(last)
    }

    async fn rows(&self, source: &mut AnyConnection, after: i64, last: i64) -> Result<Vec<AnyRow>> {
        let sql = format!("SELECT * FROM \"{}\" WHERE rowid > $1 AND rowid <= $2", self.name);
        Ok(sqlx::query(AssertSqlSafe(sql)).bind(after).bind(last).fetch_all(source).await?)
    }

    async fn insert(&self, target: &mut AnyConnection, rows: &[AnyRow]) -> Result<u64> {
        let (mut values, mut tuples) = (AnyArguments::default(), Vec::new());
        for row in rows {
            let mut placeholders = Vec::new();
            for column in &self.columns {
                column.copy(row, &mut values)?;
                placeholders.push(format!("${}", values.len()));
            }
            tuples.push(format!("({})", placeholders.join(", ")));
        }
        let names: Vec<String> = self.columns.iter().map(|column| format!("\"{}\"", column.name)).collect();
        let sql = format!("INSERT INTO \"{}\" ({}) VALUES {}", self.name, names.join(", "), tuples.join(", "));
        Ok(sqlx::query_with(AssertSqlSafe(sql), values).persistent(false).execute(target).await?.rows_affected())
    }
}

impl Column {
    fn copy(&self, row: &AnyRow, values: &mut AnyArguments) -> sqlx::Result<()> {
        let name = self.name.as_str();
        let added = match self.kind.as_str() {
            // PostgreSQL's text cannot hold a NUL. Code and results are kept as JSON, which has none.
            "TEXT" => values.add(row.try_get::<Option<&str>, _>(name)?.map(|text| text.replace('\0', "\u{fffd}"))),
            "BLOB" => values.add(row.try_get::<Option<Vec<u8>>, _>(name)?),
            "DOUBLE PRECISION" => values.add(row.try_get::<Option<f64>, _>(name)?),
            _ => values.add(row.try_get::<Option<i64>, _>(name)?),
        };
        added.map_err(sqlx::Error::Encode)
    }
}
