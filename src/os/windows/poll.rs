//! Waiting on several things. No one call of Windows waits on pipes, sockets and flags together, so
//! each is asked in turn: without a pause at first, and then less and less often.

use super::calls;
use std::fs::File;
use std::io;
use std::net::{TcpListener, TcpStream};
use std::os::windows::io::AsSocket;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// In a dialogue the reply usually comes within this, which is about the shortest sleep on offer.
const EAGER_PERIOD: Duration = Duration::from_micros(500);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// Something that can be waited for.
pub type Source<'a> = &'a dyn Ready;

pub trait Ready {
    fn is_ready(&self) -> bool;
}

pub trait AsSource {
    fn as_source(&self) -> Source<'_>;
}

impl<T: Ready> AsSource for T {
    fn as_source(&self) -> Source<'_> {
        self
    }
}

#[derive(Clone, Copy)]
pub enum Interest<'a> {
    Read(Source<'a>),
    Write(Source<'a>),
}

/// Which of `interests` are ready or closed. None is after a time-out.
pub fn wait<'a>(
    interests: impl IntoIterator<Item = Interest<'a>>,
    timeout: Option<Duration>,
) -> io::Result<Vec<bool>> {
    let source = |(Interest::Read(source) | Interest::Write(source))| source;
    let sources: Vec<Source> = interests.into_iter().map(source).collect();
    let started = Instant::now();
    loop {
        let ready: Vec<bool> = sources.iter().map(|source| source.is_ready()).collect();
        let waited = started.elapsed();
        let left = timeout.map_or(Duration::MAX, |timeout| timeout.saturating_sub(waited));
        if ready.contains(&true) || left.is_zero() {
            return Ok(ready);
        }
        if waited < EAGER_PERIOD {
            std::thread::yield_now();
        } else {
            std::thread::sleep((waited / 8).min(LONGEST_PAUSE).min(left));
        }
    }
}

/// A flag that can be waited for. Once raised, it stays ready. Clones share it.
#[derive(Clone)]
pub struct Flag(Arc<AtomicBool>);

impl Flag {
    pub fn new() -> io::Result<Self> {
        Ok(Self(Arc::default()))
    }

    pub fn raise(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }
}

impl Ready for Flag {
    fn is_ready(&self) -> bool {
        self.is_raised()
    }
}

impl Ready for TcpListener {
    fn is_ready(&self) -> bool {
        calls::is_readable(self.as_socket())
    }
}

impl Ready for TcpStream {
    fn is_ready(&self) -> bool {
        calls::is_readable(self.as_socket())
    }
}

impl Ready for File {
    /// A read of the console may yet block, but Ctrl-C ends it.
    fn is_ready(&self) -> bool {
        true
    }
}
