//! Passwords, and their hashes under argon2id. Hashing blocks, for some tens of milliseconds.

use argon2::password_hash::Error;
use argon2::password_hash::phc::{Output, ParamsString, PasswordHash, Salt};
use argon2::{Algorithm, Argon2, Block, Params, Version};
use unicode_normalization::UnicodeNormalization;

use crate::server::limits::{LONGEST_PASSWORD, MB, SHORTEST_PASSWORD};
use crate::server::refusal::Refusal;
use crate::server::store::HashedPassword;

/// glibc keeps a freed block of up to 32 MB for each thread that had one, and gives a larger one back at once.
/// What is reserved beyond a hash's 19 MB is never touched, and so costs nothing.
const RESERVED_BYTES: usize = 33 * MB;

/// One that is fit to be chosen.
pub struct NewPassword(String);

impl NewPassword {
    pub fn parse(typed: &str, login: &str) -> Result<NewPassword, Refusal> {
        let length = typed.chars().count();
        if length < SHORTEST_PASSWORD {
            Err(Refusal::invalid(format!("A password needs at least {SHORTEST_PASSWORD} characters.")))
        } else if length > LONGEST_PASSWORD {
            Err(Refusal::invalid(format!("A password can have at most {LONGEST_PASSWORD} characters.")))
        } else if typed.trim().to_lowercase() == login {
            Err(Refusal::invalid("Choose a password that is not your login."))
        } else {
            Ok(NewPassword(typed.to_owned()))
        }
    }

    pub fn hash(&self) -> Result<HashedPassword, Error> {
        let salt = Salt::new(&rand::random::<[u8; 16]>())?;
        let whole = PasswordHash {
            algorithm: Algorithm::Argon2id.ident(),
            version: Some(Version::V0x13.into()),
            params: ParamsString::try_from(&Params::DEFAULT)?,
            hash: Some(digest(&self.0, &salt, Params::DEFAULT)?),
            salt: Some(salt),
        };
        Ok(HashedPassword(whole.to_string()))
    }
}

/// With no `hashed` it takes just as long, so that the time does not tell who has an account.
pub fn is_right(typed: &str, hashed: Option<&HashedPassword>) -> Result<bool, Error> {
    let Some(hashed) = hashed else {
        return std::hint::black_box(digest(typed, &[0; 16], Params::DEFAULT)).map(|_| false);
    };
    let stored = PasswordHash::new(&hashed.0)?;
    let salt = stored.salt.as_ref().ok_or(Error::SaltInvalid)?;
    // `Output` compares in constant time.
    Ok(Some(digest(typed, salt, Params::try_from(&stored)?)?) == stored.hash)
}

fn digest(typed: &str, salt: &[u8], params: Params) -> Result<Output, Error> {
    // Keyboards differ in how they compose an accent.
    let password: String = typed.nfkc().collect();
    let mut memory = Vec::with_capacity(RESERVED_BYTES / Block::SIZE);
    memory.resize(params.block_count(), Block::new());
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
    argon2.hash_password_into_with_memory(password.as_bytes(), salt, &mut output, memory)?;
    Ok(Output::new(&output)?)
}

#[cfg(test)]
mod tests {
    use argon2::PasswordVerifier;

    use super::*;

    #[test]
    fn a_hash_is_in_the_standard_form() {
        let hashed = NewPassword::parse("plum pudding", "s1").unwrap().hash().unwrap();
        assert!(hashed.0.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"));
        assert!(Argon2::default().verify_password(b"plum pudding", hashed.0.as_str()).is_ok());
    }
}
