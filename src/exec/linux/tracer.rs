//! Counts the CPU time of children that nobody waits for.
//!
//! When a parent ignores `SIGCHLD`, the kernel discards its children as they end, and their CPU time
//! with them. A tracer is told of each end first. Tracing slows `fork` and keeps debuggers out, so
//! it starts only once a child has been seen to vanish in that way.

use super::procfs::{self, Process};
use crate::exec::meter::CpuMeter;
use crate::exec::unix::children::{self, Reaping};
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

/// Traces every thread of `processes`, and all that they start. One that is traced already, or that
/// the system does not let us trace, is left as it is.
pub fn attach(processes: &[Process]) {
    let options = libc::PTRACE_O_TRACEFORK | libc::PTRACE_O_TRACEVFORK | libc::PTRACE_O_TRACECLONE;
    for thread in processes.iter().flat_map(Process::thread_ids) {
        // SAFETY: no memory is passed.
        unsafe { libc::ptrace(libc::PTRACE_SEIZE, thread, 0_usize, options as usize) };
    }
}

/// As `children::reap`, for a launcher that traces. It lets stopped tracees go on, and notes the CPU
/// time of those that have ended. Only the launcher's own children are returned.
pub fn reap(cpu: &mut CpuMeter) -> Reaping {
    loop {
        let id = match next_event() {
            None => return Reaping::NoChildren,
            Some(0) => return Reaping::StillRunning,
            Some(id) => id,
        };
        // These can be read only before the event is taken. A thread has no clock of this kind.
        let own_time = cpu_clock(id);
        let process = procfs::read_process(id);
        let Reaping::Ended(event) = children::reap_one(id) else {
            // Its state changed again meanwhile, which will be signalled.
            return Reaping::StillRunning;
        };
        if let Some(signal) = event.status.stopped_signal() {
            let is_tracing_event = event.status.into_raw() >> 16 != 0;
            resume(id, if is_tracing_event { 0 } else { signal });
        } else if let (Some(own_time), Some(process)) = (own_time, process) {
            cpu.note_own_time(process.usage.key, own_time);
            if process.parent == std::process::id() as i32 {
                return Reaping::Ended(event);
            }
        }
    }
}

/// The id of a task that has ended or stopped, which stays to be waited for. 0 if none has, and
/// `None` if no task is left.
fn next_event() -> Option<i32> {
    let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT | libc::__WALL;
    // SAFETY: all zeros is a valid `siginfo_t`, and it outlives the call.
    unsafe {
        let mut event: libc::siginfo_t = std::mem::zeroed();
        (libc::waitid(libc::P_ALL, 0, &mut event, flags) == 0).then(|| event.si_pid())
    }
}

fn resume(thread: i32, signal: i32) {
    // SAFETY: no memory is passed.
    unsafe { libc::ptrace(libc::PTRACE_CONT, thread, 0_usize, signal as usize) };
}

/// A process's exact CPU time. /proc rounds it down to 10 ms, which is all that a short child uses.
fn cpu_clock(process: i32) -> Option<Duration> {
    // SAFETY: all zeros is valid for both values, and they outlive the calls.
    unsafe {
        let mut clock: libc::clockid_t = 0;
        let mut time: libc::timespec = std::mem::zeroed();
        if libc::clock_getcpuclockid(process, &mut clock) != 0
            || libc::clock_gettime(clock, &mut time) != 0
        {
            return None;
        }
        Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}
