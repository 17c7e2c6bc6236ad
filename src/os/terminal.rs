//! Asking a question at the terminal.

use super::poll::{self, Interest};
use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
use std::io::{self, BufRead, IsTerminal, Write};
use std::os::fd::AsFd;
use std::time::Duration;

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
