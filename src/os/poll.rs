//! Waiting on several descriptors.

use rustix::event::{PollFd, PollFlags, Timespec};
use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Interest<'a> {
    Read(BorrowedFd<'a>),
    Write(BorrowedFd<'a>),
}

/// Which of `interests` are ready or closed. None is after a time-out or a signal.
pub fn wait<'a>(
    interests: impl IntoIterator<Item = Interest<'a>>,
    timeout: Option<Duration>,
) -> io::Result<Vec<bool>> {
    let entry = |interest| match interest {
        Interest::Read(descriptor) => PollFd::from_borrowed_fd(descriptor, PollFlags::IN),
        Interest::Write(descriptor) => PollFd::from_borrowed_fd(descriptor, PollFlags::OUT),
    };
    let mut entries: Vec<PollFd> = interests.into_iter().map(entry).collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    match rustix::event::poll(&mut entries, timeout.as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(entries.iter().map(|e| !e.revents().is_empty()).collect())
}

pub fn set_nonblocking(descriptor: BorrowedFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(descriptor, true)?)
}

/// The bytes waiting in a pipe.
pub fn unread_bytes(descriptor: BorrowedFd) -> u64 {
    rustix::io::ioctl_fionread(descriptor).unwrap_or(0)
}
