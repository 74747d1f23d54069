//! PostgreSQL for the tests. With `GRADE_TEST_POSTGRES` set to the URL of a running one, each course has a database there.

use std::process::Command;

use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use crate::course::{Course, PROJECT, Run};

/// One of a test's own. It is stopped when this is dropped.
pub struct Cluster {
    folder: tempfile::TempDir,
    url: String,
}

impl Cluster {
    pub fn start() -> Cluster {
        let mut cluster = Cluster { folder: tempfile::tempdir().unwrap(), url: String::new() };
        cluster.url = cluster.control("start").exits(0).out.trim().to_owned();
        cluster
    }

    pub fn crash(&self) {
        self.control("crash").exits(0);
    }

    /// Gives its URL.
    pub fn new_database(&self) -> String {
        new_database(&self.url)
    }

    pub fn course(&self, problem: &str) -> Course {
        Course::new(problem).kept_in(Some(self.new_database()))
    }

    fn control(&self, action: &str) -> Run {
        Run::of(Command::new(format!("{PROJECT}/tests/postgres.sh")).arg(action).arg(self.folder.path()))
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.control("stop");
    }
}

impl Course {
    /// The URL of its database, or `None` for the embedded file.
    pub fn postgres(&self) -> Option<&str> {
        let fresh = || std::env::var("GRADE_TEST_POSTGRES").ok().map(|cluster| new_database(&cluster));
        self.database.get_or_init(fresh).as_deref()
    }

    /// For a test of the embedded file itself.
    pub fn embedded(self) -> Course {
        self.kept_in(None)
    }

    fn kept_in(self, database: Option<String>) -> Course {
        self.database.set(database).unwrap();
        self
    }
}

fn new_database(cluster: &str) -> String {
    let name = format!("course_{}", rand::random::<u64>());
    numbers(&format!("{cluster}/postgres"), &format!("CREATE DATABASE {name}"));
    format!("{cluster}/{name}")
}

/// The first column of what `sql` gives, in either kind of database.
pub fn numbers(url: &str, sql: &str) -> Vec<i64> {
    sqlx::any::install_default_drivers();
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let mut connection = AnyConnection::connect(url).await.unwrap();
        let numbers = sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(&mut connection).await.unwrap();
        connection.close().await.unwrap();
        numbers
    })
}
