//! Reads a request's body, within the limit of its route.

use super::header_of;
use super::request::{Fields, Request};
use super::routes::{Route, Size};
use crate::server::contests::submit::{MAX_SOURCE_BYTES, past_size_limit, size_limit};
use crate::server::refusal::{Outcome, Refusal};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::http::request::Parts;
use hyper::{StatusCode, header};
use std::time::Duration;
use tokio::time::timeout;

const MAX_FORM_BYTES: usize = 64 << 10;
const MAX_PACKAGE_BYTES: usize = 256 << 20;
/// A client that is still sending may never see a refusal, so this much more is read and dropped.
const MAX_DRAINED_BYTES: usize = 64 << 20;
const BODY_TIMEOUT: Duration = Duration::from_secs(600);

pub async fn read_body(body: &mut Incoming, route: &Route, request: &Request) -> Outcome<Bytes> {
    let (limit, refusal) = match route.size {
        Size::Package if request.viewer.is_admin() => (
            MAX_PACKAGE_BYTES,
            Refusal::too_large(
                "an upload has at most 256 MiB; give a larger problem to `judge serve`",
            ),
        ),
        Size::Submission => {
            let mirror = request.server.mirror();
            let contest = mirror.contest_called(request.parameter("contest"));
            let problems = contest.into_iter().flat_map(|contest| mirror.problems_of(contest));
            let largest =
                problems.map(|problem| size_limit(&mirror.package_of(problem).facts)).max();
            let largest = largest.unwrap_or(MAX_SOURCE_BYTES);
            // An encoding may spend three bytes on one.
            (3 * largest.min(MAX_SOURCE_BYTES) + largest * 3 / 2, past_size_limit(largest))
        }
        Size::Form | Size::Package => {
            (MAX_FORM_BYTES, Refusal::too_large("the request is larger than 64 KiB"))
        }
    };
    let read = async {
        let mut bytes = Vec::new();
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| Refusal::invalid("the request was cut short"))?;
            bytes.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
            if bytes.len() > limit {
                return Err(refusal);
            }
        }
        Ok(bytes.into())
    };
    let too_slow =
        |_| Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive"));
    timeout(BODY_TIMEOUT, read).await.unwrap_or_else(too_slow)
}

pub async fn drain(body: &mut Incoming) {
    let mut drained = 0;
    while drained < MAX_DRAINED_BYTES
        && let Some(Ok(frame)) = body.frame().await
    {
        drained += frame.data_ref().map_or(0, Bytes::len);
    }
}

pub async fn read_form(head: &Parts, bytes: Bytes) -> Outcome<Fields> {
    let content_type = header_of(head, header::CONTENT_TYPE).unwrap_or_default();
    let Ok(boundary) = multer::parse_boundary(content_type) else {
        return Ok(Fields::decode(&bytes));
    };
    let broken =
        |error: multer::Error| Refusal::invalid(format!("the form cannot be read: {error}"));
    let mut parts = multer::Multipart::new(Full::new(bytes).into_data_stream(), boundary);
    let mut fields = Fields::default();
    while let Some(part) = parts.next_field().await.map_err(broken)? {
        let name = part.name().unwrap_or_default().to_owned();
        let file_name = part.file_name().map(String::from);
        let contents = part.bytes().await.map_err(broken)?;
        match file_name {
            // A browser sends a nameless part when no file was chosen.
            Some(file_name) if file_name.is_empty() => {}
            Some(file_name) => fields.files.push((file_name, contents)),
            None => fields.texts.push((name, String::from_utf8_lossy(&contents).into_owned())),
        }
    }
    Ok(fields)
}
