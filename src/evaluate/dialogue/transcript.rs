//! What was said in a dialogue: its beginning and end to show, and the whole to save.

use crate::exec::Blob;
use crate::model::{ShownLine, Speaker, Utterance};
use std::collections::VecDeque;

const FIRST_LINES: usize = 4;
const LAST_LINES: usize = 10;
const LONGEST_LINE: usize = 300;
/// A longer dialogue is saved only this far.
const MAX_SAVED_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<Utterance>,
    count: u64,
    /// Who is in the middle of a line.
    speaking: Option<Speaker>,
    /// As in a Kattis `.interaction` file: `>` opens the solution's lines, and `<` the interactor's.
    whole: Vec<u8>,
}

impl Transcript {
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.whole.len() < MAX_SAVED_BYTES {
                self.save(speaker, piece);
            }
            if self.speaking != Some(speaker) {
                self.count += 1;
                if self.lines.len() == FIRST_LINES + LAST_LINES {
                    self.lines.remove(FIRST_LINES);
                }
                let line = ShownLine { number: self.count, ..ShownLine::default() };
                self.lines.push_back(Utterance { speaker, line });
            }
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            if let Some(Utterance { line, .. }) = self.lines.back_mut() {
                let room = LONGEST_LINE - line.bytes.len();
                line.bytes.extend(&text[..text.len().min(room)]);
                line.cut_after |= text.len() > room;
            }
            self.speaking = (text.len() == piece.len()).then_some(speaker);
        }
    }

    fn save(&mut self, speaker: Speaker, piece: &[u8]) {
        if self.speaking != Some(speaker) {
            self.whole.extend(self.speaking.map(|_| b'\n'));
            self.whole.push(if speaker == Speaker::Solution { b'>' } else { b'<' });
        }
        self.whole.extend(piece);
    }

    pub fn finish(self) -> (Vec<Utterance>, Blob) {
        (self.lines.into(), self.whole.into())
    }
}
