//! End-to-end tests of the learner's loop, from `judge list` to a whole contest.

#[path = "../common/mod.rs"]
mod common;

mod contests;
mod importing;
mod keeping;
mod merging;
mod packages;
mod reading;
mod screen;
mod starting;
mod submitting;
mod support;
mod watching;
