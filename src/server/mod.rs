//! `judge serve`: contests and assignments for many people, over HTTP.
//!
//! All state is in the [`store`], a database. Each [`Server`] keeps a [`mirror`] of its records in
//! memory, from which [`pages`] and the [`api`] are drawn; [`viewer`] says who may see what. The
//! actions in [`contests`] and [`accounts`] change the store. Workers, in this process or in others,
//! take submissions from its queue ([`judging`]). Only [`http`] is asynchronous.

mod accounts;
mod api;
mod contests;
mod http;
mod judging;
mod mirror;
mod pages;
mod problems;
mod records;
mod refusal;
mod start;
mod store;
mod viewer;

pub use accounts::file::{AccountFile, WayIn};
pub use contests::setup::{ContestRequest, Prepared, Remark, Start};
pub use http::routes::route_patterns;
pub use start::{Storage, WorkerNews, work};
pub use store::Location;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::sync::{Bell, lock};
use mirror::{Changes, Mirror};
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};
use store::{Store, Transaction};

pub struct Options {
    /// The most that a team may submit in a minute, and have waiting.
    pub submissions_a_minute: u32,
    /// A reverse proxy says who the client is, and whether it came by HTTPS.
    pub is_behind_proxy: bool,
    pub has_workers: bool,
    /// Real paths that no submission may read, and that are copied into no package.
    pub private_paths: Vec<PathBuf>,
}

pub struct Server {
    store: Store,
    mirror: RwLock<Mirror>,
    /// Held while the mirror is brought up to date.
    refreshing: Mutex<()>,
    /// For loading and publishing problems. Each worker has its own.
    host: Host,
    /// The ids of those that this machine has.
    languages: Vec<String>,
    options: Options,
    cancel: Cancel,
    gate: accounts::Gate,
    boards: contests::board::Boards,
    blobs: pages::BlobCache,
    workers_bell: Bell,
    /// To whoever watches the terminal.
    alerts: Sender<String>,
    /// Keeps a second server out of a folder's database.
    _folder_lock: Option<std::fs::File>,
}

impl Server {
    /// A change waits for this guard. So while holding it, never take it again or call the store.
    fn mirror(&self) -> RwLockReadGuard<'_, Mirror> {
        self.mirror.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the store. Whoever is then told of the change finds it in the mirror too.
    fn change<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&mut Transaction) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let value = self.store.change(work)?;
        // The change is stored, so a failure here must not undo its acknowledgement.
        if let Err(error) = self.refresh() {
            self.alert(error.to_string());
        }
        Ok(value)
    }

    fn refresh(&self) -> Result<()> {
        let _turn = lock(&self.refreshing);
        let known = self.mirror().revision;
        let Some(changes) = self.store.read(|transaction| Changes::since(known, transaction))?
        else {
            return Ok(());
        };
        let mut mirror = self.mirror.write().unwrap_or_else(PoisonError::into_inner);
        for judging in mirror.apply(changes) {
            let submission = mirror.judgings[&judging].submission;
            self.alert(format!("submission {submission} has a judge error; its page says why"));
        }
        Ok(())
    }

    /// Looks for what another server has just stored. Without the database, the mirror must do.
    fn catch_up(&self) {
        if self.store.is_shared() {
            let _ = self.refresh();
        }
    }

    fn wake_workers(&self) {
        self.workers_bell.ring();
    }

    fn alert(&self, text: String) {
        // Nobody listens once the server is stopping.
        let _ = self.alerts.send(text);
    }
}
