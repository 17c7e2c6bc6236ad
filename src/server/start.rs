//! Starts a server, or workers alone, and keeps them running until they are cancelled.

use super::accounts::Gate;
use super::judging::worker::{Crew, WorkerContext, WorkerEvent};
use super::judging::{hide_originals, isolated_host, languages, queue, strict_config};
use super::store::{Location, Store};
use super::{Options, Server, http};
use crate::cancel::Cancel;
use crate::config::Config;
use crate::error::{Context, Error, Result};
use crate::os::{self, files::create_private_folder};
use crate::remote::Report;
use crate::sync::{Bell, lock};
use std::fs::File;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const DATABASE_FILE: &str = "server.db";
const LOCK_FILE: &str = "server.lock";
/// How often the store is asked for what other processes have changed.
const POLL: Duration = Duration::from_millis(100);
/// An outage is told of once, and then again after so long.
const REPEAT_AFTER: Duration = Duration::from_secs(30);

pub enum Storage {
    /// SQLite, for one server.
    Folder(PathBuf),
    Shared(Location),
}

/// A server that is not yet listening.
pub struct Opened {
    pub server: Arc<Server>,
    alerts: Receiver<String>,
}

impl Server {
    pub fn open(
        config: &Config,
        storage: Storage,
        mut options: Options,
        cancel: &Cancel,
        warn: &mut dyn FnMut(String),
    ) -> Result<Opened> {
        // Before anything is made, so that a machine which cannot isolate is left as it was.
        isolated_host(strict_config(config, &[], &mut |_| {})?)?;
        let (location, folder_lock) = match storage {
            Storage::Shared(location) => (location, None),
            Storage::Folder(folder) => {
                let folder_lock = lock_folder(&folder)?;
                let folder = folder.canonicalize().at(&folder)?;
                let own_files =
                    ["", "-wal", "-shm"].map(|end| folder.join(format!("{DATABASE_FILE}{end}")));
                options
                    .private_paths
                    .extend(own_files.into_iter().chain([folder.join(LOCK_FILE), folder.clone()]));
                (Location::Sqlite(folder.join(DATABASE_FILE)), Some(folder_lock))
            }
        };
        let own_folders = [&config.cache_folder, &config.data_folder, &config.settings_folder];
        options
            .private_paths
            .extend(own_folders.into_iter().filter_map(|path| path.canonicalize().ok()));
        let host = isolated_host(strict_config(config, &options.private_paths, warn)?)?;
        let store = Store::open(location)?;
        if !store.is_shared() {
            queue::dismiss_all(&store)?;
        }
        let (sender, alerts) = mpsc::channel();
        let server = Self {
            store,
            mirror: Default::default(),
            refreshing: Mutex::default(),
            languages: languages::installed(&host),
            host,
            options,
            cancel: cancel.clone(),
            gate: Gate::new()?,
            boards: Default::default(),
            blobs: Default::default(),
            workers_bell: Bell::default(),
            alerts: sender,
            _folder_lock: folder_lock,
        };
        server.refresh()?;
        Ok(Opened { server: Arc::new(server), alerts })
    }

    /// Of those that are not hidden, the newest first.
    pub fn contest_titles(&self) -> Vec<String> {
        let mirror = self.mirror();
        let shown = mirror.contests.values().rev().filter(|contest| !contest.is_hidden);
        shown.map(|contest| contest.title.clone()).collect()
    }

    fn follow_store(&self) -> Result<()> {
        self.refresh()?;
        let workers = self.store.read(queue::live_workers)?;
        self.mirror.write().unwrap_or_else(PoisonError::into_inner).workers = workers;
        Ok(())
    }
}

