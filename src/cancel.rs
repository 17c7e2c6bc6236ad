//! Stopping work from another thread or a signal handler.

use crate::error::{Context, Error, Result};
use crate::os::poll::{self, AsSource, Flag, Interest, Source};
use std::sync::Arc;
use std::time::Duration;

/// A switch that can be tested, or waited for beside other things. Clones share it.
#[derive(Clone)]
pub struct Cancel(Arc<Switch>);

struct Switch {
    flag: Flag,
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
        let flag = Flag::new().doing("make a pipe")?;
        Ok(Self(Arc::new(Switch { flag, parent })))
    }

    /// Trips on Ctrl-C, termination or hang-up. A second signal exits at once with `status`.
    pub fn on_signals(&self, status: i32) -> std::io::Result<()> {
        crate::os::signals::raise_on_interrupt(&self.0.flag, status)
    }

    pub fn cancel(&self) {
        self.0.flag.raise();
    }

    pub fn is_cancelled(&self) -> bool {
        self.chain().any(|switch| switch.flag.is_raised())
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Sleeps until it trips.
    pub fn wait(&self) -> Result<()> {
        while !self.is_cancelled() {
            poll::wait(self.sources().map(Interest::Read), None).doing("wait")?;
        }
        Ok(())
    }

    /// Sleeps for at most `length`, and returns whether it has tripped.
    pub fn wait_for(&self, length: Duration) -> bool {
        if poll::wait(self.sources().map(Interest::Read), Some(length)).is_err() {
            std::thread::sleep(length);
        }
        self.is_cancelled()
    }

    /// One of these is readable once cancelled.
    pub fn sources(&self) -> impl Iterator<Item = Source<'_>> {
        self.chain().map(|switch| switch.flag.as_source())
    }

    fn chain(&self) -> impl Iterator<Item = &Switch> {
        std::iter::successors(Some(&*self.0), |switch| Some(&*switch.parent.as_ref()?.0))
    }
}
