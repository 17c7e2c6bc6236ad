//! Receives problems from the Competitive Companion browser extension.

mod http;
mod import;
mod place;

pub use import::{Imported, import};
pub use place::SHORT_PATH;

use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::formats::saved::cph::Task;
use crate::os::poll::{self, AsSource, Interest};
use crate::os::spawn_scoped;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

/// One of those that the extension sends to unasked.
pub const DEFAULT_PORT: u16 = 10043;
const MAX_CONNECTIONS: usize = 32;

/// A problem, or why a request was refused.
pub type Arrival = std::result::Result<Task, String>;

pub struct Listener(TcpListener);

impl Listener {
    /// On the loopback address only. Port 0 means any that is free.
    pub fn bind(port: u16) -> Result<Self> {
        match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => Err(Error::new(format!(
                "port {port} is in use; stop the other listener, or pass another of the \
                 extension's ports, as in --port 27121"
            ))),
            bound => bound
                .and_then(|socket| socket.set_nonblocking(true).map(|()| Self(socket)))
                .doing(&format!("listen on port {port}")),
        }
    }

    pub fn address(&self) -> Result<SocketAddr> {
        self.0.local_addr().doing("find the port")
    }

    /// Calls `receive` on this thread until it breaks or `cancel` trips. The extension gives up
    /// after half a second, so each request is answered first, on a thread of its own.
    pub fn serve(
        &self,
        cancel: &Cancel,
        receive: &mut dyn FnMut(Arrival) -> ControlFlow<()>,
    ) -> Result<()> {
        let stop = &cancel.child()?;
        let open = &AtomicUsize::new(0);
        let (sender, arrivals) = mpsc::sync_channel(MAX_CONNECTIONS);
        std::thread::scope(|scope| {
            let accept = move || {
                while !stop.is_cancelled() {
                    let sources = stop.sources().chain([self.0.as_source()]);
                    poll::wait(sources.map(Interest::Read), None).doing("wait for the browser")?;
                    let stream = match self.0.accept() {
                        Ok((stream, _)) if open.load(Ordering::Relaxed) < MAX_CONNECTIONS => stream,
                        Ok(_) => {
                            let _ = sender.try_send(Err("too many connections are open".into()));
                            continue;
                        }
                        Err(error)
                            if matches!(
                                error.kind(),
                                ErrorKind::WouldBlock | ErrorKind::ConnectionAborted
                            ) =>
                        {
                            continue;
                        }
                        Err(error) => return Err(error).doing("accept a connection"),
                    };
                    open.fetch_add(1, Ordering::Relaxed);
                    let sender = sender.clone();
                    let answer = move || {
                        http::answer(stream, stop, |arrival| drop(sender.send(arrival)));
                        open.fetch_sub(1, Ordering::Relaxed);
                    };
                    spawn_scoped(scope, answer).doing("answer the browser")?;
                }
                Ok(())
            };
            let acceptor = spawn_scoped(scope, accept).doing("wait for the browser")?;
            // What has been answered is received, even after a break.
            for arrival in arrivals {
                if receive(arrival).is_break() {
                    stop.cancel();
                }
            }
            acceptor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        cancel.check()
    }
}
