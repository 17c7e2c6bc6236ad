//! HTTP: accepts connections, and hands each request to a plain function on a pool of threads.
//!
//! [`routes`] lists every address with the role that it needs. [`guard`] reads the request,
//! finds out who sent it, and enforces that.

mod body;
mod dispatch;
mod guard;
mod reply;
mod request;
pub mod routes;

pub use reply::{Chunks, Next, Reply};
pub use request::{Request, SESSION_COOKIE};

use super::Server;
use crate::error::{Context, Result};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::{Builder, Handle, Runtime};

/// A connection that sends no request for so long is closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_HEAD_BYTES: usize = 64 << 10;
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// How long requests that are under way get, once the server is told to stop.
const GRACE: Duration = Duration::from_secs(2);

/// Work of one kind cannot use up the threads of another. So pages are drawn while the database is
/// away, and submissions are taken during a flood of passwords.
#[derive(Clone, Copy, PartialEq)]
pub enum Pool {
    Reading,
    Writing,
    /// Each hash takes 19 MiB and tens of milliseconds.
    Hashing,
    /// Exports, and publishing problems.
    Slow,
}

const THREADS: [(Pool, usize); 4] =
    [(Pool::Reading, 8), (Pool::Writing, 4), (Pool::Hashing, 2), (Pool::Slow, 2)];

struct Site {
    server: Arc<Server>,
    pools: Vec<Handle>,
}

impl Site {
    /// `None` if `work` panicked, or the server is stopping.
    async fn run<T: Send + 'static>(
        &self,
        pool: Pool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        self.pools[pool as usize].spawn_blocking(work).await.ok()
    }
}

/// Returns once the server is cancelled.
pub fn listen(server: Arc<Server>, listener: std::net::TcpListener) -> Result<()> {
    let pool = |&(_, threads): &(Pool, usize)| {
        Builder::new_current_thread().max_blocking_threads(threads).build()
    };
    let pools: Vec<Runtime> =
        THREADS.iter().map(pool).collect::<std::io::Result<_>>().doing("start threads")?;
    let site =
        Arc::new(Site { server, pools: pools.iter().map(|pool| pool.handle().clone()).collect() });
    let runtime = Builder::new_current_thread().enable_all().build().doing("start the server")?;
    listener.set_nonblocking(true).doing("listen")?;
    let outcome = runtime.block_on(accept(&site, listener));
    pools.into_iter().for_each(|pool| pool.shutdown_timeout(GRACE));
    outcome
}

async fn accept(site: &Arc<Site>, listener: std::net::TcpListener) -> Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener).doing("listen")?;
    while !site.server.cancel.is_cancelled() {
        let Ok(accepted) = tokio::time::timeout(CANCEL_CHECK_INTERVAL, listener.accept()).await
        else {
            continue;
        };
        let (stream, peer) = match accepted.doing("accept a connection") {
            Ok(connection) => connection,
            Err(error) => {
                site.server.alert(error.to_string());
                tokio::time::sleep(CANCEL_CHECK_INTERVAL).await;
                continue;
            }
        };
        // Without this, the end of a reply may wait for the client to acknowledge its start.
        let _ = stream.set_nodelay(true);
        let site = site.clone();
        let answer = service_fn(move |request| {
            let site = site.clone();
            async move { Ok::<_, Infallible>(dispatch::answer(site, request, peer.ip()).await) }
        });
        let mut builder = http1::Builder::new();
        builder
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE_TIMEOUT)
            .max_buf_size(MAX_HEAD_BYTES);
        tokio::spawn(builder.serve_connection(TokioIo::new(stream), answer));
    }
    Ok(())
}

fn header_of(head: &Parts, name: impl hyper::header::AsHeaderName) -> Option<&str> {
    head.headers.get(name)?.to_str().ok()
}
