//! The one error type: something other than the solution is at fault.

use std::fmt::{self, Display};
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
    fn at(self, path: &Path) -> Result<T>;
    fn doing(self, action: &str) -> Result<T>;
}

impl<T, E: Into<std::io::Error>> Context<T> for std::result::Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error::at(path, cause(&error.into())))
    }

    fn doing(self, action: &str) -> Result<T> {
        self.map_err(|error| Error::new(format!("cannot {action}: {}", cause(&error.into()))))
    }
}

/// The system's words, without the error number.
fn cause(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}
