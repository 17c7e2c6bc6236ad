//! From a request to its handler, and from the handler's reply back to the client.

use super::body::drain;
use super::guard::admit;
use super::reply::{Chunks, Content, Next, Reply};
use super::request::{Fields, Request};
use super::{Pool, Site, header_of};
use crate::contest::clock;
use crate::error::Error;
use crate::server::refusal::Refusal;
use crate::server::viewer::Viewer;
use crate::server::{api, pages};
use bytes::Bytes;
use http_body_util::channel::{Channel, Sender};
use http_body_util::{Either, Full};
use hyper::body::Incoming;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Response, StatusCode};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);
const STREAM_PAUSE: Duration = Duration::from_millis(100);
/// A client that takes nothing of a stream for so long is dropped.
const SEND_TIMEOUT: Duration = Duration::from_secs(120);

/// No script runs but the server's own file, and nothing is fetched from anywhere else.
const SAFETY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    // On a shared computer, the next person must not find pages in the browser's cache.
    (header::CACHE_CONTROL, "no-store"),
];

type Body = Either<Full<Bytes>, Channel<Bytes, Error>>;

pub(super) async fn answer(
    site: Arc<Site>,
    incoming: hyper::Request<Incoming>,
    peer: IpAddr,
) -> Response<Body> {
    let (head, mut body) = incoming.into_parts();
    let mut request = request_of(&site, &head, peer);
    let is_for_api = request.is_for_api();
    let admitted = admit(&site, &head, &mut body, &mut request).await;
    let _ = timeout(DRAIN_TIMEOUT, drain(&mut body)).await;
    let pool = admitted.as_ref().map_or(Pool::Reading, |route| route.pool);
    let known_version = header_of(&head, header::IF_NONE_MATCH).map(String::from);
    let work = move || {
        let outcome = admitted.and_then(|route| (route.handle)(&request));
        let reply = outcome.unwrap_or_else(|refusal| refuse(&request, &refusal));
        if request.is_live { unless_unchanged(reply, known_version) } else { reply }
    };
    let reply = site
        .run(pool, work)
        .await
        .unwrap_or_else(|| Reply::empty(StatusCode::INTERNAL_SERVER_ERROR));
    let Reply { status, mut headers, body } = reply;
    for (name, value) in SAFETY_HEADERS {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    if is_for_api {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    }
    headers.insert("x-now", clock::now().into());
    let mut response = Response::new(match body {
        Content::Whole(bytes) => Either::Left(Full::new(bytes)),
        Content::Stream(chunks) => {
            let (sender, body) = Channel::new(1);
            tokio::spawn(pump(site, chunks, sender));
            Either::Right(body)
        }
    });
    *response.status_mut() = status;
    *response.headers_mut() = headers;
    response
}

fn request_of(site: &Site, head: &Parts, peer: IpAddr) -> Request {
    // A client can send these too, so only the last value counts, which is the proxy's.
    let forwarded = |name: &str| {
        let last =
            head.headers.get_all(name).iter().next_back()?.to_str().ok()?.rsplit(',').next()?;
        site.server.options.is_behind_proxy.then_some(last.trim())
    };
    Request {
        server: site.server.clone(),
        viewer: Viewer::PUBLIC,
        now: clock::now(),
        path: head.uri.path().to_owned(),
        parameters: Vec::new(),
        query: Fields::decode(head.uri.query().unwrap_or_default().as_bytes()),
        form: Fields::default(),
        body: Bytes::new(),
        token: None,
        address: forwarded("x-forwarded-for").and_then(|text| text.parse().ok()).unwrap_or(peer),
        is_https: forwarded("x-forwarded-proto") == Some("https"),
        host: header_of(head, header::HOST).unwrap_or("localhost").to_owned(),
        is_live: head.headers.contains_key("x-live"),
        contest: None,
    }
}

fn refuse(request: &Request, refusal: &Refusal) -> Reply {
    if let Some(failure) = &refusal.failure {
        request.server.alert(failure.to_string());
    }
    let reply =
        if request.is_for_api() { api::refusal(refusal) } else { pages::refusal(request, refusal) };
    match refusal.retry_after_seconds {
        Some(seconds) => reply.header(header::RETRY_AFTER, &seconds.to_string()),
        None => reply,
    }
}

/// A page that asks every few seconds is sent again only when it differs.
fn unless_unchanged(reply: Reply, known_version: Option<String>) -> Reply {
    let (StatusCode::OK, Content::Whole(bytes)) = (reply.status, &reply.body) else { return reply };
    let version = format!("\"{}\"", crate::cache::Key::new("page").add_bytes(bytes).finish());
    // A proxy that compresses marks the version as weak.
    if known_version.is_some_and(|known| known.ends_with(&version)) {
        return Reply::empty(StatusCode::NOT_MODIFIED);
    }
    reply.header(header::ETAG, &version)
}

async fn pump(site: Arc<Site>, mut chunks: Box<dyn Chunks>, mut sender: Sender<Bytes, Error>) {
    loop {
        let step = move || (chunks.next(), chunks);
        let Some((next, returned)) = site.run(Pool::Reading, step).await else {
            return sender.abort(Error::interrupted());
        };
        chunks = returned;
        match next {
            Ok(Next::Data(bytes)) if bytes.is_empty() => {}
            Ok(Next::Data(bytes)) => {
                match timeout(SEND_TIMEOUT, sender.send_data(bytes.into())).await {
                    Ok(Ok(())) => {}
                    _ => return sender.abort(Error::interrupted()),
                }
            }
            Ok(Next::Wait) => tokio::time::sleep(STREAM_PAUSE).await,
            Ok(Next::End) => return,
            // The client must be able to tell this from the end.
            Err(error) => return sender.abort(error),
        }
    }
}
