//! Searches for an input on which a solution fails, shrinks it, and explains crashes.

mod cast;
mod explain;
mod reduce;
pub mod report;
mod rig;
mod save;
mod schedule;
mod search;
mod shrink;

pub use cast::Cast;
pub use explain::{Diagnosis, explain, explain_run};
pub use reduce::{Ending, Reduction, reduce};
pub use rig::{Failure, Fault, Rig, Trouble};
pub use save::{Saved, save};
pub use schedule::Schedule;
pub use search::{Find, Search, Stop, search};
