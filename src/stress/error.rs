//! What keeps a stress test from judging an input.

use crate::error::{Error, Result};
use crate::model::Verdict;

pub type StressResult<T> = std::result::Result<T, StressError>;

pub enum StressError {
    /// One of the user's programs is at fault. This gets a verdict and a report.
    Fault(SetupFault),
    /// The machine failed, a file is missing, or the user interrupted. This gets no verdict.
    Error(Error),
}

/// A program other than the solution went wrong, or the solution does not compile.
#[derive(Debug, Clone)]
pub struct SetupFault {
    pub verdict: Verdict,
    pub message: String,
    /// Whether a smaller input might not have caused it.
    pub may_be_due_to_size: bool,
    /// Whether leaving out the reference would avoid it.
    pub is_references: bool,
}

impl From<Error> for StressError {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl StressError {
    pub(super) fn compile_error(message: String) -> Self {
        let verdict = Verdict::CompileError;
        Self::Fault(SetupFault {
            verdict,
            message,
            may_be_due_to_size: false,
            is_references: false,
        })
    }

    /// The generator, the reference, a validator, the checker or the interactor is at fault.
    pub(super) fn of_helper(message: impl Into<String>) -> Self {
        Self::of_helper_at_size(message, false)
    }

    pub(super) fn of_helper_at_size(message: impl Into<String>, may_be_due_to_size: bool) -> Self {
        let message = message.into();
        Self::Fault(SetupFault {
            verdict: Verdict::JudgeError,
            message,
            may_be_due_to_size,
            is_references: false,
        })
    }

    pub(super) fn of_reference(self) -> Self {
        match self {
            Self::Fault(fault) => Self::Fault(SetupFault { is_references: true, ..fault }),
            error => error,
        }
    }

    /// For a command that gives no verdicts.
    pub fn into_error(self) -> Error {
        self.into_fault().map_or_else(|error| error, |fault| Error::new(fault.message))
    }

    pub fn into_fault(self) -> Result<SetupFault> {
        match self {
            Self::Fault(fault) => Ok(fault),
            Self::Error(error) => Err(error),
        }
    }
}

/// For work that can do without an input on which a helper fails. An error stays an error.
pub(super) fn unless_fault<T>(result: StressResult<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(StressError::Fault(_)) => Ok(None),
        Err(StressError::Error(error)) => Err(error),
    }
}
