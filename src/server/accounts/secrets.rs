//! Passwords, tokens and codes.

use crate::cache::Key;
use crate::error::{Error, Result};
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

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
    let hash = Argon2::default().hash_password(password.as_bytes());
    Ok(hash
        .map_err(|error| Error::machine(format!("cannot hash a password: {error}")))?
        .to_string())
}

pub fn verify_password(password: &str, hash: &str) -> bool {
    PasswordHash::new(hash)
        .is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
}
