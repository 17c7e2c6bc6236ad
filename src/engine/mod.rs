//! Plans, schedules and cancels the work of judging.

mod produce;
mod run;
mod schedule;
mod select;
mod session;

pub use produce::{ReadyCase, Trust};
pub use schedule::in_order;
pub use select::TestOptions;
pub use session::Session;
