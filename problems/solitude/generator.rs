//! Prints a Solitude input with N = SIZE + 1.
//!
//! Every board starts as the Latin square `(column - row) mod N` with its diagonal of zeros
//! overwritten, so shading the diagonal solves it. The shapes are:
//!
//! - `random`: any numbers on the diagonal, which gives short paths;
//! - `most-cycles`, `long-cycle`, `long-path`: what they say;
//! - `mixed`: cycles, some of them broken into paths;
//! - `stirred`: `mixed` after random swaps, which often leave no shading;
//! - `subtle`: stirred until there is no shading, though every line has a cell repeated both ways.

#[path = "../kit/random.rs"]
mod random;

use random::{Random, Request};
use std::fmt::Write;

const SHAPES: [&str; 7] =
    ["random", "most-cycles", "long-cycle", "long-path", "mixed", "stirred", "subtle"];

struct Board {
    /// The rows, then the same numbers as columns.
    lines: [Vec<Vec<usize>>; 2],
    /// For each of `lines`, the positions of its repeated number.
    twins: [Vec<[usize; 2]>; 2],
}

fn find_twins(line: &[usize]) -> [usize; 2] {
    let repeated = line.iter().sum::<usize>() - line.len() * (line.len() - 1) / 2;
    let first = line.iter().position(|&number| number == repeated);
    let last = line.iter().rposition(|&number| number == repeated);
    [first, last].map(|position| position.expect("every line repeats a number"))
}

impl Board {
    fn with_diagonal(diagonal: &[usize]) -> Self {
        let size = diagonal.len();
        let number = |row: usize, column: usize| match (column + size - row) % size {
            0 => diagonal[row],
            offset => offset,
        };
        let row = |row| (0..size).map(|column| number(row, column)).collect();
        let column = |column| (0..size).map(|row| number(row, column)).collect();
        let lines: [Vec<Vec<usize>>; 2] =
            [(0..size).map(row).collect(), (0..size).map(column).collect()];
        let twins = [0, 1].map(|axis| lines[axis].iter().map(|line| find_twins(line)).collect());
        Self { lines, twins }
    }

    fn swap(&mut self, axis: usize, line: usize, positions: [usize; 2]) {
        self.lines[axis][line].swap(positions[0], positions[1]);
        self.twins[axis][line] = find_twins(&self.lines[axis][line]);
        for crossing in positions {
            self.lines[1 - axis][crossing][line] = self.lines[axis][line][crossing];
            self.twins[1 - axis][crossing] = find_twins(&self.lines[1 - axis][crossing]);
        }
    }

    fn every_line_has_a_shadeable_cell(&self) -> bool {
        (0..2).all(|axis| {
            self.twins[axis].iter().enumerate().all(|(line, twins)| {
                twins.iter().any(|&crossing| self.twins[1 - axis][crossing].contains(&line))
            })
        })
    }

    /// Whether some chain of equal cells starts and ends with a step along a row. That leaves no
    /// shading.
    fn has_even_path(&self) -> bool {
        let other = |twins: [usize; 2], at| twins.contains(&at).then(|| twins[0] + twins[1] - at);
        let [rows, columns] = &self.twins;
        let is_even_from = |mut row: usize, mut column| {
            while let Some(next_column) = other(rows[row], column) {
                let Some(next_row) = other(columns[next_column], row) else {
                    return true;
                };
                (row, column) = (next_row, next_column);
            }
            false
        };
        rows.iter().enumerate().any(|(row, twins)| {
            twins.iter().any(|&column| !columns[column].contains(&row) && is_even_from(row, column))
        })
    }

    /// Swaps two cells of a line. Both are repeats in their crossing lines, so no line loses a
    /// number. The swap is undone unless `keep` holds afterwards.
    fn stir(&mut self, random: &mut Random, keep: fn(&Self) -> bool) {
        let size = self.lines[0].len();
        let (axis, line) = (random.below(2), random.below(size));
        let mut spare: Vec<usize> =
            (0..size).filter(|&crossing| self.twins[1 - axis][crossing].contains(&line)).collect();
        random.shuffle(&mut spare);
        if let [first, second, ..] = spare[..] {
            self.swap(axis, line, [first, second]);
            if !keep(self) {
                self.swap(axis, line, [first, second]);
            }
        }
    }

    fn stir_until_subtle(&mut self, random: &mut Random) {
        let size = self.lines[0].len();
        // A small board finds its way back from a stuck line by chance; a large one never would.
        let keep = if size < 8 { |_: &Self| true } else { Self::every_line_has_a_shadeable_cell };
        for _ in 0..5000 {
            self.stir(random, keep);
            if self.every_line_has_a_shadeable_cell() && self.has_even_path() {
                break;
            }
        }
    }
}

/// Writing a divisor d of N all along the diagonal makes d cycles.
fn proper_divisors(size: usize) -> Vec<usize> {
    (1..size).filter(|&divisor| size.is_multiple_of(divisor)).collect()
}

fn choose_diagonal(random: &mut Random, size: usize, shape: &str) -> Vec<usize> {
    let divisors = proper_divisors(size);
    let (usual, exceptions) = match shape {
        "random" => (1, 4 * size),
        "most-cycles" => (divisors[divisors.len() - 1], 0),
        "long-cycle" => (1, 0),
        "long-path" => (1, 1),
        "mixed" | "stirred" | "subtle" => {
            (*random.pick(&divisors[divisors.len() / 2..]), random.between(1, size / 8 + 2))
        }
        other => {
            eprintln!("unknown shape {other:?}; the shapes are {SHAPES:?}");
            std::process::exit(2);
        }
    };
    let mut diagonal = vec![usual; size];
    for _ in 0..exceptions {
        diagonal[random.below(size)] = random.between(1, size - 1);
    }
    diagonal
}

/// Reordering rows, columns and numbers hides the construction and keeps the answer.
fn print_shuffled(random: &mut Random, board: &[Vec<usize>]) {
    let size = board.len();
    let [rows, columns, names] = [0..size, 0..size, 1..size].map(|range| {
        let mut order: Vec<usize> = range.collect();
        random.shuffle(&mut order);
        order
    });
    let mut text = format!("{size}\n");
    for row in rows {
        for &column in &columns {
            let _ = write!(text, "{} ", names[board[row][column] - 1]);
        }
        text.pop();
        text.push('\n');
    }
    print!("{text}");
}

fn main() {
    let Request { mut random, size, shape } = Request::from_arguments();
    let size = size.min(999) + 1;
    // Only stirring can bring the answer to 0, so half of all boards get it.
    let usual_shapes = if random.chance(50) { &SHAPES[..5] } else { &SHAPES[5..] };
    let shape = shape.unwrap_or_else(|| random.pick(usual_shapes).to_string());
    let mut board = Board::with_diagonal(&choose_diagonal(&mut random, size, &shape));
    match shape.as_str() {
        "stirred" => (0..200).for_each(|_| board.stir(&mut random, |_| true)),
        "subtle" => board.stir_until_subtle(&mut random),
        _ => {}
    }
    print_shuffled(&mut random, &board.lines[0]);
}
