//! A random word that proves who holds it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

/// It is neither `Debug` nor `Display`, so that it cannot get into a log by accident.
pub struct Secret(String);

impl Secret {
    pub fn new() -> Secret {
        // The prefix keeps it from passing for a command's option, and lets scanners know it.
        Secret(format!("grade_{}", URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>())))
    }

    pub fn given(text: &str) -> Secret {
        Secret(text.trim().to_owned())
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// A quick hash is enough, as there is nothing to guess.
    pub fn hash(&self) -> String {
        blake3::hash(self.0.as_bytes()).to_string()
    }
}
