//! Reads and answers one request, within limits.

use super::Arrival;
use crate::cancel::Cancel;
use crate::formats::saved::cph::Task;
use crate::os::poll::{self, AsSource, Interest};
use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const LARGEST_HEAD: usize = 32 << 10;
const LARGEST_BODY: usize = 8 << 20;
const MAX_TESTS: usize = 1000;
/// For the whole request, so that a trickle cannot hold a connection.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
/// A browser names the sender of every POST, and a web page cannot pose as an extension.
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
const OWN_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// A status line, and the cause in words.
struct Refusal(&'static str, String);

fn refuse<T>(status: &'static str, cause: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal(status, cause.into()))
}

struct Connection<'a> {
    stream: TcpStream,
    deadline: Instant,
    cancel: &'a Cancel,
    received: Vec<u8>,
}

/// What the head of an acceptable request says.
struct Head {
    length: usize,
    body_length: usize,
    expects_go_ahead: bool,
}

/// `deliver` is called after the answer is sent, unless the connection said nothing at all.
pub fn answer(stream: TcpStream, cancel: &Cancel, deliver: impl FnOnce(Arrival)) {
    let deadline = Instant::now() + REQUEST_TIMEOUT;
    let mut connection = Connection { stream, deadline, cancel, received: Vec::new() };
    let _ = connection.stream.set_nonblocking(true);
    match connection.read_task() {
        Ok(task) => {
            connection.reply("200 OK", "");
            deliver(Ok(task));
        }
        // Browsers open spare connections.
        Err(_) if connection.received.is_empty() || cancel.is_cancelled() => {}
        Err(Refusal(status, cause)) => {
            connection.reply(status, &format!("{cause}\n"));
            deliver(Err(cause));
            // Closing with unread bytes would reset the connection, and lose the answer.
            while connection.read_more().is_ok() {
                connection.received.clear();
            }
        }
    }
}

impl Connection<'_> {
    fn read_task(&mut self) -> Result<Task, Refusal> {
        let head = loop {
            self.read_more()?;
            if let Some(head) = read_head(&self.received)? {
                break head;
            }
        };
        if head.expects_go_ahead {
            let _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        while self.received.len() < head.length + head.body_length {
            self.read_more()?;
        }
        match serde_json::from_slice::<Task>(&self.received[head.length..][..head.body_length]) {
            Ok(task) if task.tests.len() > MAX_TESTS => {
                refuse("413 Content Too Large", format!("it has more than {MAX_TESTS} samples"))
            }
            Ok(task) => Ok(task),
            Err(cause) => refuse(
                "400 Bad Request",
                format!("it is not a problem: {:.200}", cause.to_string()),
            ),
        }
    }

    fn read_more(&mut self) -> Result<(), Refusal> {
        let mut buffer = [0; 1 << 16];
        loop {
            let left = self.deadline.saturating_duration_since(Instant::now());
            if left.is_zero() || self.cancel.is_cancelled() {
                return refuse(
                    "408 Request Timeout",
                    format!("it took more than {REQUEST_TIMEOUT:?}"),
                );
            }
            match self.stream.read(&mut buffer) {
                Ok(length @ 1..) => {
                    self.received.extend(&buffer[..length]);
                    return Ok(());
                }
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    let sources = self.cancel.sources().chain([self.stream.as_source()]);
                    let _ = poll::wait(sources.map(Interest::Read), Some(left));
                }
                _ => return refuse("400 Bad Request", "it was cut short"),
            }
        }
    }

    fn reply(&mut self, status: &str, text: &str) {
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\
             Content-Length: {}\r\nConnection: close\r\n\r\n{text}",
            text.len()
        );
        let _ = self.stream.write_all(response.as_bytes());
        let _ = self.stream.shutdown(Shutdown::Write);
    }
}

/// `None` until the whole head has come.
fn read_head(received: &[u8]) -> Result<Option<Head>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    let length = match request.parse(&received[..received.len().min(LARGEST_HEAD)]) {
        Ok(httparse::Status::Complete(length)) => length,
        Ok(httparse::Status::Partial) if received.len() < LARGEST_HEAD => return Ok(None),
        Ok(httparse::Status::Partial) => {
            return refuse(
                "431 Request Header Fields Too Large",
                "its headers pass the limit of 32 KiB",
            );
        }
        Err(cause) => return refuse("400 Bad Request", format!("it is not HTTP: {cause}")),
    };
    let values = |name: &'static str| {
        let named =
            request.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value).trim().to_ascii_lowercase())
    };
    let is_extension =
        |origin: &String| EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme));
    if let Some(origin) = values("origin").find(|origin| !is_extension(origin)) {
        return refuse("403 Forbidden", format!("it came from a web page ({origin:.80})"));
    }
    let is_own = |host: &String| {
        let has_port = |(_, port): &(&str, &str)| port.parse::<u16>().is_ok();
        OWN_HOSTS.contains(&host.rsplit_once(':').filter(has_port).map_or(host, |(name, _)| name))
    };
    if let Some(host) = values("host").find(|host| !is_own(host)) {
        return refuse("403 Forbidden", format!("it was meant for another host ({host:.80})"));
    }
    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "only a POST from Competitive Companion is taken");
    }
    match values("content-length").next().map(|text| text.parse::<usize>()) {
        Some(Ok(body_length @ ..=LARGEST_BODY)) => {
            let expects_go_ahead = values("expect").any(|text| text == "100-continue");
            Ok(Some(Head { length, body_length, expects_go_ahead }))
        }
        Some(Ok(_)) => refuse("413 Content Too Large", "it is larger than the limit of 8 MiB"),
        _ => refuse("411 Length Required", "it does not state its length"),
    }
}
