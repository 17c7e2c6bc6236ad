//! This process, and the copies of itself that it starts.

use rustix::process::{Pid, Signal, kill_process_group};
use rustix::time::{ClockId, clock_gettime};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

/// Makes this process yield the processor to all others.
pub fn lower_priority() {
    let _ = rustix::process::nice(19);
}

/// The CPU time that this process has used, by its own clock.
pub fn own_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default()
}

/// Runs `command` in place of this program. It returns only if that fails.
pub fn become_program(command: &mut Command) -> io::Error {
    command.exec()
}

/// Another judge, in a process group of its own, which the user's Ctrl-C does not reach.
pub fn separate_judge() -> Command {
    let mut command = Command::new(crate::os::own_executable());
    command.arg0("judge").process_group(0);
    command
}

/// Stops the `separate_judge` with this id, as Ctrl-C would.
pub fn interrupt_group(id: u32) {
    let Some(group) = Pid::from_raw(id as i32) else { return };
    let _ = kill_process_group(group, Signal::INT);
    // One that tried to read the terminal has been stopped for it.
    let _ = kill_process_group(group, Signal::CONT);
}

/// What Ctrl-Z does. Returns after `fg`.
pub fn suspend() -> io::Result<()> {
    signal_hook::low_level::raise(libc::SIGTSTP)
}
