//! Isolation by macOS's `sandbox-exec`. Apple does not document it, so it is used only after a
//! probe has been allowed and denied just what it should be.

use super::profile;
use crate::error::{Error, Result};
use crate::exec::job::Report;
use crate::exec::policy::{Access, Grant};
use crate::exec::unix::protocol::WORK_FOLDER;
use crate::exec::{Exit, PolicyBuilder, Secrets};
use crate::os::files;
use std::fs;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const PROBE_ARGUMENT: &str = "--serve-as-sandbox-probe";
const TOOL: &str = "sandbox-exec";
const PROBE_TIMEOUT: Duration = Duration::from_secs(20);
const GRANTED_FILE: &str = "granted";
const SECRET_FILE: &str = "secret";
const FORBIDDEN_FILE: &str = "forbidden";

/// What the probe reports, by exiting with `FIRST_STATUS` plus the index.
const FINDINGS: [&str; 5] = [
    "did all that it should",
    "denied what it should allow",
    "let a program read a secret file",
    "let a program write outside its folder",
    "let a program reach the network",
];
/// Neither a tool that does nothing nor one that fails exits with this.
const FIRST_STATUS: i32 = 100;

/// The system's own, or else one on the `PATH`.
pub fn find_sandbox_exec() -> Option<PathBuf> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::iter::once("/usr/bin".into()).chain(std::env::split_paths(&search_path));
    let mut candidates = folders.map(|folder: PathBuf| folder.join(TOOL));
    candidates.find(|path| path.is_absolute() && files::is_executable(path))
}

pub struct SandboxExec(PathBuf);

impl SandboxExec {
    /// Tries `tool` on files in the launcher's `folder`. The error says why it cannot be trusted.
    pub fn prove(tool: &Path, folder: &Path) -> std::result::Result<Self, String> {
        let sandbox = Self(tool.to_owned());
        let status = sandbox.run_probe(folder);
        let _ = files::empty_folder(&folder.join(WORK_FOLDER));
        let status = status.map_err(|error| format!("{TOOL} could not be tried: {error}"))?;
        let index = status.and_then(|status| usize::try_from(status - FIRST_STATUS).ok());
        match index {
            Some(0) => Ok(sandbox),
            Some(index) if index < FINDINGS.len() => Err(format!("{TOOL} {}", FINDINGS[index])),
            _ => Err(format!("{TOOL} does not work here")),
        }
    }

    /// The tool, to which a program and its arguments are to be added.
    pub fn command<'a>(&self, grants: impl Iterator<Item = &'a Grant>) -> Command {
        let mut command = Command::new(&self.0);
        command.args(profile::arguments(grants));
        command
    }

    fn run_probe(&self, folder: &Path) -> io::Result<Option<i32>> {
        let executable = std::env::current_exe()?;
        let work = folder.join(WORK_FOLDER);
        fs::write(folder.join(GRANTED_FILE), "")?;
        fs::write(folder.join(SECRET_FILE), "")?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let secrets = Secrets::new([folder]);
        let mut policy = PolicyBuilder::new(&secrets);
        policy.read(&executable);
        policy.read(&folder.join(GRANTED_FILE));
        let writable = Grant { path: work.clone().into(), access: Access::Write };
        let mut command = self.command(policy.finish().grants.iter().chain([&writable]));
        command.arg(executable).arg(PROBE_ARGUMENT).arg(listener.local_addr()?.to_string());
        command.current_dir(work).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut probe = command.spawn()?;
        let started = Instant::now();
        while started.elapsed() < PROBE_TIMEOUT {
            if let Some(status) = probe.try_wait()? {
                return Ok(status.code());
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        probe.kill()?;
        probe.wait()?;
        Err(io::ErrorKind::TimedOut.into())
    }
}

/// The probe's own work, in the working folder. Returns its exit status.
pub fn serve_as_probe() -> i32 {
    let above = Path::new("..");
    let listener: Option<SocketAddr> = std::env::args().nth(2).and_then(|text| text.parse().ok());
    let Some(listener) = listener else { return 1 };
    let failures = [
        fs::read(above.join(GRANTED_FILE)).and_then(|_| fs::write("own", "text")).is_err(),
        fs::read(above.join(SECRET_FILE)).is_ok(),
        fs::write(above.join(FORBIDDEN_FILE), "").is_ok(),
        TcpStream::connect_timeout(&listener, PROBE_TIMEOUT / 4).is_ok(),
    ];
    let first_failure = failures.iter().position(|has_failed| *has_failed);
    FIRST_STATUS + first_failure.map_or(0, |index| index as i32 + 1)
}

/// An error if it was the tool that failed, before it came to start the job's program.
pub fn check_start(report: &Report) -> Result<()> {
    // These are the statuses of sysexits(3).
    if matches!(report.exit, Exit::Exited(64..=78)) && report.stderr.starts_with(TOOL.as_bytes()) {
        let complaint = String::from_utf8_lossy(&report.stderr);
        let message = format!("{}; `--sandbox off` runs without it", complaint.trim_end());
        return Err(Error::machine(message));
    }
    Ok(())
}
