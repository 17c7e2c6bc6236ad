//! Drains a job's stderr so that it never blocks the program, and keeps both ends of it.

use crate::os::poll;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};

/// The bytes kept of each end.
const KEPT: usize = 32 << 10;

pub struct StderrCapture {
    reader: PipeReader,
    /// Holding this open spares a wake-up when the program closes its own.
    pub writer: PipeWriter,
    kept: Vec<u8>,
    dropped: usize,
}

impl StderrCapture {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        poll::set_nonblocking(reader.as_fd())?;
        Ok(Self { reader, writer, kept: Vec::new(), dropped: 0 })
    }

    /// Returns whether there may be more.
    pub fn read_some(&mut self) -> bool {
        // The pipe does not block, so this ends with an error once it is empty.
        let read = (&self.reader).take(KEPT as u64).read_to_end(&mut self.kept);
        let excess = self.kept.len().saturating_sub(2 * KEPT);
        if excess > 0 {
            self.kept.drain(KEPT..KEPT + excess);
            self.dropped += excess;
        }
        read.is_ok_and(|length| length > 0)
    }

    pub fn finish(mut self) -> Vec<u8> {
        while self.read_some() {}
        if self.dropped > 0 {
            let note = format!("\n[{} bytes left out]\n", self.dropped);
            self.kept.splice(KEPT..KEPT, note.bytes());
        }
        self.kept
    }
}

impl AsFd for StderrCapture {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}
