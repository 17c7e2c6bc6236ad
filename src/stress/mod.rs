//! Searches for an input on which a solution fails, shrinks it, and saves it as a case.
//!
//! `StressPrograms` names the programs, and a `StressRunner` builds them and tries one input.
//! `search` plays `round`s on a `Schedule` until it has a `Counterexample`, which `reduce` makes
//! smaller. Inputs come from a `Generator`: a program, or a description. Python programs and references are `forked`
//! where nothing goes wrong. The results are data, which `report::stress` draws.

mod capacity;
mod error;
mod forked;
mod helper;
mod programs;
mod reduce;
mod round;
mod runner;
mod save;
mod schedule;
mod search;
mod shrink;

pub use error::{SetupFault, StressError};
pub use helper::{Generator, Start};
pub use programs::{Description, StressPrograms};
pub use reduce::{MAX_SHRINKABLE_BYTES, Reduction, ShrinkOutcome, reduce};
pub use runner::{FailingInput, StressRunner};
pub use save::{Saved, save};
pub use schedule::Schedule;
pub use search::{Counterexample, Search, SearchOutcome, search};
