//! Differences from a language's usual formatter.
