//! The online judge. `docs/architecture.md` tells how its parts fit.

// Each module uses only those in the groups above its own.
mod intake;
pub mod limits;
mod news;
mod quota;
mod secret;
mod site;
mod stop;

mod person;
mod work;

mod store;

mod problems;
mod relay;

mod term;
mod worker;

mod refusal;

mod accounts;

mod app;

mod classwork;
mod description;
mod extending;
mod following;
mod handing_in;
mod http;
mod rejudging;

mod api;
mod metrics;
mod pages;

#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod routes;

mod serve;

mod working;

pub use accounts::roster;
pub use person::{Login, Person};
pub use routes::served_routes;
pub use serve::{Config, Server};
pub use site::{DEFAULT_ADDRESS, PublicUrl, link_to};
pub use stop::Stop;
pub use store::{CredentialKind, Entry, Granting, Location, Proof, Setting, Store, User, back_up};
pub use work::{Work, WorkError};
pub use worker::installed_languages;
pub use working::{WorkerConfig, run_worker};
