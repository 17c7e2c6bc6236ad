//! Draws a dialogue as the student would have seen it, with what was typed in ‹brackets›.

use crate::exec::Typed;
use crate::report::{Line, Tone, View};
use crate::text::count;
use std::collections::VecDeque;

const FIRST_LINES: usize = 8;
const LAST_LINES: usize = 8;
const LONGEST_PIECE: usize = 1000;

/// What was printed on a line, and what was then typed on it.
type Row<'a> = (&'a [u8], Option<&'a Typed>);

/// `tidy` shortens what is shown of the output.
pub fn draw(
    command: &str,
    output: &[u8],
    typed: &[Typed],
    tidy: &dyn Fn(&[u8]) -> Vec<u8>,
    view: View,
) -> Vec<Line> {
    let (mut first, mut last, mut left_out) = (Vec::new(), VecDeque::new(), 0_usize);
    for row in rows(output, typed) {
        if first.len() < FIRST_LINES {
            first.push(row);
        } else {
            last.push_back(row);
            left_out += usize::from(last.len() > LAST_LINES && last.pop_front().is_some());
        }
    }
    let gutter = || Line::new(Tone::Faint, "  │ ");
    let draw_row = |(printed, typed): Row| {
        let printed = printed.strip_suffix(b"\r").unwrap_or(printed);
        let line = gutter().with(Tone::Plain, tidy(&printed[..printed.len().min(LONGEST_PIECE)]));
        let line = match typed.map(|typed| &typed.line) {
            None => line,
            Some(None) => line.with(Tone::Faint, "‹end of file›"),
            Some(Some(text)) => line
                .with(Tone::Faint, "‹")
                .with(Tone::Strong, &text.as_bytes()[..text.len().min(LONGEST_PIECE)])
                .with(Tone::Faint, "›"),
        };
        line.clipped(view.width)
    };
    let gap = (left_out > 0)
        .then(|| Line::new(Tone::Faint, format!("  ⋮ {}", count(left_out, "more line"))));
    let heading = gutter().with(Tone::Faint, "$ ").with(Tone::Strong, command).clipped(view.width);
    let rows = first.into_iter().map(draw_row).chain(gap).chain(last.into_iter().map(draw_row));
    std::iter::once(heading).chain(rows).collect()
}

fn rows<'a>(output: &'a [u8], typed: &'a [Typed]) -> impl Iterator<Item = Row<'a>> {
    let mut start = 0;
    typed.iter().map(Some).chain([None]).flat_map(move |typed| {
        let end = typed.map_or(output.len(), |typed| typed.offset);
        let mut lines = output[std::mem::replace(&mut start, end)..end].split(|&b| b == b'\n');
        let unfinished = lines.next_back().filter(|line| typed.is_some() || !line.is_empty());
        lines.map(|line| (line, None)).chain(unfinished.map(|line| (line, typed)))
    })
}
