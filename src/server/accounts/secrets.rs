//! Passwords, tokens and codes.

use crate::cache::Key;
use crate::error::{Error, Result};
use crate::sync::lock;
use argon2::{Algorithm, Argon2, Block, Params, Version};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use std::sync::Mutex;

/// The costs that OWASP advises, and the start of a hash with them in the usual PHC format.
const MEMORY_KIB: u32 = 19_456;
const PASSES: u32 = 2;
const HASH_PREFIX: &str = "$argon2id$v=19$m=19456,t=2,p=1$";

/// Thirty-two characters, of which no two look alike on paper or on a projector.
const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";

/// Each character holds five bits.
fn random_text(length: usize) -> Result<String> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::machine(format!("no randomness: {error}")))?;
    Ok(bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect())
}

fn in_groups_of_four(count: usize) -> Result<String> {
    let groups: Result<Vec<String>> = (0..count).map(|_| random_text(4)).collect();
    Ok(groups?.join("-"))
}

pub fn token() -> Result<String> {
    random_text(32)
}

pub fn password() -> Result<String> {
    in_groups_of_four(3)
}

pub fn join_code() -> Result<String> {
    in_groups_of_four(2)
}

/// A code is the same however its letter case, blanks and dashes are typed.
pub fn is_same_code(typed: &str, code: &str) -> bool {
    let digest = |text: &str| {
        let bare: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
        digest_of("code", &bare.to_ascii_lowercase())
    };
    digest(typed) == digest(code)
}

/// What is stored and compared in place of a random secret, which needs no slow hash.
pub fn digest_of(purpose: &str, secret: &str) -> String {
    Key::new(purpose).add(secret).finish()
}

pub fn hash_password(password: &str) -> Result<String> {
    hash_with_salt(password, random_text(24)?.as_bytes())
}

pub fn verify_password(password: &str, hash: &str) -> bool {
    let encoded_salt = hash.strip_prefix(HASH_PREFIX).and_then(|rest| rest.split('$').next());
    let salt = encoded_salt.and_then(|text| STANDARD_NO_PAD.decode(text).ok());
    let again = salt.and_then(|salt| hash_with_salt(password, &salt).ok());
    again.is_some_and(|again| digest_of("hash", &again) == digest_of("hash", hash))
}

/// Argon2's memory is used again. Allocated anew for each hash, it is not given back, and a
/// thousand sign-ins leave hundreds of megabytes behind.
fn hash_with_salt(password: &str, salt: &[u8]) -> Result<String> {
    static SPARE_MEMORY: Mutex<Vec<Vec<Block>>> = Mutex::new(Vec::new());
    let failure = |error| Error::machine(format!("cannot hash a password: {error}"));
    let costs = Params::new(MEMORY_KIB, PASSES, 1, None).map_err(failure)?;
    let spare = lock(&SPARE_MEMORY).pop();
    let mut memory = spare.unwrap_or_else(|| vec![Block::default(); costs.block_count()]);
    let mut hash = [0; 32];
    Argon2::new(Algorithm::Argon2id, Version::V0x13, costs)
        .hash_password_into_with_memory(password.as_bytes(), salt, &mut hash, &mut memory)
        .map_err(failure)?;
    lock(&SPARE_MEMORY).push(memory);
    Ok(format!("{HASH_PREFIX}{}${}", STANDARD_NO_PAD.encode(salt), STANDARD_NO_PAD.encode(hash)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use argon2::password_hash::{PasswordVerifier, phc::PasswordHash};

    #[test]
    fn a_hash_is_salted_and_is_one_that_any_argon2_can_verify() {
        let hash = hash_password("sesame").unwrap();
        assert!(verify_password("sesame", &hash) && !verify_password("Sesame", &hash));
        assert_ne!(hash_password("sesame").unwrap(), hash);
        assert!(
            Argon2::default()
                .verify_password(b"sesame", &PasswordHash::new(&hash).unwrap())
                .is_ok()
        );
    }
}
