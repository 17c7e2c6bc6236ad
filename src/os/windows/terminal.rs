//! The user's console.

use super::calls;
use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Write};
use std::os::windows::io::{AsHandle, BorrowedHandle};
use windows_sys::Win32::System::Console::{ENABLE_ECHO_INPUT, ENABLE_VIRTUAL_TERMINAL_PROCESSING};

/// What a user presses, on a line of its own, to end the input.
pub const END_OF_INPUT_KEYS: &str = "Ctrl-Z and Enter";
/// The user's console, wherever stdout leads.
pub const DEVICE: &str = "CONOUT$";

/// The columns of the console behind `stream`, if it is one.
pub fn width(stream: impl AsHandle) -> Option<usize> {
    let window = calls::console_screen(stream.as_handle())?.srWindow;
    usize::try_from(window.Right - window.Left + 1).ok()
}

/// Whether `stream` is a terminal that obeys the sequences for colours. A console is asked to.
pub fn accepts_colours(stream: impl AsHandle) -> bool {
    let stream = stream.as_handle();
    match calls::console_mode(stream) {
        Ok(mode) => {
            calls::set_console_mode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING).is_ok()
                && obeys_sequences(stream).unwrap_or(false)
        }
        // Git Bash's terminal is no console, and always obeys them.
        Err(_) => stream.is_terminal(),
    }
}

/// Wine's console agrees to obey sequences, and then shows them as text, which moves the cursor.
fn obeys_sequences(console: BorrowedHandle) -> io::Result<bool> {
    let column = || calls::console_screen(console).map(|screen| screen.dwCursorPosition.X);
    let mut screen = File::from(console.try_clone_to_owned()?);
    let before = column();
    screen.write_all(b"\x1b[0m")?;
    if column() == before {
        return Ok(true);
    }
    screen.write_all(b"\r    \r")?;
    Ok(false)
}

/// Whether the terminal, if there is one, can show a full screen.
pub fn has_cursor_control() -> bool {
    calls::console_mode(io::stdin().as_handle()).is_ok() && accepts_colours(io::stdout())
}

/// stdin, with no buffer that could hold back what `poll` has announced.
pub fn unbuffered_stdin() -> io::Result<File> {
    Ok(io::stdin().as_handle().try_clone_to_owned()?.into())
}

/// A line from stdin, without its end; `None` if there is none, or if `should_stop` came to hold.
/// The question is shown only at a terminal, where a secret answer is not.
pub fn ask(
    question: &str,
    is_secret: bool,
    should_stop: impl Fn() -> bool,
) -> io::Result<Option<String>> {
    let stdin = io::stdin();
    if stdin.is_terminal() {
        write!(io::stderr(), "{question}: ")?;
    }
    let mode_to_restore = calls::console_mode(stdin.as_handle()).ok().filter(|_| is_secret);
    if let Some(usual) = mode_to_restore {
        calls::set_console_mode(stdin.as_handle(), usual & !ENABLE_ECHO_INPUT)?;
    }
    let line = stdin.lock().lines().next().transpose();
    if let Some(usual) = mode_to_restore {
        calls::set_console_mode(stdin.as_handle(), usual)?;
        writeln!(io::stderr())?;
    }
    if should_stop() { Ok(None) } else { line }
}
