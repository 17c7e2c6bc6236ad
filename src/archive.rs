//! Unpacks zip files, within limits.
