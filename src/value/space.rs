//! What separates the tokens of an output.

/// `is_ascii_whitespace` leaves out the vertical tab, which contest judges count.
pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
