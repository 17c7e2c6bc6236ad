//! Judges competitive-programming solutions: builds them, runs them isolated and under limits,
//! and compares their output. The library never prints or exits.
//!
//! ```no_run
//! use judge::{Config, Judge, Program, TestOptions};
//!
//! fn main() -> Result<(), judge::Error> {
//!     judge::serve_if_launcher();
//!     let judge = Judge::new(Config::discover(".")?)?;
//!     let problem = judge.load("scrabble")?;
//!     let run = judge.test(&problem, &Program::source("scrabble.c"), &TestOptions::default(), |_| {})?;
//!     println!("{}", run.verdict);
//!     Ok(())
//! }
//! ```
//!
//! Only what this documentation shows is stable. Hidden items serve the command line.

pub use config::Config;
pub use engine::TestOptions;
pub use error::{Error, ErrorKind};
pub use judge::Judge;
pub use model::{
    CaseResult, CompareMode, Event, Problem, Program, Protection, Protocol, Run, RunPlan, Settings,
    Verdict,
};
pub use process::serve_if_launcher;
pub use sandbox::SandboxMode;

mod archive;
mod build;
mod cache;
mod cancel;
mod classroom;
mod compare;
mod config;
mod diff;
mod engine;
mod error;
mod export;
mod host;
mod judge;
mod language;
mod layout;
mod model;
mod practice;
mod process;
mod report;
mod sandbox;
mod scaffold;
mod score;
mod stress;
mod style;
mod sync;
mod sys;
mod text;
mod trial;
mod verify;

/// What the command line is built from. It may change in any release.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($module:ident),*) => {
            $(pub mod $module {
                pub use crate::$module::*;
            })*
        };
    }
    expose!(
        archive, classroom, export, practice, score, stress, style, build, cache, cancel, compare,
        diff, engine, error, host, language, layout, model, process, report, sandbox, scaffold,
        sync, sys, text, trial, verify
    );
}
