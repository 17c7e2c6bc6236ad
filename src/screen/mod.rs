//! The full-screen view of `judge watch`.
