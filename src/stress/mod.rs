//! Searches for a failing input, shrinks it, and explains crashes.
