//! All that the server keeps, and every query. Each file adds the methods for one kind of thing to [`Store`].

mod admission;
mod changes;
mod columns;
mod credentials;
mod database;
mod drafts;
mod error;
mod extensions;
mod gradebook;
mod grades;
mod marks;
mod migrate;
mod problems;
mod queue;
mod rejudges;
mod settings;
mod submissions;
mod users;

pub use admission::{Arrival, Founding};
pub use changes::GradeChange;
pub use credentials::{Credential, CredentialKind, Granting, Proof};
pub use database::Store;
pub use drafts::{Draft, Saving};
pub use error::StoreError;
pub use extensions::{Extending, Extension};
pub use gradebook::GivenExtension;
pub use grades::{Attempt, Ledger};
pub use marks::StoredMark;
pub use problems::VersionFile;
pub use queue::{Job, Lease};
pub use settings::Setting;
pub use submissions::{HandingIn, NewSubmission, Stage, StoredSubmission, SubmissionLine};
pub use users::{Account, Entry, HashedPassword, Membership, User};
