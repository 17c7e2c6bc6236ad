//! A PostgreSQL server for one test, which listens only on a socket in its own folder.

use crate::common::{skip, wait_until};
use rustix::process::{Pid, Signal, geteuid, kill_process};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

pub const PASSWORD: &str = "the-password-of-the-database";
/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Postgres {
    folder: TempDir,
    programs: PathBuf,
    process: Option<Child>,
}

impl Postgres {
    /// `None`, with the test skipped, if it is not installed.
    pub fn new() -> Option<Self> {
        let on_path = std::env::split_paths(&std::env::var_os("PATH")?).collect::<Vec<_>>();
        let mut folders =
            on_path.into_iter().chain(glob::glob("/usr/lib/postgresql/*/bin").ok()?.flatten());
        let Some(programs) = folders.find(|folder| folder.join("initdb").is_file()) else {
            skip("PostgreSQL is not installed");
            return None;
        };
        let mut postgres = Self { folder: tempfile::tempdir().unwrap(), programs, process: None };
        if geteuid().is_root() {
            std::os::unix::fs::chown(postgres.folder.path(), Some(NOBODY), None).unwrap();
        }
        let flags = ["-D", "data", "-U", "judge", "--no-sync", "--no-locale", "-E", "UTF8"];
        let made = postgres.command("initdb").args(flags).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        postgres.start();
        Some(postgres)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(self.folder.path());
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    pub fn url(&self) -> String {
        let host = self.folder.path().to_str().unwrap().replace('/', "%2F");
        format!("postgres://judge:{PASSWORD}@{host}/postgres")
    }

    pub fn start(&mut self) {
        let url = self.url();
        wait_until("PostgreSQL answers", || {
            // It refuses to start while processes of a killed one are still ending.
            if self.process.as_mut().is_none_or(|process| process.try_wait().unwrap().is_some()) {
                let mut command = self.command("postgres");
                command.args(["-D", "data", "-h", "", "-B", "128", "-k"]).arg(self.folder.path());
                self.process =
                    Some(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
            }
            ::postgres::Client::connect(&url, ::postgres::NoTls).is_ok()
        });
    }

    /// Ends all of its processes at once, with nothing written, as a crash would.
    pub fn crash(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = kill_process(Pid::from_child(&process), Signal::QUIT);
            process.wait().unwrap();
        }
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}
