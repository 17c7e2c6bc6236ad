//! The few facts about files, signals and waiting that differ from one system to another.
//!
//! `unix` and `windows` offer the same names, and one of them is chosen here.

pub mod changes;
pub mod files;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

pub use system::{is_shortage, machine_name, ulimit_behind};
pub use system::{paths, pipes, poll, process, signals, terminal};

use std::io;
use std::net::{IpAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::thread::{Builder, Scope, ScopedJoinHandle};

pub use process::become_program;

/// The environment variable that chooses the back end.
pub const BACKEND_VARIABLE: &str = "JUDGE_BACKEND";

/// Whether to use what only Linux has. Linux can be told to do without, so that the code for macOS
/// can be tested there.
pub fn uses_linux_features() -> bool {
    static IS_DECLINED: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os(BACKEND_VARIABLE).is_some_and(|name| name == "portable"));
    cfg!(target_os = "linux") && !*IS_DECLINED
}

pub trait RealPath {
    /// The full path with no link left in it. Use this in place of `canonicalize`, whose result on
    /// Windows has a prefix that compilers do not understand.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        self.canonicalize().map(paths::simplified)
    }
}

/// `path` as a name for a case or an archive's entry, which has the same slashes on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A path that starts the running program again.
pub fn own_executable() -> PathBuf {
    if cfg!(target_os = "linux") {
        // This works even after an upgrade has replaced the file.
        return "/proc/self/exe".into();
    }
    std::env::current_exe().unwrap_or_else(|_| "judge".into())
}

/// The address by which other machines are most likely to reach this one.
pub fn network_address() -> Option<IpAddr> {
    // Connecting a UDP socket sends nothing; it only chooses a route. That address is reserved for examples.
    let socket = UdpSocket::bind("0.0.0.0:0").ok()?;
    socket.connect("192.0.2.1:9").ok()?;
    Some(socket.local_addr().ok()?.ip())
}

/// As `Scope::spawn`, which panics when the system refuses a thread.
pub fn spawn_scoped<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    Builder::new().spawn_scoped(scope, work)
}
