//! The sequences by which a program colours its text, moves the cursor or clears the screen.

const ESCAPE: u8 = 0x1B;
/// An unfinished sequence that is longer than this is taken for text.
const MAX_LENGTH: usize = 64;

/// Removes them from `text[start..]`. Returns where to go on once more text has been added, which is
/// before any sequence that is not yet whole.
pub fn remove_control_sequences(text: &mut Vec<u8>, start: usize) -> usize {
    let Some(first) = memchr::memchr(ESCAPE, &text[start..]) else { return text.len() };
    let tail = text.split_off(start + first);
    let mut rest = &tail[..];
    while let Some((&byte, after)) = rest.split_first() {
        let body = match after.strip_prefix(b"[") {
            Some(body) if byte == ESCAPE => body,
            None if byte == ESCAPE && after.is_empty() => after,
            _ => {
                text.push(byte);
                rest = after;
                continue;
            }
        };
        // Numbers and semicolons, and then a letter that says what to do with them.
        let parameters =
            body.iter().take(MAX_LENGTH).take_while(|byte| matches!(byte, b' '..=b'?')).count();
        match body.get(parameters) {
            Some(b'@'..=b'~') => rest = &body[parameters + 1..],
            Some(_) => {
                text.push(byte);
                rest = after;
            }
            None => break,
        }
    }
    let done = text.len();
    text.extend(rest);
    done
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_go_however_the_text_arrives() {
        let whole = b"\x1b[2J\x1b[Ha \x1b[1;32m9\x1b[0m \x1bx [m\n";
        for size in 1..=whole.len() {
            let mut text = Vec::new();
            let mut start = 0;
            for piece in whole.chunks(size) {
                text.extend(piece);
                start = remove_control_sequences(&mut text, start);
            }
            assert_eq!(text, b"a 9 \x1bx [m\n");
        }
    }
}
