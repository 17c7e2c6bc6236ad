//! Pipes between the judge and a program. The judge's ends never block.

use super::calls;
use super::poll::{Ready, Source};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::windows::io::{AsHandle, BorrowedHandle, OwnedHandle};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

/// What a pipe holds on Linux.
const CAPACITY: usize = 64 << 10;

/// A file, pipe or console, to be a program's stdin, stdout or stderr.
pub type Stream<'a> = BorrowedHandle<'a>;

pub fn stream_of(open: &impl AsHandle) -> Stream<'_> {
    open.as_handle()
}

pub struct FromProgram(PipeReader);

impl FromProgram {
    /// Also returns the program's end. Nobody else may keep that, or its closing would not show.
    pub fn open() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = calls::pipe(CAPACITY)?;
        Ok((Self(reader), writer))
    }

    pub fn unread_bytes(&self) -> u64 {
        calls::peek(&self.0).unwrap_or(0).into()
    }
}

impl Read for &FromProgram {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        if !self.is_ready() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        (&self.0).read(target)
    }
}

impl Ready for FromProgram {
    fn is_ready(&self) -> bool {
        !matches!(calls::peek(&self.0), Ok(0))
    }
}

/// A write to a pipe may block, so a thread makes it. Looking into the program's end would block
/// too while the program reads, so that thread also counts what has been read.
pub struct ToProgram {
    queue: Option<Sender<Vec<u8>>>,
    unread: Arc<AtomicUsize>,
    /// Closing it, once the program has ended, fails the thread's write and so ends the thread.
    program_end: PipeReader,
}

impl ToProgram {
    pub fn open() -> io::Result<Self> {
        let (program_end, writer) = calls::pipe(CAPACITY)?;
        let (queue, queued) = mpsc::channel();
        let unread = Arc::<AtomicUsize>::default();
        let counter = unread.clone();
        let pipe = File::from(OwnedHandle::from(writer));
        std::thread::Builder::new().spawn(move || deliver(&queued, pipe, &counter))?;
        Ok(Self { queue: Some(queue), unread, program_end })
    }

    pub fn program_end(&self) -> Stream<'_> {
        self.program_end.as_handle()
    }

    /// Writes as much as there is room for, and returns how much that was.
    pub fn write_some(&mut self, bytes: &[u8]) -> usize {
        let length = bytes.len().min(CAPACITY - self.unread.load(Ordering::SeqCst));
        let Some(queue) = self.queue.as_ref().filter(|_| length > 0) else { return 0 };
        self.unread.fetch_add(length, Ordering::SeqCst);
        queue.send(bytes[..length].to_vec()).map_or(0, |()| length)
    }

    /// Ready when there is room. `None` once it is closed.
    pub fn room(&self) -> Option<Source<'_>> {
        self.queue.as_ref().map(|_| self as Source)
    }

    /// At least as much as the program has yet to read, and 0 soon after it has read everything.
    pub fn unread_bytes(&self) -> u64 {
        self.unread.load(Ordering::SeqCst) as u64
    }

    /// The program sees the end of its input once it has read what was written.
    pub fn close(&mut self) {
        self.queue = None;
    }
}

impl Ready for ToProgram {
    fn is_ready(&self) -> bool {
        self.unread.load(Ordering::SeqCst) < CAPACITY
    }
}

fn deliver(queued: &Receiver<Vec<u8>>, mut pipe: File, unread: &AtomicUsize) -> io::Result<()> {
    while let Ok(mut bytes) = queued.recv() {
        bytes.extend(queued.try_iter().flatten());
        pipe.write_all(&bytes)?;
        // For a pipe, this returns when the other end has read everything.
        pipe.sync_all()?;
        unread.fetch_sub(bytes.len(), Ordering::SeqCst);
    }
    Ok(())
}
