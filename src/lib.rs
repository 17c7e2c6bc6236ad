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

#![cfg_attr(not(test), warn(clippy::print_stdout, clippy::print_stderr))]

pub use config::Config;
pub use engine::TestOptions;
pub use error::{Error, ErrorKind};
pub use exec::SandboxMode;
pub use exec::serve_if_launcher;
pub use judge::Judge;
pub use model::{
    CaseResult, CompareMode, Event, Problem, Program, Protection, Protocol, Run, RunPlan, Settings,
    Verdict,
};

mod archive;
mod build;
mod bundle;
mod cache;
mod cancel;
mod classroom;
mod compare;
mod config;
mod contest;
mod diff;
mod engine;
mod error;
mod evaluate;
mod exec;
mod export;
mod formats;
mod host;
mod judge;
mod language;
mod model;
mod os;
#[cfg(feature = "server")]
mod remote;
mod report;
mod score;
mod screen;
#[cfg(all(feature = "server", target_os = "linux"))]
mod server;
mod spec;
mod standard_checkers;
mod statement;
mod stress;
mod style;
mod sync;
mod text;
mod tool;
mod verify;
mod workspace;

/// What the command line is built from. It may change in any release.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($module:ident) => {
            pub mod $module {
                pub use crate::$module::*;
            }
        };
    }
    expose!(archive);
    expose!(build);
    expose!(bundle);
    expose!(cache);
    expose!(cancel);
    expose!(classroom);
    expose!(compare);
    expose!(contest);
    expose!(diff);
    expose!(engine);
    expose!(error);
    expose!(evaluate);
    expose!(exec);
    expose!(export);
    expose!(formats);
    expose!(host);
    expose!(language);
    expose!(model);
    expose!(os);
    #[cfg(feature = "server")]
    expose!(remote);
    expose!(report);
    expose!(score);
    expose!(screen);
    #[cfg(all(feature = "server", target_os = "linux"))]
    expose!(server);
    expose!(spec);
    expose!(statement);
    expose!(stress);
    expose!(style);
    expose!(sync);
    expose!(text);
    expose!(verify);
    expose!(workspace);
}
