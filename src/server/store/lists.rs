//! Lists in a query. The two databases have no kind of list in common.

use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, AssertSqlSafe};

/// `sql` with `ids` in place of `IDS`. They are written into it, so it is not kept among the prepared statements.
pub fn among(sql: &str, ids: &[i64]) -> Query<'static, Any, AnyArguments> {
    let ids: Vec<String> = ids.iter().map(i64::to_string).collect();
    // PostgreSQL takes no empty list.
    let list = if ids.is_empty() { "NULL".to_owned() } else { ids.join(", ") };
    sqlx::query(AssertSqlSafe(sql.replace("IDS", &list))).persistent(false)
}
