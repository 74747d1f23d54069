//! All that the server keeps, and every query. Each file adds the methods for one kind of thing to [`Store`].

mod admission;
mod columns;
mod credentials;
mod database;
mod drafts;
mod error;
mod grades;
mod migrate;
mod problems;
mod queue;
mod settings;
mod submissions;
mod users;

pub use admission::{Arrival, Founding};
pub use credentials::{Credential, CredentialKind, Granting, Proof};
pub use database::Store;
pub use drafts::{Draft, Saving};
pub use error::StoreError;
pub use grades::Standing;
pub use problems::VersionFile;
pub use queue::{Job, Lease};
pub use settings::Setting;
pub use submissions::{HandingIn, NewSubmission, Stage, StoredSubmission, SubmissionLine};
pub use users::{Account, Entry, HashedPassword, Membership, User};
