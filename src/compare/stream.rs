//! A buffered reader that knows its offset.

use std::io::{self, Read};

const FIRST_BLOCK: usize = 2 << 10;
const LARGEST_BLOCK: usize = 128 << 10;

pub struct Stream<R> {
    source: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The offset of the buffer's first byte.
    base: u64,
    has_ended: bool,
}

impl<R: Read> Stream<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), start: 0, end: 0, base: 0, has_ended: false }
    }

    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    /// The buffered bytes; empty only at the end.
    #[inline]
    pub fn fill(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end && !self.has_ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        // Most cases are tiny, so the buffer grows only as it is filled.
        if self.end == self.buffer.len() {
            self.buffer.resize((self.end * 8).clamp(FIRST_BLOCK, LARGEST_BLOCK), 0);
        }
        self.base += self.end as u64;
        self.end = self.source.read(&mut self.buffer)?;
        self.start = 0;
        self.has_ended = self.end == 0;
        Ok(())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.fill()?.first().copied())
    }

    pub fn advance(&mut self, length: usize) {
        self.start += length;
    }

    /// Passes white space, and counts the line ends in it.
    pub fn skip_space(&mut self) -> io::Result<usize> {
        let mut line_ends = 0;
        self.consume_while(super::is_space, |bytes| {
            line_ends += memchr::memchr_iter(b'\n', bytes).count()
        })?;
        Ok(line_ends)
    }

    #[inline]
    pub fn consume_while(
        &mut self,
        test: impl Fn(u8) -> bool,
        mut see: impl FnMut(&[u8]),
    ) -> io::Result<()> {
        loop {
            let block = self.fill()?;
            let length = block.iter().take_while(|&&byte| test(byte)).count();
            let is_done = length < block.len() || block.is_empty();
            see(&block[..length]);
            self.advance(length);
            if is_done {
                return Ok(());
            }
        }
    }
}
