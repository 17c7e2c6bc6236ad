//! Tests again whenever a solution, its headers or its cases change.
//!
//! File events only wake the watcher. What decides is a fingerprint of the files that matter, so
//! swap files, logs and build products start nothing, and no way of saving is missed.

mod files;
mod last_failure;

pub use files::WatchedFiles;
pub use last_failure::LastFailure;

use crate::cancel::Cancel;
use crate::config::Config;
use crate::error::{Context, Result};
use crate::host::Host;
use crate::os::changes::Changes;
use crate::os::files::{Version, open_folder};
use crate::os::spawn_scoped;
use std::fs::File;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// A save is several steps, so the watcher waits for this much quiet, but no longer than the next.
const QUIET_PERIOD: Duration = Duration::from_millis(25);
const MAX_SETTLING_TIME: Duration = Duration::from_millis(500);

/// Calls `round` now and after every change to the files that `survey` lists, until `cancel` trips.
///
/// `round` is given the host to work with, or the error that kept one from being made, and a
/// switch that trips at the next change. It shows its own error, and then returns it.
///
/// A watch may last for days, so the host is replaced before a round if the round before it ended
/// in an error, if the cache folder has been deleted, or if `read_config` gives other settings.
pub fn watch(
    first_host: &Host,
    cancel: &Cancel,
    read_config: &dyn Fn() -> Result<Config>,
    survey: &(dyn Fn(&Host) -> WatchedFiles + Sync),
    round: &mut dyn FnMut(Result<&Host>, &Cancel) -> Result<()>,
) -> Result<()> {
    let mut later_host = None;
    loop {
        let host = later_host.as_ref().unwrap_or(first_host);
        let cache_folder = open_folder(host.cache.root()).ok();
        let mut has_failed = false;
        let mut replacement = None;
        on_each_change(cancel, &|| survey(host), &mut |stop| {
            let is_stale = has_failed || is_cache_gone(host, cache_folder.as_ref());
            let usable_host = match renew(host, is_stale, read_config) {
                Ok(None) => Ok(host),
                Ok(Some(new_host)) => {
                    replacement = Some(new_host);
                    return ControlFlow::Break(());
                }
                Err(error) => Err(error),
            };
            // A round that a save cuts short has not failed.
            has_failed |= round(usable_host, stop).is_err() && !stop.is_cancelled();
            if cancel.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        later_host = replacement;
    }
}

/// A new host, unless `host` is still good.
fn renew(
    host: &Host,
    is_stale: bool,
    read_config: &dyn Fn() -> Result<Config>,
) -> Result<Option<Host>> {
    let config = read_config()?;
    if !is_stale && config == host.config {
        return Ok(None);
    }
    Host::new(config).map(Some)
}

/// `opened` is the cache folder that the host began with. Keeping it open stops a new folder from
/// taking its inode.
fn is_cache_gone(host: &Host, opened: Option<&File>) -> bool {
    let Some(Ok(original)) = opened.map(File::metadata) else {
        return false;
    };
    let identity = |folder| Version::of(&folder).identity;
    !host.cache.root().metadata().is_ok_and(|current| identity(current) == identity(original))
}

/// Calls `round` now and after every change, until it breaks or `cancel` trips.
fn on_each_change(
    cancel: &Cancel,
    survey: &(dyn Fn() -> WatchedFiles + Sync),
    round: &mut dyn FnMut(&Cancel) -> ControlFlow<()>,
) -> Result<()> {
    let changes = Changes::new().doing("watch for changes")?;
    let mut fingerprint = settled_fingerprint(&changes, survey)?;
    loop {
        let stop = cancel.child()?;
        let (flow, next) = std::thread::scope(|scope| {
            let await_change = || {
                let next = next_fingerprint(&changes, survey, &fingerprint, &stop);
                stop.cancel();
                next
            };
            let watcher = spawn_scoped(scope, await_change).doing("watch for changes")?;
            let flow = round(&stop);
            if flow.is_break() {
                stop.cancel();
            }
            Ok((flow, watcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
        })?;
        if flow.is_break() {
            return cancel.check();
        }
        fingerprint = next?;
    }
}

/// A case can appear in a new folder after the survey but before the folder is watched. A second
/// survey sees it.
fn settled_fingerprint(changes: &Changes, survey: &dyn Fn() -> WatchedFiles) -> Result<String> {
    survey().watch_and_fingerprint(changes)?;
    survey().watch_and_fingerprint(changes)
}

/// Sleeps until the fingerprint is no longer `old`.
fn next_fingerprint(
    changes: &Changes,
    survey: &dyn Fn() -> WatchedFiles,
    old: &str,
    stop: &Cancel,
) -> Result<String> {
    let wait_for_event = |timeout| -> Result<bool> {
        let has_changed = changes.wait(stop.sources(), timeout).doing("wait for changes")?;
        stop.check()?;
        Ok(has_changed)
    };
    loop {
        while !wait_for_event(None)? {}
        let started = Instant::now();
        while wait_for_event(Some(QUIET_PERIOD))? && started.elapsed() < MAX_SETTLING_TIME {}
        let new = settled_fingerprint(changes, survey)?;
        if new != old {
            return Ok(new);
        }
    }
}
