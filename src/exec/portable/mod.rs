//! The portable back end, which macOS uses: sessions, rlimits, `wait4` and samples.
//!
//! Only the `table` of processes differs between systems, so Linux can run and test all the rest.

#![allow(unsafe_code)]
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("judge runs on Linux, macOS and Windows");

mod family;
#[cfg(target_os = "macos")]
mod macos;
mod profile;
mod sandbox_exec;

#[cfg(target_os = "linux")]
use super::linux::procfs as table;
#[cfg(target_os = "macos")]
use macos as table;

pub use sandbox_exec::{PROBE_ARGUMENT, find_sandbox_exec, serve_as_probe};

use super::job::{Job, Probe, Report, is_overfull};
use super::meter::{CpuMeter, MemoryMeter, Usage};
use super::policy::{Access, Grant};
use super::unix::children::{self, Reaping, ResourceLimits, lower_limit};
use super::unix::protocol::{FOLDER_VARIABLES, Offer, SHARED_FOLDER, Setup, WORK_FOLDER};
use super::unix::supervise::{FileId, ProcessControl, Totals};
use super::unix::{signals, with_cost};
use super::watchdog::Sample;
use super::{Activity, Backend, Capabilities, MAX_TASKS};
use crate::error::Result;
use crate::model::Protection;
use crate::os::{files, poll};
use family::Family;
use rustix::process::Resource;
use sandbox_exec::SandboxExec;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Control {
    folder: PathBuf,
    folder_bytes: u64,
    /// Or why programs are not isolated.
    sandbox: std::result::Result<SandboxExec, String>,
    exits: File,
    family: Family,
    cpu: CpuMeter,
    memory: MemoryMeter,
}

impl Control {
    pub fn new(setup: &Setup) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("").tempdir_in(&setup.base)?;
        fs::create_dir(folder.path().join(WORK_FOLDER))?;
        fs::create_dir(folder.path().join(SHARED_FOLDER))?;
        // On Linux a limit of 1, unlike 0, also keeps dumps from crash reporters.
        lower_limit(Resource::Core, u64::from(cfg!(target_os = "linux")))?;
        let sandbox = match (&setup.sandbox_exec, setup.is_confined) {
            (_, false) => Err("the sandbox is off".into()),
            (None, true) => Err("this system has no sandbox-exec".into()),
            (Some(tool), true) => SandboxExec::prove(tool.as_ref(), folder.path()),
        };
        let (exits, notifier) = io::pipe()?;
        poll::set_nonblocking(exits.as_fd())?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
        signals::unblock_child_exits();
        Ok(Self {
            folder: folder.keep(),
            folder_bytes: 0,
            sandbox,
            exits: OwnedFd::from(exits).into(),
            family: Family::default(),
            cpu: CpuMeter::default(),
            memory: MemoryMeter::default(),
        })
    }

    fn capabilities(&self) -> Capabilities {
        let mut capabilities = Capabilities {
            backend: Backend::Portable,
            protections: Vec::new(),
            mechanisms: Vec::new(),
            shortfall: None,
            caveats: Vec::new(),
        };
        capabilities.shortfall = Some(match &self.sandbox {
            Ok(_) => {
                capabilities.protections = vec![Protection::Files, Protection::Network];
                capabilities.mechanisms.push("sandbox-exec".into());
                "no isolation of processes: only on Linux can none outlive its run".into()
            }
            Err(cause) => format!("no isolation of files, network, processes: {cause}"),
        });
        capabilities
    }

    fn command_for(&self, job: &Job, mut extra: Vec<Grant>) -> io::Result<Command> {
        let work = self.folder.join(WORK_FOLDER);
        let mut command = match &self.sandbox {
            Ok(sandbox) => {
                // Behind the tool, a missing program would look like one that failed.
                Path::new(&job.argv[0]).metadata()?;
                let writable = [work.as_os_str()].into_iter().chain(job.shared_folder.as_deref());
                extra.extend(
                    writable.map(|path| Grant { path: path.into(), access: Access::Write }),
                );
                let mut command = sandbox.command(job.policy.grants.iter().chain(&extra));
                command.arg(&job.argv[0]);
                command
            }
            Err(_) => Command::new(&job.argv[0]),
        };
        command.args(&job.argv[1..]).current_dir(&job.current_folder).env_clear();
        for entry in job.environment_in(&work, &FOLDER_VARIABLES) {
            let mut parts = entry.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
            command.env(parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        }
        Ok(command)
    }
}

