//! Windows has no signals. A program that crashes exits with an exception's code, and the judge
//! treats each such code as it does the signal with the same meaning.

use super::calls;
use super::poll::Flag;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use windows_sys::Win32::Foundation as status;

pub const SIGSEGV: i32 = status::STATUS_ACCESS_VIOLATION;
pub const SIGABRT: i32 = status::STATUS_STACK_BUFFER_OVERRUN;
pub const SIGPIPE: i32 = status::STATUS_PIPE_BROKEN;
/// The code with which the judge ends a program.
pub const SIGKILL: i32 = status::STATUS_CANCELLED;
pub const SIGXCPU: i32 = status::STATUS_QUOTA_EXCEEDED;
pub const SIGXFSZ: i32 = status::STATUS_FILE_TOO_LARGE;

/// The codes of a program that was ended from outside.
pub const TERMINATING: [i32; 2] = [status::STATUS_CONTROL_C_EXIT, SIGKILL];

/// Each code, what it is called, and its usual cause.
const EXCEPTIONS: [(i32, &str, &str); 13] = [
    (SIGSEGV, "an access violation", "an index out of range or a bad pointer"),
    (status::STATUS_STACK_OVERFLOW, "a stack overflow", "an endless recursion"),
    (status::STATUS_INTEGER_DIVIDE_BY_ZERO, "a division by zero", "an integer / or % by zero"),
    (status::STATUS_INTEGER_OVERFLOW, "an overflow", "the least integer divided by -1"),
    (SIGABRT, "an abort", "a failed assertion, an uncaught exception or an overrun array"),
    (
        status::STATUS_HEAP_CORRUPTION,
        "a damaged heap",
        "a write outside an array, or a second free",
    ),
    (
        status::STATUS_ILLEGAL_INSTRUCTION,
        "an illegal instruction",
        "a missing return, or an instruction that this processor lacks",
    ),
    (status::STATUS_PRIVILEGED_INSTRUCTION, "a forbidden instruction", "a jump to a bad address"),
    (status::STATUS_BREAKPOINT, "a breakpoint", "a trap in place of undefined behaviour"),
    (status::STATUS_NO_MEMORY, "a lack of memory", "an array that is far too large"),
    (status::STATUS_DLL_NOT_FOUND, "a missing DLL", "one from outside the compiler's folder"),
    (status::STATUS_ENTRYPOINT_NOT_FOUND, "a wrong DLL", "one of another compiler's"),
    (status::STATUS_CONTROL_C_EXIT, "an interruption", "Ctrl-C or a closed console"),
];

/// Whether an exit status is an exception's code. `exit(-1)` is none, though it is negative too.
pub fn is_exception(code: i32) -> bool {
    code as u32 >> 16 == 0xC000 || code == status::STATUS_BREAKPOINT
}

/// An exception's name and usual cause.
pub fn describe(code: i32) -> String {
    match EXCEPTIONS.iter().find(|(known, ..)| *known == code) {
        Some((_, name, cause)) => format!("{name} ({code:#010X}), usually {cause}"),
        None => format!("exception {code:#010X}"),
    }
}

/// The exit status by which a Unix shell would report a program that died of `code`.
pub fn shell_status(code: i32) -> u8 {
    let signal = match code {
        SIGSEGV | status::STATUS_STACK_OVERFLOW => 11,
        SIGKILL => 9,
        status::STATUS_INTEGER_DIVIDE_BY_ZERO => 8,
        status::STATUS_CONTROL_C_EXIT => 2,
        _ => 6,
    };
    128 + signal
}

/// Raises `flag` on Ctrl-C, Ctrl-Break or a closed console. A second one exits at once with `status`.
pub fn raise_on_interrupt(flag: &Flag, status: i32) -> io::Result<()> {
    static RESPONSE: OnceLock<(Flag, i32)> = OnceLock::new();
    static WAS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
    extern "system" fn respond(_event: u32) -> i32 {
        let Some((flag, status)) = RESPONSE.get() else { return 0 };
        if WAS_INTERRUPTED.swap(true, Ordering::SeqCst) {
            std::process::exit(*status);
        }
        flag.raise();
        1
    }
    RESPONSE.set((flag.clone(), status)).map_err(|_| io::ErrorKind::AlreadyExists)?;
    calls::on_console_events(respond)
}
