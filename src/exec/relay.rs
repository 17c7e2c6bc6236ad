//! One direction of a conversation. The judge holds the reading end of both pipes, so nobody gets
//! SIGPIPE, and the listener sees the end of its input only when the judge decides.

use crate::os::pipes::{FromProgram, Stream, ToProgram};
use crate::os::poll::{AsSource, Interest};
use std::collections::VecDeque;
use std::io::{self, PipeWriter, Read};

/// With this much undelivered, the speaker is made to wait.
const MAX_PENDING: usize = 64 << 20;

pub struct Relay {
    from_speaker: FromProgram,
    to_listener: ToProgram,
    pending: VecDeque<u8>,
    block: Box<[u8]>,
    total_bytes: u64,
    /// What was never passed on, because the listener's input had been closed.
    dropped_bytes: u64,
    is_speaker_done: bool,
}

impl Relay {
    /// Also returns the speaker's stdout. Nobody else may keep that, or its closing would not show.
    pub(super) fn new() -> io::Result<(Self, PipeWriter)> {
        let (from_speaker, speaker_end) = FromProgram::open()?;
        let relay = Self {
            from_speaker,
            to_listener: ToProgram::open()?,
            pending: VecDeque::new(),
            block: vec![0; 64 << 10].into(),
            total_bytes: 0,
            dropped_bytes: 0,
            is_speaker_done: false,
        };
        Ok((relay, speaker_end))
    }

    pub(super) fn listeners_stdin(&self) -> Stream<'_> {
        self.to_listener.program_end()
    }

    fn can_read(&self) -> bool {
        !self.is_speaker_done && self.pending.len() < MAX_PENDING
    }

    /// One of these is ready when `pump` has something to do.
    pub(super) fn interests(&self) -> impl Iterator<Item = Interest<'_>> {
        let reading = self.can_read().then(|| Interest::Read(self.from_speaker.as_source()));
        let writing = match self.to_listener.room() {
            Some(room) if !self.pending.is_empty() => Some(Interest::Write(room)),
            _ => None,
        };
        reading.into_iter().chain(writing)
    }

    /// Moves what can be moved without waiting, and returns what the speaker newly said.
    pub(super) fn pump(&mut self) -> &[u8] {
        let mut length = 0;
        if self.can_read()
            && let Ok(read) = (&self.from_speaker).read(&mut self.block)
        {
            length = read;
            self.is_speaker_done = read == 0;
        }
        self.total_bytes += length as u64;
        if !self.is_closed() {
            self.pending.extend(&self.block[..length]);
            if !self.pending.is_empty() {
                let written = self.to_listener.write_some(self.pending.as_slices().0);
                self.pending.drain(..written);
            }
        } else {
            self.dropped_bytes += length as u64;
        }
        &self.block[..length]
    }

    /// All that the speaker has said.
    pub fn total_bytes(&self) -> u64 {
        self.total_bytes
    }

    /// How much of that the listener has not read.
    pub fn unheard_bytes(&self) -> u64 {
        let in_pipe = self.to_listener.unread_bytes();
        self.dropped_bytes + self.pending.len() as u64 + in_pipe
    }

    /// Whether the speaker has closed its output, by ending or on purpose.
    pub fn is_speaker_done(&self) -> bool {
        self.is_speaker_done
    }

    /// Whether all that was said has been passed on.
    pub fn is_delivered(&self) -> bool {
        self.pending.is_empty() && self.from_speaker.unread_bytes() == 0
    }

    /// Whether the listener has read it all, too.
    pub fn is_consumed(&self) -> bool {
        self.is_delivered() && self.to_listener.unread_bytes() == 0
    }

    /// Whether the listener is behind by more than a pipe holds. Without the judge in between, the
    /// speaker would have been made to wait.
    pub fn is_backed_up(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Ends the listener's input. Whatever is said later is dropped.
    pub fn close(&mut self) {
        self.to_listener.close();
        self.dropped_bytes += self.pending.len() as u64;
        self.pending = VecDeque::new();
    }

    pub fn is_closed(&self) -> bool {
        self.to_listener.room().is_none()
    }
}
