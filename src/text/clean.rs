//! Makes a file saved on Windows read like a clean one.

use crate::error::{Context, Error, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

const LARGEST_TEXT_FILE: u64 = 4 << 20;

/// Drops a byte order mark, decodes marked UTF-16 and turns CRLF into LF. Other bytes pass.
pub fn clean_reader<R: Read>(source: R) -> impl Read {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    with_line_feeds(decoded)
}

/// Turns CRLF into LF, and changes nothing else.
pub fn with_line_feeds(source: impl Read) -> impl Read {
    LineFeeds(BufReader::with_capacity(1 << 16, source))
}

/// Whether `clean_reader` is sure to leave `source` as it is.
pub fn is_clean(mut source: impl BufRead) -> io::Result<bool> {
    if matches!(source.fill_buf()?.first(), Some(0xEF | 0xFE | 0xFF)) {
        return Ok(false);
    }
    loop {
        let block = source.fill_buf()?;
        let length = block.len();
        if length == 0 || memchr::memchr(b'\r', block).is_some() {
            return Ok(length == 0);
        }
        source.consume(length);
    }
}

/// A settings file, statement or other text of at most 4 MiB.
pub fn read_text(path: &Path) -> Result<String> {
    let metadata = path.metadata().at(path)?;
    if !metadata.is_file() {
        return Err(Error::at(path, "is not a file"));
    }
    if metadata.len() > LARGEST_TEXT_FILE {
        return Err(Error::at(path, "is larger than the limit of 4 MiB"));
    }
    let mut bytes = Vec::new();
    let mut reader = clean_reader(File::open(path).at(path)?);
    reader.read_to_end(&mut bytes).at(path)?;
    String::from_utf8(bytes).map_err(|_| Error::at(path, "is not UTF-8 text; save it as UTF-8"))
}

pub fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text(path)?;
    toml::from_str(&text).map_err(|error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let index = memchr::memchr_iter(b'\n', before).count();
        let line = text.lines().nth(index).unwrap_or_default().trim();
        let line: String = line.chars().take(60).collect();
        let cause = error.message().trim_end();
        Error::at(path, format!("line {} ({line}): {cause}", index + 1))
    })
}

/// Removes each carriage return that precedes a line feed.
struct LineFeeds<R>(R);

impl<R: BufRead> Read for LineFeeds<R> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < target.len() {
            let block = self.0.fill_buf()?;
            let block = &block[..block.len().min(target.len() - filled)];
            if block.is_empty() {
                break;
            }
            let carriage_return = memchr::memchr(b'\r', block);
            let taken = carriage_return.map_or(block.len(), |index| index + 1);
            target[filled..filled + taken].copy_from_slice(&block[..taken]);
            filled += taken;
            self.0.consume(taken);
            if carriage_return.is_some() && self.0.fill_buf()?.first() == Some(&b'\n') {
                filled -= 1;
            }
        }
        Ok(filled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(bytes: &[u8]) -> Vec<u8> {
        let mut result = Vec::new();
        clean_reader(bytes).read_to_end(&mut result).unwrap();
        result
    }

    #[test]
    fn windows_forms_become_clean() {
        assert_eq!(cleaned(b"\xEF\xBB\xBFa\r\nb\r\n"), b"a\nb\n");
        assert_eq!(cleaned(b"\xFF\xFEa\0\r\0\n\0"), b"a\n");
        assert_eq!(cleaned(b"\xFE\xFF\0a\0\r\0\n"), b"a\n");
        assert_eq!(cleaned(b"\xEF\xBB\xBF"), b"");
    }

    #[test]
    fn other_bytes_pass_through() {
        for bytes in [&b"a\rb\r"[..], b"\xFF\0\xE9", b"\xEF\xBB", b"a", b""] {
            assert_eq!(cleaned(bytes), bytes);
        }
        assert_eq!(cleaned(b"\xEF\xBB\xBF\xE9\n"), b"\xE9\n");
    }

    #[test]
    fn line_ends_are_found_across_blocks() {
        assert_eq!(cleaned(&b"x\r\n".repeat(70_000)), b"x\n".repeat(70_000));
    }
}
