//! The user's terminal.

use super::poll::{self, Interest};
use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Write};
use std::os::fd::AsFd;
use std::time::Duration;

/// What a user presses, on a line of its own, to end the input.
pub const END_OF_INPUT_KEYS: &str = "Ctrl-D";
/// The user's terminal, wherever stdout leads.
pub const DEVICE: &str = "/dev/tty";

/// The columns of the terminal behind `stream`, if it is one.
pub fn width(stream: impl AsFd) -> Option<usize> {
    let size = rustix::termios::tcgetwinsize(stream).ok()?;
    (size.ws_col > 0).then_some(size.ws_col.into())
}

/// Whether `stream` is a terminal that obeys the sequences for colours.
pub fn accepts_colours(stream: impl AsFd) -> bool {
    stream.as_fd().is_terminal()
}

/// Whether the terminal, if there is one, can show a full screen.
pub fn has_cursor_control() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name != "dumb")
}

/// stdin, with no buffer that could hold back what `poll` has announced.
pub fn unbuffered_stdin() -> io::Result<File> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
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
        let usual = tcgetattr(&stdin)?;
        let mut quiet = usual.clone();
        if is_secret {
            quiet.local_modes.remove(LocalModes::ECHO);
            quiet.local_modes.insert(LocalModes::ECHONL);
        }
        tcsetattr(&stdin, OptionalActions::Now, &quiet)?;
        let wait_for_line = || -> io::Result<()> {
            write!(io::stderr(), "{question}: ")?;
            while !should_stop()
                && !poll::wait([Interest::Read(stdin.as_fd())], Some(Duration::from_millis(100)))?
                    [0]
            {}
            Ok(())
        };
        let waited = wait_for_line();
        tcsetattr(&stdin, OptionalActions::Now, &usual)?;
        waited?;
    }
    if should_stop() {
        return Ok(None);
    }
    stdin.lock().lines().next().transpose()
}
