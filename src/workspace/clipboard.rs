//! Puts text on the clipboard of the computer that the user sits at.

use crate::error::{Context, Result};
use crate::language::find_on_path;
use base64::Engine;
use std::io::Write;
use std::process::{Command, Stdio};

/// Each desktop's tool, after a variable that is set on that desktop.
const DESKTOP_TOOLS: [(&str, &str); 5] = [
    ("WAYLAND_DISPLAY", "wl-copy"),
    ("DISPLAY", "xclip -selection clipboard"),
    ("DISPLAY", "xsel --clipboard --input"),
    ("WSL_DISTRO_NAME", "clip.exe"),
    ("SystemRoot", "clip.exe"),
];
const MACOS: (&str, &str) = ("HOME", "pbcopy");
const TMUX: (&str, &str) = ("TMUX", "tmux load-buffer -w -");

/// Returns what to tell the user, since a terminal does not say whether it obeyed.
pub fn copy(text: &[u8]) -> Result<&'static str> {
    // Over SSH, this machine's desktop is not the user's.
    let is_remote = is_set("SSH_CONNECTION") || is_set("SSH_TTY");
    if !is_remote && DESKTOP_TOOLS.into_iter().any(|tool| hand_to(tool, text)) {
        return Ok("copied to the clipboard");
    }
    if !is_remote && cfg!(target_os = "macos") && hand_to(MACOS, text) {
        return Ok("copied to the clipboard");
    }
    if hand_to(TMUX, text) {
        return Ok("copied to tmux's buffer and the terminal's clipboard");
    }
    let request =
        format!("\x1b]52;c;{}\x07", base64::engine::general_purpose::STANDARD.encode(text));
    let terminal = std::fs::File::options().write(true).open(crate::os::terminal::DEVICE);
    let sent = terminal.and_then(|mut terminal| terminal.write_all(request.as_bytes()));
    sent.doing("copy without a terminal, wl-copy or xclip")?;
    Ok("sent to the terminal's clipboard (OSC 52)")
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// Whether the tool applies here, and took the text.
fn hand_to((variable, line): (&str, &str), text: &[u8]) -> bool {
    let mut words = line.split(' ');
    let Some(program) = words.next().filter(|_| is_set(variable)).and_then(find_on_path) else {
        return false;
    };
    let mut command = Command::new(program);
    command.args(words).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let Ok(mut child) = command.spawn() else { return false };
    let was_written = child.stdin.take().is_some_and(|mut stdin| stdin.write_all(text).is_ok());
    child.wait().is_ok_and(|status| status.success()) && was_written
}
