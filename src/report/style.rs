//! What a formatter would change in a source.

use super::{Line, Tone, View, difference};
use crate::style::Review;
use crate::text::count;

pub fn draw(review: &Review, view: View) -> Vec<Line> {
    let (mark, tone) = if review.is_clean() { (":)", Tone::Good) } else { (":(", Tone::Bad) };
    let finding = match review.changed_lines.ceil() as u64 {
        0 => "would change nothing".into(),
        lines => format!("would change {}", count(lines, "line")),
    };
    let score = review.shown_score();
    let verdict = Line::new(tone, mark).with(Tone::Strong, format!(" {}", review.file)).with(
        Tone::Plain,
        format!(" · score {score:.2} in {} · {} {finding}", review.style, review.formatter),
    );
    if review.is_clean() {
        return vec![verdict];
    }
    let mut lines = difference::draw(&review.difference, ["formatted", "yours"], view);
    lines.push(verdict);
    lines
}
