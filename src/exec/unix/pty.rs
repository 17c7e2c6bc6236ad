//! A pseudo-terminal, at which the judge types and a program prints.

use crate::os::poll::{self, Interest};
use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{
    InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Winsize, tcgetattr,
    tcsetattr, tcsetwinsize,
};
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::time::Duration;

/// Ctrl-D: the end of the input at the start of a line, and elsewhere "pass on what is typed".
pub const END_OF_FILE: u8 = 4;
/// The kernel drops what is typed past 4095 bytes of one line, or on macOS past 1023.
const LONGEST_PIECE: usize = if cfg!(target_os = "linux") { 4000 } else { 1000 };

pub struct Pty {
    /// The keyboard and the screen. It never blocks.
    pub user_end: File,
    pub program_end: OwnedFd,
    /// What `/dev/stdin` leads to.
    pub path: PathBuf,
}

impl Pty {
    /// A terminal that passes text on line by line, and neither echoes nor edits it.
    pub fn open() -> io::Result<Self> {
        let (user_end, program_end) = open_both_ends()?;
        let mut modes = tcgetattr(&program_end)?;
        modes.input_modes = InputModes::empty();
        modes.output_modes = OutputModes::empty();
        modes.local_modes = LocalModes::ICANON;
        modes.special_codes[SpecialCodeIndex::VERASE] = libc::_POSIX_VDISABLE;
        modes.special_codes[SpecialCodeIndex::VKILL] = libc::_POSIX_VDISABLE;
        tcsetattr(&program_end, OptionalActions::Now, &modes)?;
        tcsetwinsize(&user_end, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })?;
        poll::set_nonblocking(user_end.as_fd())?;
        let path = OsString::from_vec(ptsname(&user_end, Vec::new())?.into_bytes()).into();
        Ok(Self { user_end: user_end.into(), program_end, path })
    }

    /// Whether the program has yet to read something typed. Unlike FIONREAD, polling first waits
    /// for what the kernel still has in transit.
    pub fn has_unread_input(&self) -> io::Result<bool> {
        Ok(poll::wait([Interest::Read(self.program_end.as_fd())], Some(Duration::ZERO))?[0])
    }

    /// Whether the program has asked for single keys, as line editors do.
    pub fn is_raw(&self) -> bool {
        tcgetattr(&self.program_end)
            .is_ok_and(|modes| !modes.local_modes.contains(LocalModes::ICANON))
    }

    /// The keys that enter `line`, however long it is.
    pub fn keys_for(&self, line: &[u8]) -> Vec<u8> {
        let separator: &[u8] = if self.is_raw() { &[] } else { &[END_OF_FILE] };
        let mut keys = line.chunks(LONGEST_PIECE).collect::<Vec<_>>().join(separator);
        keys.push(b'\n');
        keys
    }
}

fn open_both_ends() -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY;
    #[cfg(target_os = "linux")]
    if crate::os::uses_linux_features() {
        let flags = flags | OpenptFlags::CLOEXEC;
        let user_end = openpt(flags)?;
        unlockpt(&user_end)?;
        let program_end = rustix::pty::ioctl_tiocgptpeer(&user_end, flags)?;
        return Ok((user_end, program_end));
    }
    let user_end = openpt(flags)?;
    fcntl_setfd(&user_end, FdFlags::CLOEXEC)?;
    grantpt(&user_end)?;
    unlockpt(&user_end)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let program_end = rustix::fs::open(ptsname(&user_end, Vec::new())?, flags, Mode::empty())?;
    Ok((user_end, program_end))
}
