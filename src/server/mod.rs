//! The online judge. `docs/architecture.md` tells how its parts fit.

// Each module uses only those in the groups above its own.
mod limits;
mod news;
mod secret;
mod site;
mod stop;

mod work;

mod store;

mod problems;

mod worker;

mod app;
mod refusal;

mod description;
mod following;
mod handing_in;
mod http;

mod api;
mod pages;

mod routes;

mod serve;

pub use routes::served_routes;
pub use serve::{Config, Server};
pub use site::{DEFAULT_ADDRESS, PublicUrl, link_to};
pub use stop::Stop;
pub use store::{CredentialKind, NewUser, Setting, Store, User};
pub use work::{Work, WorkError};
