//! Plans, schedules and cancels the work of judging.

mod produce;
mod run;
mod schedule;
mod select;
mod session;
mod sheet;
mod timing;

pub use produce::{ReadyCase, Trust};
pub use schedule::in_order;
pub use select::TestOptions;
pub use session::Session;
pub use sheet::Sheet;
