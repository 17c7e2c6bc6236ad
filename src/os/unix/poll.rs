//! Waiting on several descriptors.

use rustix::event::{PollFd, PollFlags, Timespec};
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Something that can be waited for.
pub type Source<'a> = BorrowedFd<'a>;

pub trait AsSource {
    fn as_source(&self) -> Source<'_>;
}

impl<T: AsFd> AsSource for T {
    fn as_source(&self) -> Source<'_> {
        self.as_fd()
    }
}

#[derive(Clone, Copy)]
pub enum Interest<'a> {
    Read(Source<'a>),
    Write(Source<'a>),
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

/// A flag that can be waited for. Once raised, it stays readable.
pub struct Flag {
    pub(super) is_raised: Arc<AtomicBool>,
    reader: PipeReader,
    pub(super) writer: PipeWriter,
}

impl Flag {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Ok(Self { is_raised: Arc::default(), reader, writer })
    }

    pub fn raise(&self) {
        if !self.is_raised.swap(true, Ordering::SeqCst) {
            // The pipe is empty and its reader alive, so this cannot fail.
            let _ = (&self.writer).write(&[0]);
        }
    }

    pub fn is_raised(&self) -> bool {
        self.is_raised.load(Ordering::SeqCst)
    }
}

impl AsFd for Flag {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}
