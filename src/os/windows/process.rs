//! This process, and the copies of itself that it starts.

use super::calls;
use std::io;
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::time::Duration;
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// Makes this process yield the processor to all others.
pub fn lower_priority() {
    calls::lower_priority();
}

/// The CPU time that this process has used, by its own clock.
pub fn own_cpu_time() -> Duration {
    calls::own_cpu_time()
}

/// Runs `command`, and exits as it does. It returns only if that cannot be started.
pub fn become_program(command: &mut Command) -> io::Error {
    // Ctrl-C is now for that program. The newest handler is asked first, and ends the asking.
    extern "system" fn ignore(_event: u32) -> i32 {
        1
    }
    match calls::on_console_events(ignore).and_then(|()| command.status()) {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

/// Another judge, in a process group of its own, which the user's Ctrl-C does not reach.
pub fn separate_judge() -> Command {
    let mut command = Command::new(crate::os::own_executable());
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    command
}

/// Stops the `separate_judge` with this id, as Ctrl-C would.
pub fn interrupt_group(id: u32) {
    let _ = calls::send_ctrl_break(id);
}

/// Windows has no Ctrl-Z that stops a program, so this returns at once.
pub fn suspend() -> io::Result<()> {
    Ok(())
}
