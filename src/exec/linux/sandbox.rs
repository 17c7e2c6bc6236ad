//! A launcher's working folder and isolation, and starting a program inside them.

use super::broker::{Broker, SHARED_FOLDER_OF_JOB};
use super::features::Features;
use super::footprint::Footprint;
use super::landlock::{Abi, Ruleset};
use super::namespace::{self, Entry, Namespaces, SHARED_MEMORY, TERMINALS};
use super::procfs::{self, CONTROLLING_TERMINAL};
use super::seccomp::Filter;
use super::spawn;
use crate::exec::MAX_TASKS;
use crate::exec::job::{Job, MAX_FOLDER_ENTRIES, is_overfull};
use crate::exec::policy::{Access, Grant};
use crate::exec::unix::children::{self, ResourceLimits};
use crate::exec::unix::protocol::{FOLDER_VARIABLES, SHARED_FOLDER, Setup, WORK_FOLDER};
use crate::os::files;
use crate::sync::lock;
use std::collections::VecDeque;
use std::ffi::{CString, OsStr, OsString};
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

const KEPT_RULESETS: usize = 8;
/// A program that borrows the launcher's memory starts 0.2 ms sooner, but is seen to use at least
/// the launcher's few MiB. So it is done only in long runs, and where it cannot decide a verdict.
const JOBS_BEFORE_BORROWING: u64 = 30;
const LEAST_LIMIT_FOR_BORROWING: u64 = 64 << 20;

pub struct Sandbox {
    folder: PathBuf,
    features: Features,
    is_confined: bool,
    serves_modes: bool,
    /// The per-user task limit to set, where the kernel counts only this launcher's tasks.
    task_limit: Option<u64>,
    bounds_tasks: bool,
    folder_bytes: u64,
    shares_memory: bool,
    /// What was mounted for the current job.
    opened: Vec<PathBuf>,
    rulesets: VecDeque<(u64, Ruleset)>,
    jobs_started: u64,
    pub footprint: Footprint,
    /// Set if the supervisor is to answer the calls that programs hand over.
    pub broker: Option<Broker>,
}

impl Sandbox {
    /// Sets up the namespaces that this process was just forked into.
    pub fn in_namespaces(setup: &Setup, Entry { way, identity }: Entry) -> io::Result<Self> {
        if way == Namespaces::Unprivileged {
            namespace::map_identity(identity)?;
        }
        namespace::detach_mounts()?;
        let bounds_ids = namespace::limit_process_ids(MAX_TASKS);
        namespace::make_all_read_only()?;
        let folder = PathBuf::from(&setup.base);
        namespace::mount_memory_folder(&folder, MAX_FOLDER_ENTRIES)?;
        let mut sandbox = Self::new(folder, true, true)?;
        // Root is exempt from the per-user limit.
        sandbox.task_limit = (identity.0 != 0).then_some(MAX_TASKS + 1);
        sandbox.bounds_tasks = bounds_ids || identity.0 != 0;
        Ok(sandbox)
    }

