//! Waiting for files to change.
