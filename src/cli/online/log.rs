//! The log of a command that keeps running.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub fn start() {
    // sqlx quotes the parts of a URL or a password file that it does not understand.
    let wanted = Targets::new().with_default(LevelFilter::INFO).with_target("sqlx", LevelFilter::OFF);
    let lines = tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).log_internal_errors(false);
    lines.finish().with(wanted).init();
}
