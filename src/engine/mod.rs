//! Plans, schedules and cancels the work of judging.

mod contender;
mod explain;
mod keep;
mod named_files;
mod produce;
mod run;
mod schedule;
mod score;
mod select;
mod self_check;
mod session;
mod timing;
mod validate;

pub use contender::Contender;
pub use explain::{Diagnosis, explain, explain_failure, explain_run};
pub use keep::store_text;
pub use named_files::NamedFiles;
pub use produce::{ReadyCase, Trust};
pub use schedule::in_order;
pub use score::ScoreTracker;
pub use select::TestOptions;
pub use self_check::{SelfCheck, self_checks};
pub use session::Session;
