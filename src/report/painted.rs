//! A program's debug output, with the colours that it asked for. Any other control code is shown
//! as text, as everywhere.

use super::{Line, Tone};
use anstyle::{Ansi256Color, AnsiColor, Color, Effects, RgbColor, Style};

/// Remembers the colours from one line to the next.
#[derive(Default)]
pub struct Painter(Style);

impl Painter {
    pub fn line(&mut self, bytes: &[u8]) -> Line {
        let mut line = Line::default();
        let mut rest = bytes.strip_suffix(b"\r").unwrap_or(bytes);
        while !rest.is_empty() {
            if let Some((codes, after)) = split_colour_sequence(rest) {
                self.apply(&codes);
                rest = after;
                continue;
            }
            let length = memchr::memchr(0x1B, &rest[1..]).map_or(rest.len(), |index| index + 1);
            let tone = if self.0.is_plain() { Tone::Plain } else { Tone::Painted(self.0) };
            line.push(tone, &crate::text::visible_lines(&rest[..length]));
            rest = &rest[length..];
        }
        line
    }

    /// Codes that hide text or make it blink are passed over.
    fn apply(&mut self, codes: &[u8]) {
        let mut codes = codes.iter().copied();
        while let Some(code) = codes.next() {
            let style = self.0;
            let without = |effects| style.effects(style.get_effects().remove(effects));
            self.0 = match code {
                0 => Style::new(),
                1 => style.bold(),
                2 => style.dimmed(),
                3 => style.italic(),
                4 => style.underline(),
                22 => without(Effects::BOLD | Effects::DIMMED),
                23 => without(Effects::ITALIC),
                24 => without(Effects::UNDERLINE),
                30..=37 => style.fg_color(basic_colour(code - 30)),
                38 => style.fg_color(extended_colour(&mut codes)),
                39 => style.fg_color(None),
                40..=47 => style.bg_color(basic_colour(code - 40)),
                48 => style.bg_color(extended_colour(&mut codes)),
                49 => style.bg_color(None),
                90..=97 => style.fg_color(basic_colour(code - 90 + 8)),
                100..=107 => style.bg_color(basic_colour(code - 100 + 8)),
                _ => style,
            };
        }
    }
}

/// The codes of the `ESC [ 1 ; 31 m` with which `bytes` starts, and what follows it.
fn split_colour_sequence(bytes: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let rest = bytes.strip_prefix(b"\x1b[")?;
    let length = rest.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b';'))?;
    let after = rest[length..].strip_prefix(b"m")?;
    let number = |code: &str| if code.is_empty() { Some(0) } else { code.parse().ok() };
    let codes = str::from_utf8(&rest[..length]).ok()?.split(';').map(number);
    Some((codes.collect::<Option<_>>()?, after))
}

fn basic_colour(index: u8) -> Option<Color> {
    Ansi256Color(index).into_ansi().map(AnsiColor::into)
}

fn extended_colour(codes: &mut impl Iterator<Item = u8>) -> Option<Color> {
    match codes.next()? {
        5 => Some(Ansi256Color(codes.next()?).into()),
        2 => Some(RgbColor(codes.next()?, codes.next()?, codes.next()?).into()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_pass_and_other_control_codes_become_text() {
        let mut painter = Painter::default();
        let line = painter.line(b"\x1b[31mred\x1b[2J\x1b[8m\x1b]0;title\x07");
        assert_eq!(line.render(false), r"red\x1B[2J\x1B]0;title\x07");
        assert_eq!(painter.line(b"still\x1b[m plain").render(true), "\x1b[31mstill\x1b[0m plain");
    }
}
