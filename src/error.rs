//! The one error type: something other than the solution is at fault.

use crate::os;
use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

/// Why nothing could be judged. The message names the file and the cause.
#[derive(Debug, Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    Interrupted,
    /// The language is unknown, or its compiler is not installed.
    MissingToolchain,
    Other,
    /// The problem has no test cases, or none that the options select.
    NoCases,
    /// The machine or the judge's own files got in the way. Trying again may help.
    Machine,
}

impl Error {
    #[doc(hidden)]
    pub fn new(message: impl Display) -> Self {
        Self::of_kind(ErrorKind::Other, message)
    }

    /// An error about one file.
    #[doc(hidden)]
    pub fn at(path: &Path, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", path.display()))
    }

    #[doc(hidden)]
    pub fn interrupted() -> Self {
        Self::of_kind(ErrorKind::Interrupted, "interrupted")
    }

    #[doc(hidden)]
    pub fn machine(message: impl Display) -> Self {
        Self::of_kind(ErrorKind::Machine, message)
    }

    pub(crate) fn of_kind(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self { kind, message }
    }

    /// The same error, saying first what it is about.
    #[doc(hidden)]
    pub fn about(self, subject: impl Display) -> Self {
        Self::of_kind(self.kind, format!("{subject}: {}", self.message))
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Says what an I/O error was about.
pub trait Context<T> {
    /// For a file that the user chose, and may have to mend.
    fn at(self, path: &Path) -> Result<T>;
    /// For the judge's own work, which fails only if the machine does.
    fn doing(self, action: &str) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for std::result::Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let error = error.into();
            let message = format!("{}: {}", path.display(), cause(&error));
            if os::is_shortage(&error) { Error::machine(message) } else { Error::new(message) }
        })
    }

    fn doing(self, action: &str) -> Result<T> {
        self.map_err(|error| Error::machine(format!("cannot {action}: {}", cause(&error.into()))))
    }
}

/// The system's message without the error number, and the limit that may be behind it.
fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    let message = text.split(" (os error").next().unwrap_or(&text);
    match os::ulimit_behind(error) {
        Some(ulimit) => format!("{message}; {ulimit}"),
        None => message.to_owned(),
    }
}
