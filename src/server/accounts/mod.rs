//! How people get accounts, and prove that one is theirs.

mod gate;
mod password;
pub mod roster;
mod throttle;

pub use gate::{Gate, granted};
pub use password::NewPassword;
