//! Reads a few lines out of a text of any size, in constant memory.

use crate::model::{Excerpt, ShownLine};
use std::io::{self, BufRead, BufReader, Read};

/// The bytes kept of a line.
const KEPT: u64 = 800;
const BLOCK: usize = 64 << 10;

/// A place in a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    /// From 1.
    pub line: u64,
    /// In characters, from 1.
    pub column: u64,
    /// Within the line, from 0.
    pub byte: u64,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1, byte: 0 };

    pub fn of(offset: u64, source: impl Read) -> io::Result<Self> {
        let mut position = Self::START;
        each_block(source.take(offset), |block| {
            let last_break = memchr::memrchr(b'\n', block);
            if last_break.is_some() {
                let line = position.line + memchr::memchr_iter(b'\n', block).count() as u64;
                position = Self { line, ..Self::START };
            }
            let tail = &block[last_break.map_or(0, |index| index + 1)..];
            position.byte += tail.len() as u64;
            position.column += tail.iter().filter(|&&byte| !is_continuation(byte)).count() as u64;
        })?;
        Ok(position)
    }

    /// The first byte that an excerpt keeps of this position's line.
    fn first_kept(self) -> u64 {
        self.byte.saturating_sub(KEPT / 2)
    }

    /// Where this position is within its kept line.
    pub fn index(self) -> usize {
        (self.byte - self.first_kept()) as usize
    }
}

pub fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The first `count` lines.
pub fn head(source: impl Read, count: u64) -> io::Result<Excerpt> {
    around(source, Position::START, 0, count)
}

/// `before` lines, then `count` lines from that of `focus`, which is kept around that place.
pub fn around(source: impl Read, focus: Position, before: u64, count: u64) -> io::Result<Excerpt> {
    let wanted = focus.line.saturating_sub(before).max(1)..focus.line + count;
    let mut lines: Vec<ShownLine> = Vec::new();
    let mut number = 1;
    let mut line_bytes = 0;
    each_block(source, |block| {
        let breaks = memchr::memchr_iter(b'\n', block).count() as u64;
        if number >= wanted.end || number + breaks < wanted.start {
            number += breaks;
            line_bytes = u64::from(!block.ends_with(b"\n"));
            return;
        }
        for piece in block.split_inclusive(|&byte| byte == b'\n') {
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            if wanted.contains(&number) {
                let first = if number == focus.line { focus.first_kept() } else { 0 };
                if line_bytes == 0 {
                    lines.push(ShownLine { number, cut_before: first > 0, ..ShownLine::default() });
                }
                let within =
                    |offset: u64| offset.saturating_sub(line_bytes).min(text.len() as u64) as usize;
                if let Some(line) = lines.last_mut() {
                    line.bytes.extend(&text[within(first)..within(first + KEPT)]);
                    line.cut_after |= within(first + KEPT) < text.len();
                }
            }
            line_bytes += text.len() as u64;
            if text.len() < piece.len() {
                number += 1;
                line_bytes = 0;
            }
        }
    })?;
    Ok(Excerpt { lines, total_lines: number - u64::from(line_bytes == 0) })
}

/// The first and last lines of `bytes`, where runtimes put the cause of a crash.
pub fn ends(bytes: &[u8], first: u64, last: u64) -> Excerpt {
    let mut excerpt = head(bytes, first).unwrap_or_default();
    let line = (excerpt.total_lines.saturating_sub(last)).max(first) + 1;
    excerpt.lines.extend(
        around(bytes, Position { line, ..Position::START }, 0, last).unwrap_or_default().lines,
    );
    excerpt
}

fn each_block(source: impl Read, mut see: impl FnMut(&[u8])) -> io::Result<()> {
    let mut source = BufReader::with_capacity(BLOCK, source);
    loop {
        let block = source.fill_buf()?;
        let length = block.len();
        if length == 0 {
            return Ok(());
        }
        see(block);
        source.consume(length);
    }
}
