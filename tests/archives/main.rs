//! Other tools' packages, scoring and export, end to end. Every package here is written in place.

#[path = "../common/mod.rs"]
mod common;

mod default_validator;
mod exporting;
mod generators;
mod icpc;
mod library_checker;
mod package;
mod passes;
mod polygon;
mod programs;
mod scoring;
mod setting;
mod sites;
mod statements;
mod submissions;
mod zipped;
