//! Drains a job's stderr so that it never blocks the program. Both ends of it are kept in the
//! launcher's own memory, and the whole of a long one in a file.

use crate::exec::MAX_STDERR_BYTES;
use crate::os::{files, poll};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

/// The bytes kept of each end.
const KEPT: usize = 32 << 10;

pub struct StderrCapture {
    reader: PipeReader,
    /// Holding this open spares a wake-up when the program closes its own.
    pub writer: PipeWriter,
    kept: Vec<u8>,
    dropped: usize,
    /// Made only once there is more than `kept` holds.
    whole: Option<File>,
}

impl StderrCapture {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        poll::set_nonblocking(reader.as_fd())?;
        Ok(Self { reader, writer, kept: Vec::new(), dropped: 0, whole: None })
    }

    /// Returns whether there may be more.
    pub fn read_some(&mut self) -> bool {
        let length_before = self.kept.len();
        // The pipe does not block, so this ends with an error once it is empty.
        let read = (&self.reader).take(KEPT as u64).read_to_end(&mut self.kept);
        let excess = self.kept.len().saturating_sub(2 * KEPT);
        if excess > 0 {
            self.save_from(length_before);
            self.kept.drain(KEPT..KEPT + excess);
            self.dropped += excess;
        }
        read.is_ok_and(|length| length > 0)
    }

    /// Adds to the file what was just read into `kept`. A failure costs only the copy.
    fn save_from(&mut self, mut start: usize) {
        if self.dropped == 0 {
            self.whole = files::memory_file().ok();
            start = 0;
        }
        let room = MAX_STDERR_BYTES.saturating_sub(self.dropped + start);
        let new = &self.kept[start..];
        self.whole.take_if(|file| file.write_all(&new[..new.len().min(room)]).is_err());
    }

    /// Its two ends, and the file if anything is missing between them.
    pub fn finish(mut self) -> (Vec<u8>, Option<File>) {
        while self.read_some() {}
        if self.dropped > 0 {
            let note = format!("\n[{} bytes left out]\n", self.dropped);
            self.kept.splice(KEPT..KEPT, note.bytes());
        }
        (self.kept, self.whole)
    }
}

impl AsFd for StderrCapture {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}
