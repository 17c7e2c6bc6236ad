//! What a handler answers.

use crate::error::{Context, Result};
use crate::report::json;
use bytes::Bytes;
use hyper::StatusCode;
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use std::fs::File;
use std::io::{Read, Seek};

const FILE_CHUNK_BYTES: u64 = 256 << 10;

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Content,
}

pub enum Content {
    Whole(Bytes),
    Stream(Box<dyn Chunks>),
}

/// A body that is too large to hold, or that has no end.
pub trait Chunks: Send {
    fn next(&mut self) -> Result<Next>;
}

pub enum Next {
    Data(Vec<u8>),
    /// Ask again in a moment.
    Wait,
    End,
}

impl Reply {
    pub fn of(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        Self::with_content(content_type, Content::Whole(body.into()))
    }

    pub fn stream(content_type: &'static str, chunks: impl Chunks + 'static) -> Self {
        Self::with_content(content_type, Content::Stream(Box::new(chunks)))
    }

    fn with_content(content_type: &'static str, body: Content) -> Self {
        Self { status: StatusCode::OK, headers: HeaderMap::new(), body }
            .header(header::CONTENT_TYPE, content_type)
    }

    pub fn empty(status: StatusCode) -> Self {
        Self { status, headers: HeaderMap::new(), body: Content::Whole(Bytes::new()) }
    }

    pub fn json(value: &impl serde::Serialize) -> Self {
        Self::of("application/json", json::to_text(value))
    }

    /// `path` is on this server, and is made only of the server's own words and ids.
    pub fn redirect(path: &str) -> Self {
        Self::empty(StatusCode::SEE_OTHER).header(header::LOCATION, path)
    }

    pub fn file(content_type: &'static str, mut file: File) -> Result<Self> {
        let length = file
            .metadata()
            .and_then(|facts| file.rewind().map(|()| facts.len()))
            .doing("read a file")?;
        Ok(Self::stream(content_type, file).header(header::CONTENT_LENGTH, &length.to_string()))
    }

    /// Makes a browser save it, and not show it.
    #[must_use]
    pub fn saved_as(self, name: &str) -> Self {
        let plain = |next: char| {
            if next.is_ascii_alphanumeric() || "-_.+".contains(next) { next } else { '_' }
        };
        let name: String = name.chars().map(plain).collect();
        self.header(header::CONTENT_DISPOSITION, &format!("attachment; filename=\"{name}\""))
    }

    #[must_use]
    pub fn status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    /// A value that a header cannot hold is left out.
    #[must_use]
    pub fn header(mut self, name: HeaderName, value: &str) -> Self {
        if let Ok(value) = HeaderValue::from_str(value) {
            self.headers.insert(name, value);
        }
        self
    }
}

impl Chunks for File {
    fn next(&mut self) -> Result<Next> {
        let mut bytes = Vec::new();
        self.take(FILE_CHUNK_BYTES).read_to_end(&mut bytes).doing("read a file")?;
        Ok(if bytes.is_empty() { Next::End } else { Next::Data(bytes) })
    }
}
