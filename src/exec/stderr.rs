//! Drains a job's stderr so that it never blocks the program. Both ends of it are kept in the
//! launcher's own memory, and the whole of a long one in a file of the judge's.

use super::MAX_STDERR_BYTES;
use crate::os::files;
use std::fs::File;
use std::io::Read;

/// The bytes kept of each end.
const KEPT: usize = 32 << 10;

pub struct StderrCapture<'a> {
    kept: Vec<u8>,
    dropped: usize,
    /// Written only once there is more than `kept` holds. `None` after a failed write.
    whole: Option<&'a File>,
}

impl<'a> StderrCapture<'a> {
    pub fn new(whole: &'a File) -> Self {
        Self { kept: Vec::new(), dropped: 0, whole: Some(whole) }
    }

    /// Returns whether there may be more.
    pub fn read_some(&mut self, pipe: impl Read) -> bool {
        let length_before = self.kept.len();
        // A pipe that does not block ends this with an error once it is empty.
        let read = pipe.take(KEPT as u64).read_to_end(&mut self.kept);
        let excess = self.kept.len().saturating_sub(2 * KEPT);
        if excess > 0 {
            self.save_from(length_before);
            self.kept.drain(KEPT..KEPT + excess);
            self.dropped += excess;
        }
        read.is_ok_and(|length| length > 0)
    }

    /// Adds to the file what was just read into `kept`. A failure costs only the copy.
    fn save_from(&mut self, start_of_new: usize) {
        let start = if self.dropped == 0 { 0 } else { start_of_new };
        let offset = self.dropped + start;
        let new = &self.kept[start..];
        let new = &new[..new.len().min(MAX_STDERR_BYTES.saturating_sub(offset))];
        self.whole.take_if(|file| files::write_at(file, new, offset as u64).is_err());
    }

    /// Reads the rest. Returns its two ends, and whether the file has what is missing between them.
    pub fn finish(mut self, mut pipe: impl Read) -> (Vec<u8>, bool) {
        while self.read_some(&mut pipe) {}
        if self.dropped > 0 {
            let note = format!("\n[{} bytes left out]\n", self.dropped);
            self.kept.splice(KEPT..KEPT, note.bytes());
        }
        (self.kept, self.dropped > 0 && self.whole.is_some())
    }
}
