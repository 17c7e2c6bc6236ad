//! Why a request was not carried out, in words for whoever made it.

use crate::error::{Error, ErrorKind};
use hyper::StatusCode;

pub type Outcome<T> = std::result::Result<T, Refusal>;

#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
    pub retry_after_seconds: Option<i64>,
    /// The server's own failure. It may name paths and cases, so only the organiser is told.
    pub failure: Option<Error>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string(), retry_after_seconds: None, failure: None }
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn not_signed_in(message: impl ToString) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, message)
    }

    pub fn forbidden(message: impl ToString) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    /// Also for what exists but may not be seen, so that the two cannot be told apart.
    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    /// The request is sound, but not in the present state of things.
    pub fn conflict(message: impl ToString) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub fn too_large(message: impl ToString) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    pub fn too_often(what: &str, wait_ms: i64) -> Self {
        let seconds = (wait_ms + 999).max(1000) / 1000;
        let message = format!("{what}; try again in {seconds} s");
        Self {
            retry_after_seconds: Some(seconds),
            ..Self::new(StatusCode::TOO_MANY_REQUESTS, message)
        }
    }

    /// For whoever gave the command, and so may be told everything.
    pub fn into_error(self) -> Error {
        self.failure.unwrap_or_else(|| Error::new(self.message))
    }

    /// For an error about something that an organiser supplied, and has to mend.
    pub fn of_input(error: Error) -> Self {
        if error.kind() == ErrorKind::Machine { error.into() } else { Self::invalid(error) }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let message =
            "the server could not do this just now; check whether it was done, and try again";
        Self { failure: Some(error), ..Self::new(StatusCode::SERVICE_UNAVAILABLE, message) }
    }
}