    pub fn plain(setup: &Setup) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("").tempdir_in(&setup.base)?;
        Self::new(folder.keep(), setup.is_confined, false)
    }

    fn new(folder: PathBuf, is_confined: bool, namespaces: bool) -> io::Result<Self> {
        fs::create_dir(folder.join(WORK_FOLDER))?;
        fs::create_dir(folder.join(SHARED_FOLDER))?;
        spawn::prepare_launcher(is_confined)?;
        let landlock = is_confined.then(Abi::probe).flatten();
        let serves_modes = is_confined && !namespaces && Broker::serve_on_thread(&folder).is_ok();
        let mut broker = None;
        if namespaces {
            // This fails where a container or WSL listens already. Only `tmpfile` is then lost.
            let filter = Filter::common(landlock).handing_over_temporary_files();
            broker = Broker::listen(filter, &folder).ok();
        }
        let seccomp =
            broker.is_some() || (is_confined && Filter::common(landlock).enforce().is_ok());
        Ok(Self {
            folder,
            features: Features { landlock, seccomp, namespaces },
            is_confined,
            serves_modes,
            task_limit: None,
            bounds_tasks: false,
            folder_bytes: 0,
            shares_memory: false,
            opened: Vec::new(),
            rulesets: VecDeque::new(),
            jobs_started: 0,
            footprint: Footprint::default(),
            broker,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn features(&self) -> Features {
        self.features
    }

    /// Whether the kernel refuses tasks past the limit, so that nobody need count them.
    pub fn bounds_tasks(&self) -> bool {
        self.bounds_tasks
    }

    /// Only watching bounds a folder on disk: a shared one, and without namespaces the launcher's own.
    pub fn is_overfull(&self, job: &Job) -> bool {
        let is_overfull = |folder: &Path| is_overfull(folder, self.folder_bytes);
        job.shared_folder.as_ref().is_some_and(|folder| is_overfull(folder.as_ref()))
            || (!self.features.namespaces && is_overfull(&self.folder))
    }

    /// Starts `job`. `extra` is granted to this job alone. If it `is_on_terminal`, that becomes its
    /// controlling terminal.
    pub fn spawn(
        &mut self,
        job: &Job,
        mut extra: Vec<Grant>,
        streams: [BorrowedFd; 3],
        is_on_terminal: bool,
    ) -> io::Result<i32> {
        let writable = |path: &OsStr| Grant { path: path.into(), access: Access::Write };
        extra.extend(job.shared_folder.as_deref().map(writable));
        if is_on_terminal {
            extra.push(writable(CONTROLLING_TERMINAL.as_ref()));
        }
        *lock(&SHARED_FOLDER_OF_JOB) =
            job.shared_folder.as_ref().map(fs::canonicalize).transpose()?;
        if self.features.namespaces {
            self.arrange_mounts(job)?;
        }
        let one_off = self.prepare_ruleset(job, &extra)?;
        // Only now, since the job's first terminal is among those that this covers.
        if job.opens_terminals
            && self.features.namespaces
            && namespace::mount_own_terminals().is_ok()
        {
            self.opened.push(TERMINALS.into());
            if let Some(ruleset) = &one_off {
                ruleset.allow(TERMINALS.as_ref(), Access::Write)?;
                ruleset.allow("/dev/ptmx".as_ref(), Access::Write)?;
            }
        }
        self.jobs_started += 1;
        let borrows_memory = self.jobs_started > JOBS_BEFORE_BORROWING
            && job.limits.memory >= LEAST_LIMIT_FOR_BORROWING
            && self.footprint.can_shrink();
        if borrows_memory {
            self.footprint.shrink();
        }
        let kept = || self.rulesets.iter().find(|(id, _)| *id == job.policy.id);
        let work = self.folder.join(WORK_FOLDER);
        let argv = c_strings(&job.argv)?;
        let environment = c_strings(&job.environment_in(&work, &FOLDER_VARIABLES))?;
        let folder = CString::new(job.current_folder.as_bytes())?;
        let stands_in = self.features.seccomp && !self.features.namespaces;
        let child = || spawn::Child {
            argv: &argv,
            environment: &environment,
            folder: &folder,
            streams,
            is_on_terminal,
            limits: ResourceLimits::of(&job.limits),
            tasks: self.task_limit.or_else(|| self.loose_task_limit()),
            is_confined: self.is_confined,
            ruleset: one_off.as_ref().or(kept().map(|(_, ruleset)| ruleset)),
            filter: stands_in
                .then(|| Filter::without_namespaces(self.features.landlock, self.serves_modes)),
            borrows_memory,
        };
        children::spawn_when_free(|| spawn::spawn(child()))
    }

    /// Undoes what was arranged for one job alone.
    pub fn tidy(&mut self) -> io::Result<()> {
        self.opened.drain(..).try_for_each(|path| namespace::unmount(&path))
    }

    /// Outside a namespace the limit counts all the user's tasks, so it is only a backstop.
    fn loose_task_limit(&self) -> Option<u64> {
        if !self.is_confined || self.features.namespaces {
            return None;
        }
        Some(procfs::tasks_on_machine()? + 4 * MAX_TASKS)
    }

    pub fn resize(&mut self, bytes: u64) -> io::Result<()> {
        if self.features.namespaces && self.folder_bytes != bytes {
            namespace::resize_memory_folder(&self.folder, bytes)?;
        }
        self.folder_bytes = bytes;
        Ok(())
    }

    fn arrange_mounts(&mut self, job: &Job) -> io::Result<()> {
        // A private /dev/shm serves semaphores, but would hide files that a user keeps there.
        let shared = Path::new(SHARED_MEMORY);
        let granted = job.policy.grants.iter().map(|grant| Path::new(&grant.path));
        let shared_folder = job.shared_folder.as_deref().map(Path::new);
        let may_cover = !granted
            .chain(shared_folder)
            .chain([&*self.folder])
            .any(|path| path.starts_with(shared));
        if may_cover && !self.shares_memory {
            self.shares_memory =
                namespace::bind_writable(&self.folder.join(SHARED_FOLDER), shared).is_ok();
        } else if !may_cover && self.shares_memory {
            namespace::unmount(shared)?;
            self.shares_memory = false;
        }
        let writable = job.policy.grants.iter().filter(|grant| grant.access == Access::Write);
        for path in writable.map(|grant| Path::new(&grant.path)).chain(shared_folder) {
            if path.is_dir() {
                namespace::bind_writable(path, path)?;
                self.opened.push(path.to_owned());
            }
        }
        Ok(())
    }

    /// Keeps a ruleset for the job's policy, or returns one for this job alone.
    fn prepare_ruleset(&mut self, job: &Job, extra: &[Grant]) -> io::Result<Option<Ruleset>> {
        let Some(abi) = self.features.landlock else {
            return Ok(None);
        };
        let policy = &job.policy;
        let is_one_off = !extra.is_empty() || job.opens_terminals;
        if !is_one_off && self.rulesets.iter().any(|(id, _)| *id == policy.id) {
            return Ok(None);
        }
        let ruleset = Ruleset::new(abi)?;
        for grant in policy.grants.iter().chain(extra) {
            ruleset.allow(grant.path.as_ref(), grant.access)?;
        }
        for name in [WORK_FOLDER, SHARED_FOLDER] {
            ruleset.allow(&self.folder.join(name), Access::Write)?;
        }
        if is_one_off {
            return Ok(Some(ruleset));
        }
        self.rulesets.truncate(KEPT_RULESETS - 1);
        self.rulesets.push_front((policy.id, ruleset));
        Ok(None)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if !self.features.namespaces {
            let _ = files::empty_folder(&self.folder).and_then(|()| fs::remove_dir(&self.folder));
        }
    }
}

fn c_strings(strings: &[OsString]) -> io::Result<Vec<CString>> {
    strings.iter().map(|string| Ok(CString::new(string.as_bytes())?)).collect()
}
