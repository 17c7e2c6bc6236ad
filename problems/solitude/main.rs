//! Solitude, by counting components. Join the two equal cells of every row and of every column;
//! exactly one end of each edge is shaded. A cycle can be shaded in two ways, a path with an odd
//! number of cells in one, and any other path in none. O(N^2), nearly all of it reading.

use std::collections::HashSet;
use std::error::Error;
use std::io::{self, Read, Write};
use std::process::ExitCode;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// A row and a column.
type Cell = (usize, usize);

const MAX_SIZE: usize = 1000;
const MODULUS: u64 = 1_000_000_007;

/// For each line, the two positions of its repeated number. Nothing else on the board matters.
struct Twins {
    in_row: Vec<[usize; 2]>,
    in_column: Vec<[usize; 2]>,
}

impl Twins {
    /// The cell's equal in its row and its equal in its column, where it has them.
    fn neighbours(&self, (row, column): Cell) -> [Option<Cell>; 2] {
        [
            other_twin(self.in_row[row], column).map(|column| (row, column)),
            other_twin(self.in_column[column], row).map(|row| (row, column)),
        ]
    }

    /// One end of every edge.
    fn edge_ends(&self) -> Vec<Cell> {
        let lines = self.in_row.iter().zip(&self.in_column).enumerate();
        lines.flat_map(|(line, (columns, rows))| [(line, columns[0]), (rows[0], line)]).collect()
    }
}

fn other_twin(twins: [usize; 2], position: usize) -> Option<usize> {
    let index = twins.iter().position(|&twin| twin == position)?;
    Some(twins[1 - index])
}

/// Visits the component of `start`, which is already in `seen`, and counts its shadings.
fn component_shadings(twins: &Twins, start: Cell, seen: &mut HashSet<Cell>) -> u64 {
    let mut pending = vec![start];
    let mut cells = 0;
    let mut is_cycle = true;
    while let Some(cell) = pending.pop() {
        let neighbours = twins.neighbours(cell);
        cells += 1;
        is_cycle &= !neighbours.contains(&None);
        pending.extend(neighbours.iter().flatten().copied().filter(|&next| seen.insert(next)));
    }
    // A path's ends are each alone in some line, so both stay unshaded. Alternating from one
    // reaches the other unshaded only over an odd number of cells.
    if is_cycle { 2 } else { cells % 2 }
}

fn count_shadings(twins: &Twins) -> u64 {
    let mut seen = HashSet::new();
    let mut count = 1;
    for start in twins.edge_ends() {
        if seen.insert(start) {
            count = count * component_shadings(twins, start, &mut seen) % MODULUS;
        }
    }
    count
}

/// The positions of the one repeat among `size` numbers from 1 to `size - 1`.
fn find_twins(line: impl Iterator<Item = u16>, size: usize) -> Fallible<[usize; 2]> {
    let mut position_of = vec![None; size];
    let mut repeats = line.enumerate().filter_map(|(position, number)| {
        let earlier = position_of[usize::from(number)].replace(position)?;
        Some([earlier, position])
    });
    match (repeats.next(), repeats.next()) {
        (Some(twins), None) => Ok(twins),
        _ => Err("every row and column must hold all of 1 to N - 1".into()),
    }
}

fn run() -> Fallible<()> {
    let twins = parse_board(&read_input()?)?;
    Ok(writeln!(io::stdout(), "{}", count_shadings(&twins))?)
}

fn parse_board(text: &str) -> Fallible<Twins> {
    let mut tokens = text.split_ascii_whitespace();
    let size = parse_number(tokens.next(), "N", 2, MAX_SIZE)?;
    let mut numbers = Vec::with_capacity(size * size);
    for _ in 0..size * size {
        numbers.push(parse_number(tokens.next(), "a cell", 1, size - 1)? as u16);
    }
    if tokens.next().is_some() {
        return Err("unexpected text after the last line".into());
    }
    let row = |cells: &[u16]| find_twins(cells.iter().copied(), size);
    let column = |first| find_twins(numbers[first..].iter().step_by(size).copied(), size);
    Ok(Twins {
        in_row: numbers.chunks(size).map(row).collect::<Fallible<_>>()?,
        in_column: (0..size).map(column).collect::<Fallible<_>>()?,
    })
}

fn parse_number(token: Option<&str>, name: &str, low: usize, high: usize) -> Fallible<usize> {
    match token.ok_or("the input ends too early")?.parse() {
        Ok(number) if (low..=high).contains(&number) => Ok(number),
        _ => Err(format!("{name} must be an integer from {low} to {high}").into()),
    }
}

fn read_input() -> Fallible<String> {
    const MAX_BYTES: u64 = 16 << 20;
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
