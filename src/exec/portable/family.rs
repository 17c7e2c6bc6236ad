//! Finds the processes of a job: those in its session, and the children of any that it has.
//!
//! One that starts a session of its own, and loses its parent before the next scan, is missed. That
//! is why this back end never claims the `processes` protection.

use super::table::{self, Process};
use crate::exec::meter::ProcessKey;
use rustix::process::{Pid, test_kill_process};
use std::collections::HashSet;

#[derive(Default)]
pub struct Family {
    session: i32,
    members: HashSet<ProcessKey>,
    /// Ids that are known not to be the job's. Passing over them keeps each scan short.
    outsiders: HashSet<i32>,
}

impl Family {
    /// Turns to the job whose first process is `first`.
    pub fn begin(&mut self, first: i32) {
        // Between two jobs, the id of an outsider may have been given out again.
        *self = Self { session: first, ..Self::default() };
    }

    pub fn scan(&mut self) -> Vec<Process> {
        let ids: HashSet<i32> = table::process_ids().collect();
        self.outsiders.retain(|id| ids.contains(id));
        let unknown = ids.difference(&self.outsiders).copied();
        let processes = unknown.filter_map(table::read_process);
        let (mut found, mut others): (Vec<_>, Vec<_>) =
            processes.partition(|process| self.is_known_member(process));
        let mut searched = 0;
        while let Some(parent) = found.get(searched).map(|process| process.id) {
            found.extend(others.extract_if(.., |other| other.parent == parent));
            searched += 1;
        }
        self.outsiders.extend(others.iter().map(|process| process.id));
        self.members = found.iter().map(|process| process.usage.key).collect();
        found
    }

    /// Whether any process is left that can be killed. One of another user's, as `sudo` starts,
    /// cannot, and waiting for it would be a hang.
    pub fn has_survivors(&mut self) -> bool {
        let is_killable = |id| Pid::from_raw(id).is_some_and(|id| test_kill_process(id).is_ok());
        self.scan().iter().any(|process| !process.has_ended() && is_killable(process.id))
    }

    fn is_known_member(&self, process: &Process) -> bool {
        process.id == self.session
            || self.members.contains(&process.usage.key)
            || session_of(process.id) == self.session
    }
}

fn session_of(id: i32) -> i32 {
    // SAFETY: no memory is passed. The safe form cannot express the session 0 of kernel threads.
    unsafe { libc::getsid(id) }
}
