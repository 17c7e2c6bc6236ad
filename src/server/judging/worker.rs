//! A crew of workers: threads that each take a submission from the queue, judge it and record it.

use super::judge::Task;
use super::queue::{self, WorkerInfo};
use super::{isolated_host, languages};
use crate::build::Builder;
use crate::cancel::Cancel;
use crate::config::Config;
use crate::error::{Context, ErrorKind, Result};
use crate::host::Host;
use crate::os;
use crate::remote::Report;
use crate::server::accounts::secrets;
use crate::server::contests::submit::files_of;
use crate::server::problems::{FetchedProblem, fetch};
use crate::server::records::{Judging, Package};
use crate::server::store::Store;
use crate::sync::Bell;
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const HEARTBEAT: Duration = Duration::from_secs(2);
/// How often an idle worker looks for what other processes have queued.
const POLL: Duration = Duration::from_millis(200);
const AFTER_FAILURE: Duration = Duration::from_millis(500);
/// A submission is judged so often before a failure of the machine makes it JE.
const MAX_TRIES: usize = 3;
const MAX_PROBLEMS_KEPT: usize = 32;
/// Nearly every C++ solution begins so, and compiles three times as fast with it precompiled.
const USUAL_OPENING: &str = "#include <bits/stdc++.h>\nint main() {}\n";

pub struct Crew {
    /// Each has a host of its own that runs one program at a time, so none can crowd out another.
    workers: Vec<(WorkerInfo, Host)>,
    has_precompiled: AtomicBool,
}

/// What the workers of a process share with it.
pub struct WorkerContext<'a> {
    pub store: &'a Store,
    pub cancel: &'a Cancel,
    /// Rung when this process queues something.
    pub bell: &'a Bell,
    pub tell: &'a (dyn Fn(WorkerEvent) + Sync),
}

pub enum WorkerEvent<'a> {
    Judged(&'a Judging, &'a Report),
    /// The database cannot be reached. The worker keeps trying.
    Outage(&'a crate::error::Error),
}

impl Crew {
    /// One worker for each of the jobs of `config`.
    pub fn new(config: &Config) -> Result<Self> {
        let count = config.job_count();
        let mut workers = Vec::new();
        for number in 1..=count {
            let host = isolated_host(Config { jobs: Some(NonZeroUsize::MIN), ..config.clone() })?;
            let name = format!(
                "{}, process {}, {number} of {count}",
                os::machine_name(),
                std::process::id()
            );
            workers.push((
                WorkerInfo { id: secrets::token()?, name, languages: languages::installed(&host) },
                host,
            ));
        }
        Ok(Self { workers, has_precompiled: AtomicBool::new(false) })
    }

    pub fn infos(&self) -> Vec<WorkerInfo> {
        self.workers.iter().map(|(info, _)| info.clone()).collect()
    }

    /// Works until it is cancelled.
    pub fn run(&self, context: &WorkerContext) -> Result<()> {
        let WorkerContext { store, cancel, tell, .. } = context;
        let infos = self.infos();
        queue::show_signs_of_life(store, &infos)?;
        let outcome = std::thread::scope(|scope| {
            for (info, host) in &self.workers {
                let worker = Worker { crew: self, info, host, context, problems: HashMap::new() };
                os::spawn_scoped(scope, || worker.run())
                    .doing("start a worker")
                    .inspect_err(|_| cancel.cancel())?;
            }
            while !cancel.wait_for(HEARTBEAT) {
                if let Err(error) = queue::show_signs_of_life(store, &infos) {
                    tell(WorkerEvent::Outage(&error));
                }
            }
            context.bell.ring();
            Ok(())
        });
        // If this fails, the others only have to wait for the silence.
        let _ = queue::dismiss(store, &infos);
        outcome
    }
}

struct Worker<'a> {
    crew: &'a Crew,
    info: &'a WorkerInfo,
    host: &'a Host,
    context: &'a WorkerContext<'a>,
    /// By their packages' digests.
    problems: HashMap<String, FetchedProblem>,
}

