//! Errors that a runtime or a library raises, by what a problem file would call them.

use crate::language::protocol::{Cause, Raised};

#[derive(Clone, Copy)]
pub enum Accident {
    BadIndex,
    MissingKey,
    DivisionByZero,
    Overflow,
    /// Text that does not parse as the number that was asked for.
    BadNumber,
    /// One that no step can expect.
    Other,
}

impl Accident {
    pub fn mark(self, raised: &mut Raised) {
        let counterparts: &[&str] = match self {
            Accident::BadIndex => &["IndexError", "LookupError"],
            Accident::MissingKey => &["KeyError", "LookupError"],
            Accident::DivisionByZero => &["ZeroDivisionError", "ArithmeticError"],
            Accident::Overflow => &["OverflowError", "ArithmeticError"],
            Accident::BadNumber => &["ValueError"],
            Accident::Other => &[],
        };
        raised.cause = Cause::Accident;
        raised.types = counterparts.iter().map(|name| name.to_string()).collect();
    }
}
