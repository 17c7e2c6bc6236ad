//! The few facts about files, signals and waiting that differ from one system to another.

pub mod changes;
pub mod files;
pub mod poll;
pub mod signals;

/// Makes this process yield the processor to all others.
pub fn lower_priority() {
    let _ = rustix::process::nice(19);
}
