//! Stand-ins for what a terminal would hide or obey.

use std::borrow::Cow;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// One character or stray byte, ready to show.
#[derive(Debug, Clone, PartialEq)]
pub struct Glyph<'a> {
    pub text: Cow<'a, str>,
    /// Its first byte in the source.
    pub offset: usize,
    /// Terminal cells.
    pub width: usize,
}

pub fn glyphs(bytes: &[u8]) -> Vec<Glyph<'_>> {
    let mut glyphs = Vec::new();
    let mut offset = 0;
    let mut push = |text: Cow<'static, str>, length: usize| {
        let width = text.width();
        glyphs.push(Glyph { text, offset, width });
        offset += length;
    };
    for chunk in bytes.utf8_chunks() {
        let mut previous = ' ';
        for character in chunk.valid().chars() {
            let text = stand_in(character, previous).unwrap_or_else(|| character.into());
            push(text.into(), character.len_utf8());
            previous = character;
        }
        for byte in chunk.invalid() {
            push(format!("\\x{byte:02X}").into(), 1);
        }
    }
    glyphs
}

fn stand_in(character: char, previous: char) -> Option<String> {
    let code = u32::from(character);
    match character {
        ' '..='~' => None,
        '\t' => Some("\\t".into()),
        '\r' => Some("\\r".into()),
        '\n' => Some("\\n".into()),
        '\0'..='\x7F' => Some(format!("\\x{code:02X}")),
        _ if is_hidden(character, previous) => Some(format!("\\u{{{code:04X}}}")),
        _ => None,
    }
}

fn is_hidden(character: char, previous: char) -> bool {
    let is_format = matches!(
        character,
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{180B}'..='\u{180F}'
            | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}'
            | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}'
            | '\u{FFF9}'..='\u{FFFB}' | '\u{FFFE}' | '\u{FFFF}' | '\u{E0000}'..='\u{E0FFF}'
    );
    // An accent shows on a letter, but a pile of them would spill over other lines.
    let is_loose_mark = character.width() == Some(0) && !previous.is_alphabetic();
    is_format || is_loose_mark || character.is_control() || character.is_whitespace()
}

/// `bytes` as one line with nothing hidden.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    if bytes.iter().all(|byte| matches!(byte, b' '..=b'~')) {
        String::from_utf8_lossy(bytes).into_owned()
    } else {
        glyphs(bytes).into_iter().map(|glyph| glyph.text).collect()
    }
}

/// A name or a remark as it was written. Only what could command a terminal, or reorder the text
/// around it, is replaced. Many scripts need joiners, wide blanks and piles of accents.
pub fn readable(text: &str) -> String {
    let shown = |character: char| match character {
        '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => visible(character.to_string()),
        _ if character.is_control() => visible(character.to_string()),
        _ => character.into(),
    };
    text.chars().map(shown).collect()
}

/// A message of several lines: as `visible`, but line breaks stay and tabs become blanks.
pub fn visible_lines(bytes: &[u8]) -> String {
    let show_line = |line: &[u8]| {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let cells: Vec<String> = line.split(|&byte| byte == b'\t').map(visible).collect();
        cells.join("    ")
    };
    let lines: Vec<String> = bytes.split(|&byte| byte == b'\n').map(show_line).collect();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_get_stand_ins() {
        assert_eq!(visible(b"\x1b[2J\0\xff\t"), r"\x1B[2J\x00\xFF\t");
        assert_eq!(visible("\u{feff}a\u{a0}\u{202e}\u{9b}"), r"\u{FEFF}a\u{00A0}\u{202E}\u{009B}");
    }

    #[test]
    fn scripts_and_accents_stay() {
        for text in ["クリスマス", "cafe\u{301}", "ñ", "नमस्ते"] {
            assert_eq!(visible(text), text);
        }
        assert_eq!(glyphs("ク".as_bytes())[0].width, 2);
    }
}
