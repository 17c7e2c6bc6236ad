//! Pipes between the judge and a program. The judge's ends never block.

use super::poll::{Source, set_nonblocking};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

/// A file, pipe or terminal, to be a program's stdin, stdout or stderr.
pub type Stream<'a> = BorrowedFd<'a>;

pub fn stream_of(open: &impl AsFd) -> Stream<'_> {
    open.as_fd()
}

pub struct FromProgram(PipeReader);

impl FromProgram {
    /// Also returns the program's end. Nobody else may keep that, or its closing would not show.
    pub fn open() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        set_nonblocking(reader.as_fd())?;
        Ok((Self(reader), writer))
    }

    pub fn unread_bytes(&self) -> u64 {
        rustix::io::ioctl_fionread(&self.0).unwrap_or(0)
    }
}

impl Read for &FromProgram {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        (&self.0).read(target)
    }
}

impl AsFd for FromProgram {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// The judge keeps the program's end too, so a write never fails for want of a reader.
pub struct ToProgram {
    writer: Option<PipeWriter>,
    program_end: PipeReader,
}

impl ToProgram {
    pub fn open() -> io::Result<Self> {
        let (program_end, writer) = io::pipe()?;
        set_nonblocking(writer.as_fd())?;
        Ok(Self { writer: Some(writer), program_end })
    }

    pub fn program_end(&self) -> Stream<'_> {
        self.program_end.as_fd()
    }

    /// Writes as much as there is room for, and returns how much that was.
    pub fn write_some(&mut self, bytes: &[u8]) -> usize {
        self.writer.as_mut().and_then(|writer| writer.write(bytes).ok()).unwrap_or(0)
    }

    /// Writable when there is room. `None` once it is closed.
    pub fn room(&self) -> Option<Source<'_>> {
        self.writer.as_ref().map(AsFd::as_fd)
    }

    /// How much of what was written the program has yet to read.
    pub fn unread_bytes(&self) -> u64 {
        rustix::io::ioctl_fionread(&self.program_end).unwrap_or(0)
    }

    /// The program sees the end of its input once it has read what was written.
    pub fn close(&mut self) {
        self.writer = None;
    }
}
