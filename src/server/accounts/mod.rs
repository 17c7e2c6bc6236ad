//! Accounts: making them, changing them, and signing in to them.

mod attempts;
pub mod file;
pub mod secrets;
mod sign_in;

pub use sign_in::{Gate, SESSION_MS};

use super::records::{Account, Role, Session};
use super::refusal::{Outcome, Refusal};
use super::store::{Transaction, values};
use crate::contest::User;
use crate::error::Result;
use crate::text::readable;
use unicode_normalization::UnicodeNormalization;

pub const MIN_PASSWORD_LENGTH: usize = 8;
const MAX_PASSWORD_LENGTH: usize = 200;
pub const MAX_ACCOUNTS: usize = 10_000;

pub fn fold(username: &str) -> String {
    username.trim().nfkc().collect::<String>().to_lowercase()
}

/// An account that is not stored yet, and has no password. An empty `name` is the username.
pub fn new_account(username: &str, name: &str, role: Role) -> Outcome<Account> {
    let username = checked_name(username, "a username")?;
    // Basic authentication ends a username at the first colon, and exports name folders after it.
    if fold(&username).contains([':', '/', '\\']) {
        return Err(Refusal::invalid("a username cannot have a colon or a slash"));
    }
    let name =
        if name.trim().is_empty() { username.clone() } else { checked_name(name, "a name")? };
    Ok(Account { folded_username: fold(&username), username, name, role, ..Account::default() })
}

pub fn checked_name(text: &str, what: &str) -> Outcome<String> {
    let name = text.parse::<User>().ok().map(|user| user.name().nfc().collect::<String>());
    // What `readable` replaces could reorder the text around it on a scoreboard.
    let name = name.filter(|name| readable(name) == *name);
    name.ok_or_else(|| Refusal::invalid(format!("{what} has 1 to 64 printable characters")))
}

/// The hash of a password that someone has chosen for themselves.
pub fn hash_chosen(password: &str) -> Outcome<String> {
    if !(MIN_PASSWORD_LENGTH..=MAX_PASSWORD_LENGTH).contains(&password.chars().count()) {
        let rule =
            format!("a password has {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters");
        return Err(Refusal::invalid(rule));
    }
    Ok(secrets::hash_password(password)?)
}

pub fn find(transaction: &mut Transaction, username: &str) -> Result<Option<Account>> {
    transaction.find("folded_username = $1", &values![fold(username)])
}

pub fn add(transaction: &mut Transaction, account: Account) -> Outcome<Account> {
    if find(transaction, &account.username)?.is_some() {
        return Err(Refusal::conflict(format!("the username {} is taken", account.username)));
    }
    let account = transaction.insert(account)?;
    if account.id as usize > MAX_ACCOUNTS {
        return Err(Refusal::conflict(format!("a server has at most {MAX_ACCOUNTS} accounts")));
    }
    Ok(account)
}

/// Applies `edit`. A new password, or being disabled, signs the account out everywhere.
pub fn change(
    transaction: &mut Transaction,
    id: i64,
    edit: impl FnOnce(&mut Account),
) -> Outcome<Account> {
    let before: Account = transaction.get(id)?;
    let mut account = before.clone();
    edit(&mut account);
    transaction.update(&mut account)?;
    if before.role == Role::Admin && first_admin(transaction)?.is_none() {
        return Err(Refusal::conflict(format!("{} is the only admin", account.username)));
    }
    if account.is_disabled || account.password_hash != before.password_hash {
        end_sessions(transaction, "account = $1", &values![id])?;
    }
    Ok(account)
}

pub fn first_admin(transaction: &mut Transaction) -> Result<Option<Account>> {
    transaction.find("role = 'admin' AND is_disabled = 0 ORDER BY id", &[])
}

fn end_sessions(
    transaction: &mut Transaction,
    condition: &str,
    parameters: &[super::store::Value],
) -> Result<Vec<Session>> {
    let sessions: Vec<Session> =
        transaction.select(&format!("expires_ms > 0 AND {condition}"), parameters)?;
    for session in &sessions {
        transaction.update(&mut Session { expires_ms: 0, ..session.clone() })?;
    }
    Ok(sessions)
}
