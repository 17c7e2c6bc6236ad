//! Battleship, by peeling. The cell total forces the whole fleet. Taken longest first and in
//! alternating directions, each ship spans the rectangle still free and lies along one of two
//! opposite edges; the counts tell which. O(N^2) time and memory.

use std::error::Error;
use std::io::{self, Read, Write};
use std::process::ExitCode;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Ship cells still to be placed in each line, indexed by `ROWS` or `COLUMNS`.
type Counts = [Vec<i32>; 2];
type Board = Vec<Vec<u8>>;

const MAX_SIZE: usize = 1000;
const ROWS: usize = 0;
const COLUMNS: usize = 1;

struct Attempt {
    missing: Counts,
    board: Board,
}

impl Attempt {
    /// Lays a ship in row or column `line`, over the crossing lines in `span`.
    fn place(&mut self, axis: usize, line: usize, span: std::ops::Range<usize>) {
        for crossing in span {
            let (row, column) = if axis == ROWS { (line, crossing) } else { (crossing, line) };
            self.board[row][column] = b'o';
            self.missing[ROWS][row] -= 1;
            self.missing[COLUMNS][column] -= 1;
        }
    }
}

/// The board whose longest ship lies in a line of `axis`, if there is one.
fn peel(counts: &Counts, mut axis: usize) -> Option<Board> {
    let size = counts[ROWS].len();
    let mut attempt = Attempt { missing: counts.clone(), board: vec![vec![b'.'; size]; size] };
    let mut free = [0..size, 0..size];
    while free[1 - axis].len() >= 2 {
        let (lines, span) = (free[axis].clone(), free[1 - axis].clone());
        let line = [lines.start, lines.end - 1]
            .iter()
            .copied()
            .find(|&line| attempt.missing[axis][line] == span.len() as i32)?;
        attempt.place(axis, line, span);
        // Ships may not touch, so the neighbouring line is lost as well.
        if line == lines.start {
            free[axis].start += 2;
        } else {
            free[axis].end -= 2;
        }
        axis = 1 - axis;
    }
    // No later ship needs room, so the one-cell ship may be anywhere in the last strip.
    if size > 1 && size % 2 == 1 {
        let line = free[axis].find(|&line| attempt.missing[axis][line] == 1)?;
        attempt.place(axis, line, free[1 - axis].clone());
    }
    // The counts of the lines between ships have not been consulted yet.
    let all_met = attempt.missing.iter().flatten().all(|&count| count == 0);
    all_met.then_some(attempt.board)
}

fn run() -> Fallible<()> {
    let counts = parse_counts(&read_input()?)?;
    let mut output = match peel(&counts, ROWS).or_else(|| peel(&counts, COLUMNS)) {
        Some(board) => [b"Yes\n".to_vec(), board.join(&b'\n')].concat(),
        None => b"No".to_vec(),
    };
    output.push(b'\n');
    Ok(io::stdout().write_all(&output)?)
}

fn parse_counts(text: &str) -> Fallible<Counts> {
    let mut tokens = text.split_ascii_whitespace();
    let size = parse_number(tokens.next(), "N", 1, MAX_SIZE)?;
    let mut counts = Counts::default();
    for lines in &mut counts {
        for _ in 0..size {
            lines.push(parse_number(tokens.next(), "a count", 0, size)? as i32);
        }
        if lines.iter().sum::<i32>() as usize != size * size / 2 {
            return Err("each list of counts must add up to floor(N * N / 2)".into());
        }
    }
    if tokens.next().is_some() {
        return Err("unexpected text after the last line".into());
    }
    Ok(counts)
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
