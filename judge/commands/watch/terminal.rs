//! Takes over the terminal, and gives it back as it was.

use judge::internal::error::{Context, Result};
use judge::internal::screen::{self, Board};
use ratatui::DefaultTerminal;
use ratatui::crossterm::cursor::Show;
use ratatui::crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use ratatui::crossterm::{execute, style};
use std::io::stdout;
use std::mem::ManuallyDrop;

const USING: &str = "use the terminal";

/// The library's own clean-up prints its failures, and so panics once the terminal has hung up.
pub struct Terminal(ManuallyDrop<DefaultTerminal>);

impl Terminal {
    pub fn open(is_coloured: bool) -> Result<Self> {
        style::force_color_output(is_coloured);
        Ok(Self(ManuallyDrop::new(take_over()?)))
    }

    pub fn draw(&mut self, board: &mut Board) -> Result<()> {
        self.0.draw(|frame| screen::draw(frame, board)).map(drop).doing(USING)
    }

    /// Ctrl-Z, which a terminal in raw mode leaves to the program. Returns after `fg`.
    pub fn suspend(&mut self) -> Result<()> {
        give_back();
        judge::internal::os::process::suspend().doing(USING)?;
        self.0 = ManuallyDrop::new(take_over()?);
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// The library also gives the terminal back before a panic's message is printed.
fn take_over() -> Result<DefaultTerminal> {
    let opened = ratatui::try_init();
    let opened =
        opened.and_then(|terminal| execute!(stdout(), EnableBracketedPaste).map(|()| terminal));
    opened.inspect_err(|_| give_back()).doing(USING)
}

fn give_back() {
    let _ = execute!(stdout(), DisableBracketedPaste, Show);
    let _ = ratatui::try_restore();
}
