//! The few facts about files, signals and waiting that differ from one system to another.

pub mod changes;
pub mod files;
pub mod poll;
pub mod signals;
pub mod terminal;

use std::io;
use std::net::{IpAddr, UdpSocket};
use std::thread::{Builder, Scope, ScopedJoinHandle};

/// Makes this process yield the processor to all others.
pub fn lower_priority() {
    let _ = rustix::process::nice(19);
}

pub fn machine_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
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

/// Whether the machine ran short of something or failed, whichever file was in use.
pub fn is_shortage(error: &io::Error) -> bool {
    use libc::{EAGAIN, EDQUOT, EFBIG, EIO, EMFILE, ENFILE, ENOMEM, ENOSPC};
    let codes = [EAGAIN, EDQUOT, EFBIG, EIO, EMFILE, ENFILE, ENOMEM, ENOSPC];
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Names the inherited limit that usually causes `error`.
pub fn ulimit_behind(error: &io::Error) -> Option<&'static str> {
    match error.raw_os_error()? {
        libc::EAGAIN => Some("`ulimit -u` may allow too few processes and threads"),
        libc::EMFILE => Some("`ulimit -n` allows too few open files"),
        libc::ENOMEM => Some("`ulimit -v` may allow too little memory"),
        libc::EFBIG => Some("`ulimit -f` may allow only smaller files"),
        _ => None,
    }
}