impl Worker<'_> {
    fn run(mut self) {
        let WorkerContext { store, cancel, bell, tell } = self.context;
        let mut claimed = None;
        while !cancel.is_cancelled() {
            let rings = bell.count();
            let next = claimed.take().map_or_else(
                || self.persist(|| queue::claim(store, self.info)),
                |next| Ok(Some(next)),
            );
            let Ok(Some(judging)) = next else {
                self.precompile_if_wanted();
                bell.wait_past(rings, POLL);
                continue;
            };
            let Ok(report) = self.judge(&judging) else { return };
            // Taking the next in the same transaction saves a write to the disk.
            let recorded = self.persist(|| {
                store.change(|transaction| {
                    queue::finish(transaction, &judging, &report)?;
                    queue::claim_within(transaction, self.info)
                })
            });
            let Ok(next) = recorded else { return };
            claimed = next;
            tell(WorkerEvent::Judged(&judging, &report));
        }
    }

    /// Repeats `work` while the database is away. The only error is that of being cancelled.
    fn persist<T>(&self, work: impl Fn() -> Result<T>) -> Result<T> {
        loop {
            match work() {
                Ok(value) => return Ok(value),
                Err(error) => (self.context.tell)(WorkerEvent::Outage(&error)),
            }
            self.context.cancel.wait_for(AFTER_FAILURE);
            self.context.cancel.check()?;
        }
    }

    /// The only error is that of being cancelled, after which another worker takes the judging.
    fn judge(&mut self, judging: &Judging) -> Result<Report> {
        let WorkerContext { store, cancel, .. } = self.context;
        let read = || {
            store.read(|transaction| {
                Ok((
                    transaction.get::<Package>(judging.package)?,
                    files_of(transaction, judging.submission)?,
                ))
            })
        };
        let mut tries = 0;
        loop {
            // This also waits out an outage that made the last try fail.
            let (package, files) = self.persist(read)?;
            let host = self.host;
            let judged = self.problem(&package.digest).and_then(|fetched| {
                Task {
                    host,
                    fetched,
                    facts: &package.facts,
                    language: &judging.language,
                    files: &files,
                    cancel,
                }
                .judge()
            });
            cancel.check()?;
            tries += 1;
            match judged {
                Ok(report) => return Ok(report),
                Err(error) if error.kind() == ErrorKind::Machine && tries < MAX_TRIES => {
                    log::debug!("{error}; judging submission {} again", judging.submission);
                    cancel.wait_for(AFTER_FAILURE);
                }
                Err(error) => return Ok(Report::Failure(error.to_string())),
            }
        }
    }

    fn problem(&mut self, digest: &str) -> Result<&FetchedProblem> {
        if self.problems.get(digest).is_none_or(FetchedProblem::is_damaged) {
            self.problems.remove(digest);
            if self.problems.len() >= MAX_PROBLEMS_KEPT {
                self.problems.clear();
            }
            self.problems.insert(digest.into(), fetch(self.context.store, self.host, digest)?);
        }
        Ok(&self.problems[digest])
    }

    /// Only the usual header is made. One for each team's template would fill the cache.
    fn precompile_if_wanted(&self) {
        let host = self.host;
        let Some(wanted) = host.take_wanted_headers().pop_first() else { return };
        if self.crew.has_precompiled.swap(true, Ordering::Relaxed) {
            return;
        }
        let builder = Builder { host, secrets: host.secrets([]), cancel: self.context.cancel };
        let make = || {
            let entry = host.cache.store_file(
                "source",
                "usual-opening",
                "main.cpp",
                USUAL_OPENING.as_bytes(),
            )?;
            builder.precompile(&entry.path().join("main.cpp"), &wanted.language, false)
        };
        if let Err(error) = make() {
            log::debug!("no header was precompiled: {error}");
        }
    }
}
