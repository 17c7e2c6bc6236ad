//! Tells who someone is: by a password, a join code, a sign-in link or a session's token.

use super::attempts::{Attempts, JOIN_CODES};
use super::secrets::{self, digest_of, hash_password, is_same_code, verify_password};
use super::{end_sessions, fold};
use crate::contest::clock::{self, DAY};
use crate::error::Result;
use crate::server::Server;
use crate::server::records::{Account, Contest, Session};
use crate::server::refusal::{Outcome, Refusal};
use crate::server::store::{Transaction, values};
use crate::sync::lock;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;

pub const SESSION_MS: i64 = 30 * DAY;
const MAX_SESSIONS_OF_AN_ACCOUNT: i64 = 50;

/// What this server remembers of attempts to sign in.
pub struct Gate {
    attempts: Attempts,
    /// The API's clients send their password with every request, and argon2 is slow on purpose. So
    /// a quick digest of each account's last right password is kept, in memory only.
    verified: Mutex<HashMap<i64, String>>,
    salt: String,
}

impl Gate {
    pub fn new() -> Result<Self> {
        Ok(Self {
            attempts: Attempts::default(),
            verified: Mutex::default(),
            salt: secrets::token()?,
        })
    }

    /// It covers the stored hash too, so a change of password outdates it.
    fn quick_digest(&self, account: &Account, password: &str) -> String {
        digest_of(&format!("{} {}", self.salt, account.password_hash), password)
    }

    pub fn forget_failures(&self, account: &Account) {
        self.attempts.forget(&account.folded_username);
    }
}

impl Server {
    /// The account, if this very password has been verified before. This is quick.
    pub fn recall_password(
        &self,
        username: &str,
        password: &str,
        address: IpAddr,
    ) -> Outcome<Option<Account>> {
        let username = subject_of(username);
        self.gate.attempts.admit(address, &username, clock::now())?;
        let account = self.mirror().account_called(&username).cloned();
        let is_known = |account: &Account| {
            let digest = self.gate.quick_digest(account, password);
            !account.is_disabled && lock(&self.gate.verified).get(&account.id) == Some(&digest)
        };
        Ok(account.filter(is_known))
    }

    /// This is slow, and so belongs on the threads for hashing.
    pub fn check_password(
        &self,
        username: &str,
        password: &str,
        address: IpAddr,
    ) -> Outcome<Account> {
        self.catch_up();
        if let Some(account) = self.recall_password(username, password, address)? {
            return Ok(account);
        }
        let username = subject_of(username);
        let account = self.mirror().account_called(&username).cloned();
        if account.is_none() {
            // An unknown name must take as long as a wrong password.
            hash_password(password)?;
        }
        let Some(account) = account.filter(|one| verify_password(password, &one.password_hash))
        else {
            self.gate.attempts.note_failure(address, &username, clock::now());
            return Err(Refusal::not_signed_in("the username or the password is wrong"));
        };
        if account.is_disabled {
            return Err(Refusal::not_signed_in("this account has been disabled by the organiser"));
        }
        lock(&self.gate.verified).insert(account.id, self.gate.quick_digest(&account, password));
        Ok(account)
    }

    pub fn check_join_code(&self, code: &str, address: IpAddr) -> Outcome<Contest> {
        self.gate.attempts.admit(address, JOIN_CODES, clock::now())?;
        let has_code = |contest: &&Contest| {
            !contest.is_hidden
                && contest.join_code.as_ref().is_some_and(|own| is_same_code(code, own))
        };
        let found = self.mirror().contests.values().find(has_code).cloned();
        found.ok_or_else(|| {
            self.gate.attempts.note_failure(address, JOIN_CODES, clock::now());
            Refusal::forbidden("no contest has that code; ask the organiser for it")
        })
    }

    pub fn account_of_token(&self, token: &str) -> Option<Account> {
        let mirror = self.mirror();
        let session = mirror.sessions.get(&digest_of("session", token))?;
        let is_valid = !session.is_link && session.expires_ms > clock::now();
        mirror
            .accounts
            .get(&session.account)
            .filter(|account| is_valid && !account.is_disabled)
            .cloned()
    }

    /// Returns its token.
    pub fn begin_session(&self, account: &Account) -> Result<String> {
        self.change(|transaction| add_session(transaction, account.id, false))
    }

    /// The token of a link that signs `account` in, once and within a day.
    pub fn make_link(&self, account: &Account) -> Result<String> {
        self.change(|transaction| add_session(transaction, account.id, true))
    }

    /// Returns the token of a session.
    pub fn use_link(&self, token: &str) -> Outcome<String> {
        let spent = || {
            Refusal::not_signed_in(
                "this link has been used, or is too old; sign in with your password",
            )
        };
        let hash = digest_of("session", token);
        // Looked up in memory first, so that guesses cost the database nothing.
        self.catch_up();
        if !self.mirror().sessions.contains_key(&hash) {
            return Err(spent());
        }
        self.change(|transaction| {
            let condition = "token_hash = $1 AND is_link = 1 AND expires_ms > $2";
            let ended = end_sessions(transaction, condition, &values![hash, clock::now()])?;
            Ok(add_session(transaction, ended.first().ok_or_else(spent)?.account, false)?)
        })
    }

    pub fn end_session(&self, token: &str) -> Result<()> {
        let hash = digest_of("session", token);
        self.change(|transaction| {
            end_sessions(transaction, "token_hash = $1", &values![hash]).map(drop)
        })
    }
}

/// What failures are counted against. It is bounded, and cannot be that of the join codes.
fn subject_of(username: &str) -> String {
    fold(username).replace(':', "\0").chars().take(256).collect()
}

fn add_session(transaction: &mut Transaction, account: i64, is_link: bool) -> Result<String> {
    let surplus = "account = $1 ORDER BY id DESC LIMIT 1000 OFFSET $2";
    end_sessions(transaction, surplus, &values![account, MAX_SESSIONS_OF_AN_ACCOUNT - 1])?;
    let token = secrets::token()?;
    let expires_ms = clock::now() + if is_link { DAY } else { SESSION_MS };
    let token_hash = digest_of("session", &token);
    transaction.insert(Session {
        token_hash,
        account,
        expires_ms,
        is_link,
        ..Session::default()
    })?;
    Ok(token)
}
