//! Runs a program without starting it each time, which for Python is most of a round.
//!
//! A server stays in the sandbox, and forks for each input: `fork_server.py` for a script, and
//! `fork_server.c` within a compiled program. It is only a short cut for runs that go well. Whatever
//! fails, is slow or is large gets no result here, and the caller then makes an ordinary run, so that
//! every verdict and every message comes from one of those.

use crate::build::Runnable;
use crate::engine::Session;
use crate::error::{ErrorKind, Result};
use crate::exec::{Coprocess, Heard, Invocation};
use crate::model::Limits;
use crate::sync::lock;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

const PYTHON_SERVER: &str = include_str!("fork_server.py");
const C_SERVER: &str = include_str!("fork_server.c");
/// The runtimes of other languages start threads, which a fork would lose.
const COMPILED: [&str; 3] = ["c", "cpp", "rust"];
/// A longer run gains little from a quick start.
const MAX_TIME: Duration = Duration::from_millis(500);
/// Under a lower time limit, the interpreter's start could decide the verdict.
const MIN_TIME_LIMIT: Duration = Duration::from_millis(250);
const MAX_INPUT_BYTES: usize = 256 << 10;
/// A server that is silent for this long has been stopped by its program.
const SERVER_TIMEOUT: Duration = Duration::from_secs(3);
/// The launcher counts the time of all the server's children together.
const SERVER_CPU: Duration = Duration::from_secs(30 * 24 * 3600);
/// A program that ends so many servers is one that they do not suit.
const MAX_LOSSES: usize = 3;

/// The servers of one program: as many as threads have needed at once.
pub struct Forks<'a> {
    session: &'a Session<'a>,
    invocation: Invocation,
    /// The built C server, if that is the one in use.
    library: Option<Runnable>,
    /// A run that comes within half of these is left to an ordinary one.
    limits: Limits,
    idle: Mutex<Vec<Coprocess<'a>>>,
    losses: AtomicUsize,
}

pub struct Forked {
    pub output: Vec<u8>,
    pub cpu: Duration,
}

impl<'a> Forks<'a> {
    /// `None` unless `program` is a script that is started as `python FLAGS SCRIPT`.
    pub fn of_script(session: &'a Session<'a>, program: &Runnable, limits: Limits) -> Option<Self> {
        let mut invocation = program.invocation(&[""; 0], limits);
        let [tool, flags @ .., script] = &invocation.argv[..] else { return None };
        let tool = Path::new(tool).file_name()?.to_str()?;
        let is_harmless =
            |flag: &OsString| ["-B", "-X", "dev", "-O", "-OO"].iter().any(|known| flag == known);
        // The server reads its figures as Linux gives them.
        let suits = cfg!(target_os = "linux")
            && program.language.is_some()
            && (tool.starts_with("python3") || tool.starts_with("pypy3") || tool == "python")
            && flags.iter().all(is_harmless)
            && Path::new(script).is_file()
            && invocation.current_folder.is_none()
            && limits.cpu >= MIN_TIME_LIMIT;
        if !suits {
            return None;
        }
        let script = invocation.argv.pop()?;
        invocation.argv.extend(["-c".into(), PYTHON_SERVER.into(), script]);
        Some(Self::new(session, invocation, None))
    }

    /// For a reference in C, C++ or Rust that takes no arguments. A compiled solution is never forked:
    /// what it finds in memory that it did not set would differ, and that may be its very bug.
    pub fn of_compiled(
        session: &'a Session<'a>,
        program: &Runnable,
        limits: Limits,
    ) -> Result<Option<Self>> {
        if !program.language.as_ref().is_some_and(|language| COMPILED.contains(&&*language.id)) {
            return Ok(None);
        }
        let preloading = session.builder.preloading(program, C_SERVER, limits)?;
        let preloading = preloading.filter(|(invocation, _)| invocation.current_folder.is_none());
        Ok(preloading.map(|(invocation, library)| Self::new(session, invocation, Some(library))))
    }

    fn new(
        session: &'a Session<'a>,
        mut invocation: Invocation,
        library: Option<Runnable>,
    ) -> Self {
        let limits = invocation.limits;
        invocation.limits.cpu = SERVER_CPU;
        Self {
            session,
            invocation,
            library,
            limits,
            idle: Mutex::default(),
            losses: AtomicUsize::new(0),
        }
    }

    /// For a program whose forked run has differed from an ordinary one.
    pub fn stop_using(&self) {
        log::debug!("a forked run differed from an ordinary one; starting the program each time");
        self.losses.store(MAX_LOSSES, Ordering::Relaxed);
    }

    /// `None` means that the program must be run in the ordinary way.
    pub fn run(
        &self,
        program: &Runnable,
        arguments: &[String],
        input: &[u8],
    ) -> Result<Option<Forked>> {
        let is_given_up = self.losses.load(Ordering::Relaxed) >= MAX_LOSSES;
        let lacks_arguments = self.library.is_some() && !arguments.is_empty();
        if is_given_up
            || lacks_arguments
            || input.len() > MAX_INPUT_BYTES
            || program.has_changed_source()
        {
            return Ok(None);
        }
        let mut request = MAX_TIME.min(self.limits.cpu / 2).as_micros().to_string().into_bytes();
        for field in std::iter::once(input).chain(arguments.iter().map(String::as_bytes)) {
            request.push(b' ');
            request.extend(field.iter().flat_map(|&byte| to_hexadecimal(byte)));
        }
        match self.ask(&request) {
            Ok(Some(reply)) => return Ok(self.parse(&reply)),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => log::debug!("the fork server of {} failed: {error}", program.label),
            Ok(None) => log::debug!("the fork server of {} has ended", program.label),
        }
        self.losses.fetch_add(1, Ordering::Relaxed);
        Ok(None)
    }

    /// `None` if the server is lost.
    fn ask(&self, request: &[u8]) -> Result<Option<Vec<u8>>> {
        let idle = lock(&self.idle).pop();
        let mut server = match idle {
            Some(server) => server,
            None => self.session.host.executor.start_coprocess(self.invocation.clone())?,
        };
        server.say(request);
        // A round that is no longer wanted still waits, since that is quicker than a new server.
        let Heard::Line(reply) = server.listen_for(SERVER_TIMEOUT, self.session.cancel)? else {
            return Ok(None);
        };
        lock(&self.idle).push(server);
        Ok(Some(reply))
    }

    fn parse(&self, reply: &[u8]) -> Option<Forked> {
        let mut fields =
            str::from_utf8(reply).ok()?.trim_end_matches('\n').strip_prefix("ok ")?.split(' ');
        let cpu = Duration::from_micros(fields.next()?.parse().ok()?);
        let peak_kib: u64 = fields.next()?.parse().ok()?;
        let output =
            fields.next()?.as_bytes().chunks(2).map(from_hexadecimal).collect::<Option<_>>()?;
        (cpu <= self.limits.cpu / 2 && peak_kib << 10 <= self.limits.memory / 2)
            .then_some(Forked { output, cpu })
    }
}

fn to_hexadecimal(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)])
}

fn from_hexadecimal(digits: &[u8]) -> Option<u8> {
    digits
        .iter()
        .try_fold(0, |byte, &digit| Some(byte * 16 + char::from(digit).to_digit(16)? as u8))
}
