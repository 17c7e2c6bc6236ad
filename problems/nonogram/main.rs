//! Nonogram Clue Sheet: run-length encode every row and column, measure the clues to size the
//! margins, then print with padding. O(n^2) time.

use std::error::Error;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The lengths of the runs of one row or column; never empty.
type Clue = Vec<usize>;

/// Far more than the largest picture needs.
const MAX_INPUT_BYTES: usize = 1 << 20;

fn clue(cells: &[bool]) -> Clue {
    let runs: Clue =
        cells.split(|&filled| !filled).map(<[bool]>::len).filter(|&length| length > 0).collect();
    if runs.is_empty() { vec![0] } else { runs }
}

fn label(clue: &Clue) -> String {
    let numbers: Vec<String> = clue.iter().map(usize::to_string).collect();
    numbers.join(" ")
}

/// The fields of one header line. Clues end together, so `depth` counts from the last line, 1.
fn header_fields(column_clues: &[Clue], depth: usize) -> String {
    let field = |clue: &Clue| match clue.len().checked_sub(depth) {
        Some(index) => format!("{:2}", clue[index]),
        None => "  ".to_string(),
    };
    column_clues.iter().map(field).collect()
}

fn sheet(picture: &[Vec<bool>]) -> String {
    let side = picture.len();
    let column = |index: usize| picture.iter().map(|row| row[index]).collect::<Vec<_>>();
    let column_clues: Vec<Clue> = (0..side).map(|index| clue(&column(index))).collect();
    let labels: Vec<String> = picture.iter().map(|row| label(&clue(row))).collect();
    let width = labels.iter().map(String::len).max().unwrap_or(0);
    let height = column_clues.iter().map(Vec::len).max().unwrap_or(0);

    let margin = " ".repeat(width);
    let mut sheet = String::new();
    for depth in (1..=height).rev() {
        sheet += &format!("{margin} {}\n", header_fields(&column_clues, depth).trim_end());
    }
    sheet += &format!("{margin}+{}\n", "--".repeat(side));
    for label in labels {
        sheet += &format!("{label:>width$}|\n");
    }
    sheet
}

fn parse_picture(text: &str) -> Result<Vec<Vec<bool>>> {
    let mut words = text.split_ascii_whitespace();
    let side = parse_number(words.next(), "n", 5..=50)?;
    let mut picture = vec![vec![false; side]; side];
    for cell in picture.iter_mut().flatten() {
        *cell = parse_number(words.next(), "a cell", 0..=1)? == 1;
    }
    if words.next().is_some() {
        return Err("the input goes on after the last cell".into());
    }
    Ok(picture)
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
    let picture = parse_picture(&read_input()?)?;
    Ok(io::stdout().write_all(sheet(&picture).as_bytes())?)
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