impl Opened {
    /// Serves until it is cancelled. `announce` is called once nothing more can go wrong in starting.
    pub fn run(
        self,
        listener: TcpListener,
        announce: impl FnOnce(),
        alert: &(dyn Fn(&str) + Sync),
    ) -> Result<()> {
        let server = &self.server;
        let mut config = server.host.config.clone();
        hide_originals(&mut config, &server.store)?;
        let crew = server.options.has_workers.then(|| Crew::new(&config)).transpose()?;
        let alerts = Alerts::to(alert);
        let tell = |event: WorkerEvent| match event {
            // The poll would find it too, but a tenth of a second later.
            WorkerEvent::Judged(..) => drop(server.refresh()),
            WorkerEvent::Outage(error) => alerts.send(&error.to_string()),
        };
        let context = WorkerContext {
            store: &server.store,
            cancel: &server.cancel,
            bell: &server.workers_bell,
            tell: &tell,
        };
        let stop_the_rest = |outcome: Result<()>| outcome.inspect_err(|_| server.cancel.cancel());
        std::thread::scope(|scope| {
            let judging = || stop_the_rest(crew.as_ref().map_or(Ok(()), |crew| crew.run(&context)));
            let listening = || stop_the_rest(http::listen(server.clone(), listener));
            let threads = [os::spawn_scoped(scope, judging), os::spawn_scoped(scope, listening)];
            if threads.iter().all(|thread| thread.is_ok()) {
                announce();
                while !server.cancel.wait_for(POLL) {
                    let outage = server.follow_store().err().map(|error| error.to_string());
                    self.alerts.try_iter().chain(outage).for_each(|text| alerts.send(&text));
                }
            }
            server.cancel.cancel();
            threads.into_iter().try_for_each(|thread| {
                thread
                    .doing("start a thread")?
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }
}

fn lock_folder(folder: &Path) -> Result<File> {
    create_private_folder(folder).at(folder)?;
    let file = File::create(folder.join(LOCK_FILE)).at(folder)?;
    // A server that was killed a moment ago may not quite have gone.
    let started = Instant::now();
    while file.try_lock().is_err() {
        if started.elapsed() > Duration::from_secs(2) {
            return Err(Error::at(
                folder,
                "another `judge serve` is using it; stop that one, add the contest on its pages, or pass another --data",
            ));
        }
        std::thread::sleep(POLL);
    }
    Ok(file)
}

/// Passes alerts on, but not the same one over and over.
struct Alerts<'a> {
    show: &'a (dyn Fn(&str) + Sync),
    recent: Mutex<Vec<(String, Instant)>>,
}

impl<'a> Alerts<'a> {
    fn to(show: &'a (dyn Fn(&str) + Sync)) -> Self {
        Self { show, recent: Mutex::default() }
    }

    fn send(&self, text: &str) {
        let mut recent = lock(&self.recent);
        recent.retain(|(_, time)| time.elapsed() < REPEAT_AFTER);
        if recent.iter().all(|(said, _)| said != text) {
            recent.push((text.into(), Instant::now()));
            (self.show)(text);
        }
    }
}

/// What `judge worker` has to say.
pub enum WorkerNews<'a> {
    /// With the number of workers, and their languages.
    Ready(usize, &'a [String]),
    Judged(i64, &'a Report),
    Warning(&'a str),
}

/// Judges from a shared store's queue until it is cancelled.
pub fn work(
    config: &Config,
    location: Location,
    cancel: &Cancel,
    show: &(dyn Fn(WorkerNews) + Sync),
) -> Result<()> {
    let warn = |text: &str| show(WorkerNews::Warning(text));
    let mut config = strict_config(config, &[], &mut |text| warn(&text))?;
    isolated_host(config.clone())?;
    let store = Store::open(location)?;
    hide_originals(&mut config, &store)?;
    let crew = Crew::new(&config)?;
    let infos = crew.infos();
    show(WorkerNews::Ready(infos.len(), &infos[0].languages));
    let alerts = Alerts::to(&warn);
    let tell = |event: WorkerEvent| match event {
        WorkerEvent::Judged(judging, report) => {
            show(WorkerNews::Judged(judging.submission, report))
        }
        WorkerEvent::Outage(error) => alerts.send(&error.to_string()),
    };
    crew.run(&WorkerContext { store: &store, cancel, bell: &Bell::default(), tell: &tell })
}
