//! Prints a Battleship input with N = SIZE.
//!
//! `horizontal` and `vertical` have a board, and name its longest ship's direction. `nudged`,
//! `swapped` and `gaps` disturb the counts of a board. `random` counts randomly chosen cells.

#[path = "../kit/random.rs"]
mod random;

use random::{Random, Request};

const SHAPES: [&str; 6] = ["horizontal", "vertical", "nudged", "swapped", "gaps", "random"];

struct Fleet {
    /// Per row, then per column.
    counts: [Vec<usize>; 2],
    /// The rows, then the columns, that only keep ships apart.
    gaps: [Vec<usize>; 2],
}

fn lay_fleet(random: &mut Random, size: usize, mut axis: usize) -> Fleet {
    let mut counts = [vec![0; size], vec![0; size]];
    let mut gaps = [Vec::new(), Vec::new()];
    let mut free = [0..size, 0..size];
    for _ in 1..size {
        let (lines, span) = (free[axis].clone(), free[1 - axis].clone());
        let line = if span.len() == 1 {
            random.between(lines.start, lines.end - 1)
        } else if random.chance(50) {
            free[axis].start += 2;
            gaps[axis].push(lines.start + 1);
            lines.start
        } else {
            free[axis].end -= 2;
            gaps[axis].push(lines.end - 2);
            lines.end - 1
        };
        counts[axis][line] += span.len();
        axis = 1 - axis;
        counts[axis][span].iter_mut().for_each(|count| *count += 1);
    }
    Fleet { counts, gaps }
}

/// Moves one cell between two of `lines`, if the limits leave a way to.
fn nudge(random: &mut Random, counts: &mut [usize], mut lines: Vec<usize>) {
    random.shuffle(&mut lines);
    let Some(&from) = lines.iter().find(|&&line| counts[line] > 0) else {
        return;
    };
    if let Some(&to) = lines.iter().find(|&&line| line != from && counts[line] < counts.len()) {
        counts[from] -= 1;
        counts[to] += 1;
    }
}

fn count_random_cells(random: &mut Random, size: usize) -> [Vec<usize>; 2] {
    let mut cells: Vec<usize> = (0..size * size).collect();
    random.shuffle(&mut cells);
    let mut counts = [vec![0; size], vec![0; size]];
    for cell in &cells[..size * size / 2] {
        counts[0][cell / size] += 1;
        counts[1][cell % size] += 1;
    }
    counts
}

fn main() {
    let Request { mut random, size, shape } = Request::from_arguments();
    let size = size.min(1000);
    let shape = shape.unwrap_or_else(|| random.pick(&SHAPES).to_string());
    let first_axis = match shape.as_str() {
        "horizontal" => 0,
        "vertical" => 1,
        _ => random.below(2),
    };
    let Fleet { mut counts, gaps } = lay_fleet(&mut random, size, first_axis);
    let axis = random.below(2);
    match shape.as_str() {
        "horizontal" | "vertical" => {}
        "nudged" => nudge(&mut random, &mut counts[axis], (0..size).collect()),
        "swapped" => counts[axis].swap(random.below(size), random.below(size)),
        "gaps" => nudge(&mut random, &mut counts[axis], gaps[axis].clone()),
        "random" => counts = count_random_cells(&mut random, size),
        other => {
            eprintln!("unknown shape {other:?}; the shapes are {SHAPES:?}");
            std::process::exit(2);
        }
    }
    println!("{size}");
    for lines in counts {
        let words: Vec<String> = lines.iter().map(usize::to_string).collect();
        println!("{}", words.join(" "));
    }
}
