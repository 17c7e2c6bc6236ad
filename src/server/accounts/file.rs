//! The file of `--accounts`, and the first admin.

use super::secrets::{self, hash_password, verify_password};
use super::{MAX_ACCOUNTS, new_account};
use crate::classroom::term::{read_spreadsheet, simplified};
use crate::engine::in_order;
use crate::error::{Error, Result};
use crate::report::json;
use crate::server::Server;
use crate::server::contests::enter;
use crate::server::records::{Account, Contest, Role};
use crate::server::refusal::{Outcome, Refusal};
use crate::server::store::values;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

const FIRST_ADMIN: &str = "organiser";
/// Each hash takes 19 MiB while it is made.
const MAX_HASHING_THREADS: usize = 4;

pub struct AccountFile {
    path: PathBuf,
    /// Each with its password.
    accounts: Vec<(Account, String)>,
    pub warning: Option<String>,
}

impl AccountFile {
    pub fn read(path: &Path) -> Result<Self> {
        let is_heading = |cell: &str| simplified(cell) == "username";
        let (rows, warning) = read_spreadsheet(path, is_heading)?;
        let mut rows =
            rows.into_iter().skip_while(|cells| !cells.iter().any(|cell| is_heading(cell)));
        let headings = rows.next().unwrap_or_default();
        let column = |wanted: &str| headings.iter().position(|cell| simplified(cell) == wanted);
        if let Some(missing) =
            ["username", "password", "role"].into_iter().find(|name| column(name).is_none())
        {
            let cause =
                format!("has no column `{missing}`; the first line must be username,password,role");
            return Err(Error::at(path, cause));
        }
        let mut accounts = Vec::new();
        let mut seen = HashSet::new();
        for (cells, number) in rows.zip(1..) {
            let cell =
                |name| column(name).and_then(|at| cells.get(at)).map_or("", |text| text.trim());
            let blame = |cause: &str| {
                Error::at(path, format!("account {number} ({}): {cause}", cell("username")))
            };
            if cells.iter().skip(headings.len()).any(|text| !text.trim().is_empty()) {
                return Err(blame(
                    "it has more cells than the headings; put quotes around a cell with a comma",
                ));
            }
            let role = Role::named(cell("role"))
                .ok_or_else(|| blame("the role must be admin, judge or team"))?;
            let account = new_account(cell("username"), cell("name"), role);
            let account = account.map_err(|refusal| blame(&refusal.message))?;
            if cell("password").is_empty() {
                return Err(blame("it has no password"));
            }
            if !seen.insert(account.folded_username.clone()) {
                return Err(blame("it is listed twice"));
            }
            accounts.push((account, cell("password").to_owned()));
        }
        if !(1..=MAX_ACCOUNTS).contains(&accounts.len()) {
            return Err(Error::at(path, format!("must list from 1 to {MAX_ACCOUNTS} accounts")));
        }
        Ok(Self { path: path.canonicalize().unwrap_or(path.into()), accounts, warning })
    }
}

/// How the organiser gets in.
pub struct WayIn {
    pub username: String,
    /// Known only if the account was made just now.
    pub password: Option<String>,
    pub link_token: String,
}

impl Server {
    /// Makes the file's accounts, or sets them as it says. A file that has not changed since it was
    /// last loaded is passed over, so a restart is quick and undoes nothing.
    pub fn load_accounts(&self, file: &AccountFile) -> Result<()> {
        let path = file.path.to_string_lossy().into_owned();
        let listed = file
            .accounts
            .iter()
            .map(|(one, password)| (&one.username, &one.name, one.role, password));
        let contents = json::compact(&listed.collect::<Vec<_>>());
        let sql = "SELECT hash FROM account_files WHERE path = $1";
        let known: Option<String> =
            self.store.read(|transaction| transaction.value(sql, &values![path]))?;
        if known.is_some_and(|hash| verify_password(&contents, &hash)) {
            return Ok(());
        }
        let hashes = self.password_hashes(file)?;
        let file_hash = hash_password(&contents)?;
        let stored = self.change(|transaction| {
            // Admins first, so that a file which moves that role never leaves the server without one.
            let mut accounts: Vec<_> = file.accounts.iter().map(|(account, _)| account).zip(hashes).collect();
            accounts.sort_by_key(|(account, _)| account.role != Role::Admin);
            for (listed, password_hash) in accounts {
                let listed = Account { password_hash, ..listed.clone() };
                match super::find(transaction, &listed.username)? {
                    Some(Account { id, is_disabled, .. }) => {
                        super::change(transaction, id, |account| *account = Account { id, is_disabled, ..listed })?
                    }
                    None => super::add(transaction, listed)?,
                };
            }
            let sql = "INSERT INTO account_files VALUES ($1, $2) ON CONFLICT (path) DO UPDATE SET hash = $2";
            Ok(transaction.execute(sql, &values![path, file_hash])?)
        });
        stored.map_err(Refusal::into_error)
    }

    /// A password that is the same keeps its hash, so that its account stays signed in.
    fn password_hashes(&self, file: &AccountFile) -> Result<Vec<String>> {
        let hash = |index: usize, _: &_| {
            let (listed, password) = &file.accounts[index];
            let stored = self
                .mirror()
                .account_called(&listed.folded_username)
                .map(|one| one.password_hash.clone());
            stored
                .filter(|hash| verify_password(password, hash))
                .map_or_else(|| hash_password(password), Ok)
        };
        let mut hashes = Vec::new();
        let threads = self.host.config.job_count().min(MAX_HASHING_THREADS);
        in_order(file.accounts.len(), threads, &self.cancel, hash, |_, hash| {
            hashes.push(hash);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(hashes)
    }

    /// Puts the file's teams on the scoreboard of `contest`.
    pub fn enter_teams(&self, file: &AccountFile, contest: &Contest) -> Result<()> {
        self.change(|transaction| {
            for (listed, _) in
                file.accounts.iter().filter(|(account, _)| account.role == Role::Team)
            {
                if let Some(account) = super::find(transaction, &listed.username)? {
                    enter(transaction, contest.id, account.id)?;
                }
            }
            Ok(())
        })
    }

    /// Makes an admin if there is none.
    pub fn way_in(&self) -> Result<WayIn> {
        let found = self.change(|transaction| -> Outcome<_> {
            if let Some(admin) = super::first_admin(transaction)? {
                return Ok((admin, None));
            }
            let password = secrets::password()?;
            let mut username = FIRST_ADMIN.to_owned();
            while super::find(transaction, &username)?.is_some() {
                username.push('_');
            }
            let account = new_account(&username, "Organiser", Role::Admin)?;
            let account = Account { password_hash: hash_password(&password)?, ..account };
            Ok((super::add(transaction, account)?, Some(password)))
        });
        let (admin, password) = found.map_err(Refusal::into_error)?;
        Ok(WayIn { link_token: self.make_link(&admin)?, username: admin.username, password })
    }
}
