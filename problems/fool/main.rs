//! Fool, by diagonal parity. Number the diagonals by row + column. A piece that took an even number
//! of operations covers two diagonals twice each; any other covers four consecutive ones once each.
//! So the covered cells on every fourth diagonal have the parity of the answer. O(HW).

use std::error::Error;
use std::io::{self, Read, Write};
use std::process::ExitCode;

type Fallible<T> = Result<T, Box<dyn Error>>;

const MAX_SIDE: usize = 500;
const PIECE_CELLS: usize = 4;

/// The number of covered cells for each value of (row + column) mod 4.
fn count_by_diagonal(grid: &[&[u8]]) -> [usize; 4] {
    let mut counts = [0; 4];
    for (row, cells) in grid.iter().enumerate() {
        for (column, &cell) in cells.iter().enumerate() {
            counts[(row + column) % 4] += usize::from(cell == b'#');
        }
    }
    counts
}

fn run() -> Fallible<()> {
    let counts = count_by_diagonal(&parse_grid(&read_input()?)?);
    // Any of the four counts gives the answer, so on a real tiling they all agree.
    let agree = counts.iter().all(|count| count % 2 == counts[0] % 2);
    if !agree || !counts.iter().sum::<usize>().is_multiple_of(PIECE_CELLS) {
        return Err("the covered cells cannot be tiled by the pieces".into());
    }
    let answer = if counts[0] % 2 == 1 { "Odd" } else { "Even" };
    Ok(writeln!(io::stdout(), "{answer}")?)
}

fn parse_grid(text: &str) -> Fallible<Vec<&[u8]>> {
    let mut tokens = text.split_ascii_whitespace();
    let height = parse_number(tokens.next(), "H", 1, MAX_SIDE)?;
    let width = parse_number(tokens.next(), "W", 1, MAX_SIDE)?;
    let mut grid = Vec::new();
    for number in 1..=height {
        let row = tokens.next().ok_or("the input ends too early")?.as_bytes();
        if row.len() != width || !row.iter().all(|cell| b"#.".contains(cell)) {
            return Err(format!("row {number} must be {width} characters, each # or .").into());
        }
        grid.push(row);
    }
    if tokens.next().is_some() {
        return Err("unexpected text after the last line".into());
    }
    Ok(grid)
}

fn parse_number(token: Option<&str>, name: &str, low: usize, high: usize) -> Fallible<usize> {
    match token.ok_or("the input ends too early")?.parse() {
        Ok(number) if (low..=high).contains(&number) => Ok(number),
        _ => Err(format!("{name} must be an integer from {low} to {high}").into()),
    }
}

fn read_input() -> Fallible<String> {
    const MAX_BYTES: u64 = 1 << 20;
    let text = io::read_to_string(io::stdin().take(MAX_BYTES + 1))?;
    if text.len() as u64 > MAX_BYTES {
        return Err("the input is too long".into());
    }
    Ok(text)
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}
