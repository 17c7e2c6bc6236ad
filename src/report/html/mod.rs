//! Offline HTML pages.
