//! Keeps the start and the end of a dialogue, line by line, as the student would have seen it.

use crate::classroom::failure::text_start;
use crate::classroom::{Screen, ScreenRow, TypedInput};
use crate::exec::Typed;
use crate::model::ShownLine;
use std::collections::VecDeque;

const FIRST_ROWS: usize = 8;
const LAST_ROWS: usize = 8;
const MAX_LINE_BYTES: usize = 1000;

/// What was typed after the end of `output` is left out.
pub fn capture(
    command: &str,
    output: &[u8],
    typed: &[Typed],
    shorten_paths: &dyn Fn(&[u8]) -> Vec<u8>,
) -> Screen {
    let typed = &typed[..typed.partition_point(|typed| typed.offset <= output.len())];
    let mut first = Vec::new();
    let mut last = VecDeque::new();
    for row in (1..).zip(rows(output, typed)) {
        if first.len() < FIRST_ROWS {
            first.push(row);
            continue;
        }
        if last.len() == LAST_ROWS {
            last.pop_front();
        }
        last.push_back(row);
    }
    let mut rows = Vec::new();
    for (number, (printed, typed)) in first.into_iter().chain(last) {
        let printed = printed.strip_suffix(b"\r").unwrap_or(printed);
        let printed = ShownLine {
            number,
            bytes: shorten_paths(&printed[..printed.len().min(MAX_LINE_BYTES)]),
            cut_before: false,
            cut_after: printed.len() > MAX_LINE_BYTES,
        };
        let typed = typed.map(|typed| match &typed.line {
            Some(line) => TypedInput::Line(text_start(line.as_bytes(), MAX_LINE_BYTES)),
            None => TypedInput::EndOfFile,
        });
        rows.push(ScreenRow { printed, typed });
    }
    Screen { command: command.into(), rows }
}

/// What was printed on each line, and what was then typed on it.
fn rows<'a>(
    output: &'a [u8],
    typed: &'a [Typed],
) -> impl Iterator<Item = (&'a [u8], Option<&'a Typed>)> {
    let mut start = 0;
    typed.iter().map(Some).chain([None]).flat_map(move |typed| {
        let end = typed.map_or(output.len(), |typed| typed.offset);
        let mut lines = output[start..end].split(|&byte| byte == b'\n');
        start = end;
        let unfinished = lines.next_back().filter(|line| typed.is_some() || !line.is_empty());
        lines.map(|line| (line, None)).chain(unfinished.map(|line| (line, typed)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_dialogue_keeps_its_ends_with_their_line_numbers() {
        let output = format!("N: {}", "x\r\n".repeat(100));
        let typed = [Typed { offset: 3, line: Some("100".into()) }];
        let screen = capture("./a", output.as_bytes(), &typed, &<[u8]>::to_vec);
        let numbers: Vec<u64> = screen.rows.iter().map(|row| row.printed.number).collect();
        assert_eq!(numbers, (1..=8).chain(94..=101).collect::<Vec<_>>());
        assert_eq!(screen.rows[0].printed.bytes, b"N: ");
        assert_eq!(screen.rows[0].typed, Some(TypedInput::Line("100".into())));
        assert_eq!(screen.rows[1].printed.bytes, b"x");
    }
}
