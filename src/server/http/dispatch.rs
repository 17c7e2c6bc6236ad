//! From bytes to a handler and back. Every request passes the same checks here, in this order:
//! its route, its size, who sent it, whether another site made them send it, and their role.

use super::reply::{Chunks, Content, Next, Reply};
use super::request::{Fields, Request, SESSION_COOKIE};
use super::routes::{self, Access, Route, Size};
use super::{Pool, Site};
use crate::contest::clock;
use crate::error::Error;
use crate::server::accounts::secrets::digest_of;
use crate::server::contests::submit::{MAX_SOURCE_BYTES, past_size_limit, size_limit};
use crate::server::refusal::{Outcome, Refusal};
use crate::server::viewer::Viewer;
use crate::server::{api, pages};
use base64::Engine;
use bytes::Bytes;
use http_body_util::channel::{Channel, Sender};
use http_body_util::{BodyExt, Either, Full};
use hyper::body::Incoming;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, Response, StatusCode};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

const MAX_FORM_BYTES: usize = 64 << 10;
const MAX_PACKAGE_BYTES: usize = 256 << 20;
/// A client that is still sending may never see a refusal, so this much more is read and dropped.
const MAX_DRAINED_BYTES: usize = 64 << 20;
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);
const BODY_TIMEOUT: Duration = Duration::from_secs(600);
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

fn header_of(head: &Parts, name: impl header::AsHeaderName) -> Option<&str> {
    head.headers.get(name)?.to_str().ok()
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

/// Fills in `request`, and returns its route if it may go on.
async fn admit(
    site: &Site,
    head: &Parts,
    body: &mut Incoming,
    request: &mut Request,
) -> Outcome<&'static Route> {
    let method = if head.method == Method::HEAD { &Method::GET } else { &head.method };
    let authorization = header_of(head, header::AUTHORIZATION).filter(|_| request.is_for_api());
    let (scheme, credentials) =
        authorization.and_then(|text| text.split_once(' ')).unwrap_or_default();
    let is_bearer = scheme.eq_ignore_ascii_case("bearer");
    // The API takes a cookie only for reading, since it has no form tokens.
    let takes_cookie = authorization.is_none() && (method == Method::GET || !request.is_for_api());
    let token = if is_bearer {
        Some(credentials.trim())
    } else {
        session_cookie(head).filter(|_| takes_cookie)
    };
    if let Some(token) = token {
        sign_in_by_token(site, token, request).await;
    }
    let (route, parameters) = routes::find(method, &request.path)?;
    request.parameters = parameters;
    if method != Method::GET {
        let bytes = read_body(body, route, request).await?;
        request.now = clock::now();
        if request.is_for_api() {
            request.body = bytes;
        } else {
            request.form = read_form(head, bytes).await?;
        }
        refuse_other_sites(head)?;
    }
    if is_bearer && request.token.is_none() {
        return Err(Refusal::not_signed_in("the session has ended; run `judge login` again"));
    }
    if authorization.is_some() && !is_bearer {
        sign_in_by_password(site, credentials, request).await?;
    }
    check_role(route, request)?;
    let needs_form_token =
        method != Method::GET && !request.is_for_api() && route.access != Access::Anyone;
    if needs_form_token
        && digest_of("", request.form.text("token")) != digest_of("", &request.form_token())
    {
        return Err(Refusal::forbidden("the form is out of date; load its page again"));
    }
    find_contest(request)?;
    Ok(route)
}

fn session_cookie(head: &Parts) -> Option<&str> {
    let lines = head.headers.get_all(header::COOKIE).iter().filter_map(|value| value.to_str().ok());
    let mut cookies =
        lines.flat_map(|line| line.split(';')).filter_map(|cookie| cookie.trim().split_once('='));
    cookies.find(|(name, _)| *name == SESSION_COOKIE).map(|(_, token)| token)
}

async fn sign_in_by_token(site: &Site, token: &str, request: &mut Request) {
    let mut account = site.server.account_of_token(token);
    if account.is_none() && site.server.store.is_shared() {
        let server = site.server.clone();
        site.run(Pool::Writing, move || server.catch_up()).await;
        account = site.server.account_of_token(token);
    }
    request.token = account.as_ref().map(|_| token.to_owned());
    request.viewer = Viewer(account);
}

async fn sign_in_by_password(site: &Site, credentials: &str, request: &mut Request) -> Outcome<()> {
    let decoded =
        base64::engine::general_purpose::STANDARD.decode(credentials.trim()).unwrap_or_default();
    let decoded = String::from_utf8_lossy(&decoded);
    let (username, password) = decoded
        .split_once(':')
        .ok_or_else(|| Refusal::not_signed_in("use basic authentication"))?;
    let address = request.address;
    let mut account = site.server.recall_password(username, password, address)?;
    if account.is_none() {
        let (server, username, password) =
            (site.server.clone(), username.to_owned(), password.to_owned());
        let checked =
            site.run(Pool::Hashing, move || server.check_password(&username, &password, address));
        account = Some(checked.await.ok_or_else(Error::interrupted)??);
    }
    request.viewer = Viewer(account);
    Ok(())
}

/// Browsers say which site's page made them send a request. Other clients have no cookies to abuse.
fn refuse_other_sites(head: &Parts) -> Outcome<()> {
    let is_foreign = match (header_of(head, "sec-fetch-site"), header_of(head, header::ORIGIN)) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            origin.split_once("://").map(|(_, host)| host) != header_of(head, header::HOST)
        }
        (None, None) => false,
    };
    if is_foreign {
        return Err(Refusal::forbidden("this was sent from another site's page"));
    }
    Ok(())
}

fn check_role(route: &Route, request: &Request) -> Outcome<()> {
    let viewer = &request.viewer;
    match route.access {
        Access::Anyone => Ok(()),
        _ if viewer.0.is_none() => Err(Refusal::not_signed_in("sign in first")),
        Access::Staff if !viewer.is_staff() => {
            Err(Refusal::forbidden("this is for judges and admins"))
        }
        Access::Admin if !viewer.is_admin() => Err(Refusal::forbidden("this is for admins")),
        Access::SignedIn | Access::Staff | Access::Admin => Ok(()),
    }
}

fn find_contest(request: &mut Request) -> Outcome<()> {
    let slug = request.parameter("contest");
    if slug.is_empty() {
        return Ok(());
    }
    let found = request.server.mirror().contest_called(slug).cloned();
    let is_behind_sign_in = found.as_ref().is_some_and(|one| one.is_assignment && !one.is_hidden);
    request.contest = found.filter(|contest| request.viewer.sees_contest(contest));
    if request.contest.is_none() && is_behind_sign_in {
        request.account()?;
    }
    request.contest().map(drop)
}

async fn read_body(body: &mut Incoming, route: &Route, request: &Request) -> Outcome<Bytes> {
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

async fn drain(body: &mut Incoming) {
    let mut drained = 0;
    while drained < MAX_DRAINED_BYTES
        && let Some(Ok(frame)) = body.frame().await
    {
        drained += frame.data_ref().map_or(0, Bytes::len);
    }
}

async fn read_form(head: &Parts, bytes: Bytes) -> Outcome<Fields> {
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
