//! Prints a Forbidden input with sides of at most SIZE + 1.
//!
//! Colours are read off heights: a board is valid exactly when it comes from heights that differ by
//! one between neighbours. With a SHAPE the sides are as long as they can be. The shapes are:
//!
//! - `open`, `maze`: the border of a valid board, without or with corridors of given cells;
//! - `saddle`: a border as steep as can be, which makes for long augmenting paths;
//! - `taut`, `overtaut`: opposite sides as far apart in height as possible, or just too far, which
//!   no local test or count reveals;
//! - `flipped`: a valid board, given in part or in full, with one given colour changed;
//! - `noise`: a border of random colours.

#[path = "../kit/random.rs"]
mod random;

use random::{Random, Request};

const SHAPES: [&str; 7] = ["open", "maze", "saddle", "taut", "overtaut", "flipped", "noise"];

#[derive(Clone, Copy)]
struct Grid {
    rows: usize,
    columns: usize,
}

impl Grid {
    fn cells(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| (row, column)))
    }

    fn on_border(self, (row, column): (usize, usize)) -> bool {
        row == 0 || column == 0 || row == self.rows - 1 || column == self.columns - 1
    }
}

fn random_heights(random: &mut Random, grid: Grid) -> Vec<usize> {
    let mut heights: Vec<usize> = Vec::new();
    for (row, column) in grid.cells() {
        let left = (column > 0).then(|| heights[heights.len() - 1]);
        let above = (row > 0).then(|| heights[heights.len() - grid.columns]);
        heights.push(match (left, above) {
            (Some(left), Some(above)) if left != above => left.midpoint(above),
            _ => left.or(above).unwrap_or(1000) + 2 * random.below(2) - 1,
        });
    }
    heights
}

fn saddle_heights(grid: Grid) -> Vec<usize> {
    grid.cells().map(|(row, column)| row.abs_diff(column)).collect()
}

/// Heights that climb along the border from the middle of the top, and level off at `summit`.
/// Only those on the border mean anything.
fn climbing_heights(grid: Grid, summit: usize) -> Vec<usize> {
    let middle = grid.columns / 2;
    let height = |(row, column): (usize, usize)| {
        let by_left = middle + row + column;
        let by_right = 2 * (grid.columns - 1) - middle + row - column;
        let walked = if row == 0 { column.abs_diff(middle) } else { by_left.min(by_right) };
        if walked <= summit { walked } else { summit - (walked - summit) % 2 }
    };
    grid.cells().map(height).collect()
}

/// Going round a square, one colour throughout would mean the heights 0, 1, 2, 3 modulo 4, which
/// cannot close up; a checkerboard would mean 0, 3, 2, 1.
fn colour(height: usize, (row, column): (usize, usize)) -> bool {
    (height + [[0, 1], [3, 2]][row % 2][column % 2]) % 4 >= 2
}

/// Spreads the given cells from the border in random walks, until `percent` of the rest are given.
fn grow_corridors(random: &mut Random, grid: Grid, given: &mut [bool], percent: usize) {
    let mut members: Vec<usize> = (0..given.len()).filter(|&cell| given[cell]).collect();
    let wanted = members.len() + (given.len() - members.len()) * percent / 100;
    while members.len() < wanted {
        let mut cell = *random.pick(&members);
        let step = *random.pick(&[1, grid.columns, given.len() - 1, given.len() - grid.columns]);
        for _ in 0..random.between(1, 12) {
            cell = (cell + step) % given.len();
            if members.len() < wanted && !std::mem::replace(&mut given[cell], true) {
                members.push(cell);
            }
        }
    }
}

fn main() {
    let Request { mut random, size, shape } = Request::from_arguments();
    let longest = size.min(199) + 1;
    let shortest = if shape.is_some() { longest } else { (longest * 2 / 3).max(2) };
    let shape = shape.unwrap_or_else(|| random.pick(&SHAPES).to_string());
    let grid = Grid {
        rows: random.between(shortest, longest),
        columns: random.between(shortest, longest),
    };
    let heights = match shape.as_str() {
        "open" | "maze" | "flipped" => random_heights(&mut random, grid),
        "saddle" => saddle_heights(grid),
        "taut" => climbing_heights(grid, grid.rows - 1),
        "overtaut" => climbing_heights(grid, grid.rows + 1),
        "noise" => grid.cells().map(|_| random.below(4)).collect(),
        other => {
            eprintln!("unknown shape {other:?}; the shapes are {SHAPES:?}");
            std::process::exit(2);
        }
    };
    // Every offset keeps a valid board valid, and gives it other colours.
    let offset = random.below(4);
    let mut is_red: Vec<bool> =
        grid.cells().zip(heights).map(|(cell, height)| colour(height + offset, cell)).collect();
    let mut given: Vec<bool> = grid.cells().map(|cell| grid.on_border(cell)).collect();
    let percent = match shape.as_str() {
        "maze" => random.between(10, 50),
        "flipped" => *random.pick(&[0, 20, 60, 100]),
        _ => 0,
    };
    grow_corridors(&mut random, grid, &mut given, percent);
    if shape == "flipped" {
        let members: Vec<usize> = (0..given.len()).filter(|&cell| given[cell]).collect();
        is_red[*random.pick(&members)] ^= true;
    }
    let letters: Vec<char> = given
        .into_iter()
        .zip(is_red)
        .map(|cell| match cell {
            (false, _) => '.',
            (true, true) => 'R',
            (true, false) => 'G',
        })
        .collect();
    println!("{} {}", grid.rows, grid.columns);
    for row in letters.chunks(grid.columns) {
        println!("{}", String::from_iter(row));
    }
}
