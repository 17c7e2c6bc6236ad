//! One direction of a dialogue. The judge holds both ends of both pipes, so nobody gets SIGPIPE,
//! and the listener sees the end of its input only when the judge decides.

use crate::os::poll::{self, Interest};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

/// With this much undelivered, the speaker is made to wait.
const MOST_PENDING: usize = 64 << 20;

pub struct Relay {
    from_speaker: PipeReader,
    speaker_end: PipeWriter,
    to_listener: Option<PipeWriter>,
    listener_end: PipeReader,
    pending: VecDeque<u8>,
    block: Box<[u8]>,
    pub total_bytes: u64,
}

impl Relay {
    pub fn new() -> io::Result<Self> {
        let ((from_speaker, speaker_end), (listener_end, to_listener)) = (io::pipe()?, io::pipe()?);
        poll::set_nonblocking(from_speaker.as_fd())?;
        poll::set_nonblocking(to_listener.as_fd())?;
        Ok(Self {
            from_speaker,
            speaker_end,
            to_listener: Some(to_listener),
            listener_end,
            pending: VecDeque::new(),
            block: vec![0; 64 << 10].into(),
            total_bytes: 0,
        })
    }

    pub fn speakers_stdout(&self) -> BorrowedFd<'_> {
        self.speaker_end.as_fd()
    }

    pub fn listeners_stdin(&self) -> io::Result<OwnedFd> {
        Ok(self.listener_end.try_clone()?.into())
    }

    pub fn interests(&self) -> impl Iterator<Item = Interest<'_>> {
        let reading =
            (self.pending.len() < MOST_PENDING).then(|| Interest::Read(self.from_speaker.as_fd()));
        let writer = self.to_listener.as_ref().filter(|_| !self.pending.is_empty());
        reading.into_iter().chain(writer.map(|writer| Interest::Write(writer.as_fd())))
    }

    /// Moves what can be moved without waiting, and returns what the speaker newly said.
    pub fn pump(&mut self) -> &[u8] {
        let has_room = self.pending.len() < MOST_PENDING;
        let length =
            if has_room { self.from_speaker.read(&mut self.block).unwrap_or(0) } else { 0 };
        self.total_bytes += length as u64;
        if let Some(writer) = &mut self.to_listener {
            self.pending.extend(&self.block[..length]);
            if !self.pending.is_empty() {
                let written = writer.write(self.pending.as_slices().0).unwrap_or(0);
                self.pending.drain(..written);
            }
        }
        &self.block[..length]
    }

    /// Whether all that was said has been passed on.
    pub fn is_delivered(&self) -> bool {
        self.pending.is_empty() && poll::unread_bytes(self.from_speaker.as_fd()) == 0
    }

    /// Whether the listener has read it all, too.
    pub fn is_consumed(&self) -> bool {
        self.is_delivered() && poll::unread_bytes(self.listener_end.as_fd()) == 0
    }

    /// Ends the listener's input. Whatever is said later is dropped.
    pub fn close(&mut self) {
        self.to_listener = None;
        self.pending = VecDeque::new();
    }

    pub fn is_closed(&self) -> bool {
        self.to_listener.is_none()
    }
}
