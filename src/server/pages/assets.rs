//! What pages use that seldom changes: the style sheet, the script, and problems' stored files.

use crate::cache::Key;
use crate::error::Result;
use crate::server::Server;
use crate::server::http::{Reply, Request};
use crate::server::refusal::{Outcome, Refusal};
use crate::sync::lock;
use bytes::Bytes;
use hyper::header;
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

const MAX_CACHED_BYTES: usize = 48 << 20;

pub struct Asset {
    /// It changes with the contents, so a browser can keep the file for ever.
    pub address: String,
    text: &'static str,
}

pub static STYLES: LazyLock<Asset> = LazyLock::new(|| {
    let text = concat!(
        include_str!("../../report/html/page.css"),
        include_str!("../../report/html/statement.css"),
        include_str!("../assets/site.css")
    );
    Asset::new("site.css", text)
});
pub static SCRIPT: LazyLock<Asset> =
    LazyLock::new(|| Asset::new("site.js", include_str!("../assets/site.js")));

impl Asset {
    fn new(name: &str, text: &'static str) -> Self {
        let version = Key::new("asset").add(text).finish();
        Self { address: format!("/static/{name}?v={}", &version[..8]), text }
    }
}

pub fn file(request: &Request) -> Outcome<Reply> {
    let reply = match request.parameter("file") {
        "site.css" => Reply::of("text/css; charset=utf-8", STYLES.text),
        "site.js" => Reply::of("text/javascript; charset=utf-8", SCRIPT.text),
        "icon.svg" => Reply::of("image/svg+xml", include_str!("../assets/icon.svg")),
        _ => return Err(Refusal::not_found("file")),
    };
    Ok(reply.header(header::CACHE_CONTROL, "public, max-age=31536000"))
}

/// Statements and samples, by their digests. At the start, everyone wants the same few at once.
#[derive(Default)]
pub struct BlobCache(Mutex<HashMap<String, Bytes>>);

impl Server {
    pub(super) fn cached_blob(&self, digest: &str) -> Result<Bytes> {
        if let Some(bytes) = lock(&self.blobs.0).get(digest) {
            return Ok(bytes.clone());
        }
        let bytes = Bytes::from(self.store.blob(digest)?);
        let mut cached = lock(&self.blobs.0);
        if cached.values().map(Bytes::len).sum::<usize>() + bytes.len() > MAX_CACHED_BYTES {
            cached.clear();
        }
        cached.insert(digest.into(), bytes.clone());
        Ok(bytes)
    }
}
