//! Stopping work from another thread or a signal handler.

use crate::error::{Context, Error, Result};
use crate::os::poll::{self, Interest};
use std::io::{PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A switch that can be tested, or waited for beside other descriptors. Clones share it.
#[derive(Clone)]
pub struct Cancel(Arc<Switch>);

struct Switch {
    flag: Arc<AtomicBool>,
    reader: PipeReader,
    writer: PipeWriter,
    parent: Option<Cancel>,
}

impl Cancel {
    pub fn new() -> Result<Self> {
        Self::under(None)
    }

    /// A switch that also trips when this one does.
    pub fn child(&self) -> Result<Self> {
        Self::under(Some(self.clone()))
    }

    fn under(parent: Option<Self>) -> Result<Self> {
        let (reader, writer) = std::io::pipe().doing("make a pipe")?;
        Ok(Self(Arc::new(Switch { flag: Arc::default(), reader, writer, parent })))
    }

    /// Trips on Ctrl-C, termination or hang-up. A second signal exits at once with `status`.
    pub fn on_signals(&self, status: i32) -> std::io::Result<()> {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        let signalled = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            if signal == SIGHUP && crate::os::signals::is_ignored(signal) {
                continue; // Started under nohup.
            }
            signal_hook::flag::register_conditional_shutdown(signal, status, signalled.clone())?;
            signal_hook::flag::register(signal, signalled.clone())?;
            signal_hook::flag::register(signal, self.0.flag.clone())?;
            signal_hook::low_level::pipe::register(signal, self.0.writer.try_clone()?)?;
        }
        Ok(())
    }

    pub fn cancel(&self) {
        if !self.0.flag.swap(true, Ordering::SeqCst) {
            // The pipe is empty and its reader alive, so this cannot fail.
            let _ = (&self.0.writer).write(&[0]);
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.chain().any(|switch| switch.flag.load(Ordering::SeqCst))
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Sleeps until it trips.
    pub fn wait(&self) -> Result<()> {
        while !self.is_cancelled() {
            poll::wait(self.descriptors().map(Interest::Read), None).doing("wait")?;
        }
        Ok(())
    }

    /// Sleeps for at most `length`, and returns whether it has tripped.
    pub fn wait_for(&self, length: Duration) -> bool {
        if poll::wait(self.descriptors().map(Interest::Read), Some(length)).is_err() {
            std::thread::sleep(length);
        }
        self.is_cancelled()
    }

    /// Descriptors of which one is readable once cancelled.
    pub fn descriptors(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.chain().map(|switch| switch.reader.as_fd())
    }

    fn chain(&self) -> impl Iterator<Item = &Switch> {
        std::iter::successors(Some(&*self.0), |switch| Some(&*switch.parent.as_ref()?.0))
    }
}