impl ProcessControl for Control {
    fn offer(&self) -> Offer {
        Offer {
            folder: self.folder.clone().into(),
            capabilities: self.capabilities(),
            has_read_only_view: false,
        }
    }

    fn resize(&mut self, bytes: u64) -> io::Result<()> {
        self.folder_bytes = bytes;
        Ok(())
    }

    /// A terminal does not become the job's controlling one. On macOS, a program that had one could
    /// not die until the judge had read all of its output, while the judge waited for it to die.
    fn spawn(
        &mut self,
        job: &Job,
        extra: Vec<Grant>,
        [stdin, stdout, stderr]: [BorrowedFd; 3],
        _is_on_terminal: bool,
    ) -> io::Result<i32> {
        let mut command = self.command_for(job, extra)?;
        command.stdin(stdin.try_clone_to_owned()?);
        command.stdout(stdout.try_clone_to_owned()?);
        command.stderr(stderr.try_clone_to_owned()?);
        let limits = ResourceLimits::of(&job.limits);
        let prepare = move || {
            rustix::process::setsid()?;
            limits.apply()?;
            signals::set_mask(false);
            Ok(())
        };
        // SAFETY: `prepare` only makes system calls, and the launcher has no other thread.
        unsafe { command.pre_exec(prepare) };
        let first = children::spawn_when_free(|| command.spawn())?.id() as i32;
        self.family.begin(first);
        self.cpu = CpuMeter::default();
        self.memory = MemoryMeter::default();
        Ok(first)
    }

    fn exits(&self) -> &File {
        &self.exits
    }

    fn reap(&mut self) -> Reaping {
        match children::reap() {
            Reaping::Ended(reaped) => {
                self.cpu.add_reaped(reaped.cpu);
                self.memory.add_reaped(reaped.peak_memory);
                Reaping::Ended(reaped)
            }
            // Orphans go to the system's first process, so `wait4` knows nothing of them.
            Reaping::NoChildren if self.family.has_survivors() => Reaping::StillRunning,
            other => other,
        }
    }

    fn sample(&mut self, job: &Job) -> Sample {
        let ((processes, is_overfull), cost) = with_cost(|| {
            let processes = self.family.scan();
            let usages: Vec<Usage> = processes.iter().map(|process| process.usage).collect();
            self.cpu.sample(&usages);
            if self.memory.sample(&usages).is_some() {
                self.memory.add_measurement(table::shared_memory(&processes));
            }
            let shared = job.shared_folder.as_deref().map(Path::new);
            let mut folders = shared.into_iter().chain([self.folder.as_path()]);
            (processes, folders.any(|folder| is_overfull(folder, self.folder_bytes)))
        });
        let tasks: u64 = processes.iter().map(|process| process.threads).sum();
        Sample {
            cpu: self.cpu.so_far(),
            peak_memory: self.memory.peak,
            is_running: table::is_any_running(&processes),
            has_too_many_tasks: tasks > MAX_TASKS,
            is_overfull,
            cost,
        }
    }

    /// No portable call tells what a process is blocked on.
    fn probe(&mut self, _stdin: Option<FileId>) -> Probe {
        let processes = self.family.scan();
        // A job whose processes have all ended is about to be reported.
        let is_active =
            table::is_any_running(&processes) || processes.iter().all(table::Process::has_ended);
        let activity = if is_active { Activity::Running } else { Activity::Blocked };
        Probe { activity, cpu: self.cpu.so_far() }
    }

    fn kill_all(&mut self, first: i32) {
        // Found before any is killed, while each still has the parent that shows it to be the job's.
        let processes = self.family.scan();
        signals::kill(-first);
        processes.iter().for_each(|process| signals::kill(process.id));
    }

    fn totals(&self) -> Totals {
        Totals { cpu: self.cpu.total(), peak_memory: self.memory.peak, stack_bytes: 0 }
    }

    fn conclude(&mut self, report: Option<&Report>) -> Result<()> {
        match (&self.sandbox, report) {
            (Ok(_), Some(report)) => sandbox_exec::check_start(report),
            _ => Ok(()),
        }
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        let _ = files::empty_folder(&self.folder).and_then(|()| fs::remove_dir(&self.folder));
    }
}
