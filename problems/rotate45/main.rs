//! Rotate by 45 Degrees: send each token straight to its final line and position, then walk every
//! line between its outermost tokens, filling the holes with gaps. O((R + W)^2) time.

use std::collections::HashMap;
use std::error::Error;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The tokens of one output line, by position.
type Line<'a> = HashMap<isize, &'a str>;

const GAP: &str = "NIL";
const MAX_ROWS: usize = 100;
const MAX_ROW_LENGTH: usize = 100;
const MAX_TOKEN_LENGTH: usize = 10;
/// Far more than the largest input needs.
const MAX_INPUT_BYTES: usize = 1 << 20;

/// Where a cell lands after `turns` eighths of a full turn, as (line, position).
fn destination(turns: usize, row: isize, column: isize) -> (isize, isize) {
    match turns {
        0 => (row, column),
        1 => (row + column, column - row),
        // A quarter turn loses nothing, so it can be done first, as often as needed.
        _ => destination(turns - 2, column, -row),
    }
}

/// Groups the tokens other than gaps by the line they land on.
fn turn<'a>(turns: usize, rows: &[Vec<&'a str>]) -> HashMap<isize, Line<'a>> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines: HashMap<isize, Line> = HashMap::new();
    for (row, tokens) in rows.iter().enumerate() {
        let first_column = (width - tokens.len()) / 2;
        for (column, &token) in (first_column..).zip(tokens) {
            if token != GAP {
                let (y, x) = destination(turns, row as isize, column as isize);
                lines.entry(y).or_default().insert(x, token);
            }
        }
    }
    lines
}

/// The entries from the smallest key to the largest, with `None` for each hole.
fn walk<T>(entries: &HashMap<isize, T>, step: usize) -> impl Iterator<Item = Option<&T>> {
    let first = entries.keys().copied().min().unwrap_or(0);
    let last = entries.keys().copied().max().unwrap_or(0);
    (first..=last).step_by(step).map(move |key| entries.get(&key))
}

fn render(lines: &HashMap<isize, Line>, step: usize) -> String {
    let mut text = String::new();
    for line in walk(lines, 1) {
        let tokens = match line {
            Some(line) => walk(line, step).map(|token| *token.unwrap_or(&GAP)).collect(),
            None => vec![GAP],
        };
        text += &tokens.join(" ");
        text.push('\n');
    }
    text
}

fn parse_row(line: Option<&str>) -> Result<Vec<&str>> {
    let line = line.ok_or("the input ends before the last row")?;
    let tokens: Vec<&str> = line.split_ascii_whitespace().collect();
    if !(1..=MAX_ROW_LENGTH).contains(&tokens.len()) {
        return Err(format!("a row must have 1 to {MAX_ROW_LENGTH} tokens").into());
    }
    for token in &tokens {
        if token.len() > MAX_TOKEN_LENGTH || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(format!(
                "a token must be 1 to {MAX_TOKEN_LENGTH} printable ASCII characters"
            )
            .into());
        }
    }
    Ok(tokens)
}

/// The number of turns and the rows.
fn parse(text: &str) -> Result<(usize, Vec<Vec<&str>>)> {
    let mut lines = text.lines();
    let turns = parse_number(lines.next(), "n", 0..=7)?;
    let row_count = parse_number(lines.next(), "R", 1..=MAX_ROWS)?;
    let rows = (0..row_count).map(|_| parse_row(lines.next())).collect::<Result<Vec<_>>>()?;
    if lines.any(|line| !line.trim().is_empty()) {
        return Err("the input goes on after the last row".into());
    }
    if rows.iter().flatten().all(|&token| token == GAP) {
        return Err(format!("at least one token must not be {GAP}").into());
    }
    Ok((turns, rows))
}

fn parse_number(word: Option<&str>, name: &str, range: RangeInclusive<usize>) -> Result<usize> {
    let word = word.ok_or_else(|| format!("the input ends before {name}"))?;
    match word.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => {
            Err(format!("{name} must be an integer from {} to {}", range.start(), range.end())
                .into())
        }
    }
}

fn read_input() -> Result<String> {
    let text = io::read_to_string(io::stdin().take(MAX_INPUT_BYTES as u64 + 1))?;
    if text.len() > MAX_INPUT_BYTES {
        return Err("the input is too long".into());
    }
    Ok(text)
}

fn run() -> Result<()> {
    let text = read_input()?;
    let (turns, rows) = parse(&text)?;
    // Neighbours on a diagonal differ by one in both row and column, so by two in position.
    let step = 1 + turns % 2;
    Ok(io::stdout().write_all(render(&turn(turns, &rows), step).as_bytes())?)
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // Unlike `eprintln!`, this cannot panic when stderr is closed too.
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}
