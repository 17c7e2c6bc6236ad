//! End-to-end tests of `judge test` and `judge verify`.

#[path = "../common/mod.rs"]
mod common;

mod architecture;
mod bad_input;
mod building;
mod bundle;
mod checkers;
mod cleanup;
mod comparing;
mod debugging;
mod dialogues;
mod every_language;
mod finding;
mod isolation;
mod languages;
mod libraries;
mod library;
mod limits;
mod machine;
mod problems;
mod screens;
mod trust;
mod verifying;
