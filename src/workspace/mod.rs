//! The folder that a contestant works in: making it, adding cases, and re-testing on each save.

pub mod add;
pub mod bundle_trial;
pub mod case_files;
pub mod clipboard;
mod file_transaction;
pub mod hooks;
pub mod listen;
pub mod new;
pub mod round;
pub mod run;
pub mod scaffold;
pub mod starter;
pub mod watch;

pub use file_transaction::quoted;
