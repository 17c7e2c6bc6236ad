//! The beginning and end of a dialogue, in bounded space.

use crate::model::{ShownLine, Speaker, Utterance};
use std::collections::VecDeque;

const FIRST_LINES: usize = 4;
const LAST_LINES: usize = 10;
const LONGEST_LINE: usize = 300;

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<Utterance>,
    count: u64,
    /// Who is in the middle of a line.
    speaking: Option<Speaker>,
}

impl Transcript {
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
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

    pub fn finish(self) -> Vec<Utterance> {
        self.lines.into()
    }
}
