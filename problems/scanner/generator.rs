//! Prints `SIZE` scans of pictures that are plain outside a window of noise.
//!
//! The window has at most `SIZE + 2` rows and columns and at most 100 cells. Propagation decides
//! all the plain rows and columns, so it cannot leave too many cells undecided.
//!
//! Shapes: `noise` (an honest scan), `ambiguous` (several pictures fit, if the window has room),
//! `shifted` (one count moves to a parallel line, keeping the totals equal), `miscounted` (one
//! reading is too high) and `mixed` (any of these for each scan).

#[path = "../kit/random.rs"]
mod random;

use random::{Random, Request};

const SHAPES: [&str; 4] = ["noise", "ambiguous", "shifted", "miscounted"];
/// Every line meets this octagon in no corner or in two, one at an even index and one at an odd.
const OCTAGON: [(usize, usize); 8] =
    [(0, 1), (0, 2), (1, 3), (2, 3), (3, 2), (3, 1), (2, 0), (1, 0)];

type Picture = [[bool; 15]; 10];
type Scan = [Vec<usize>; 4];

fn picture(random: &mut Random, size: usize, ambiguous: bool) -> Picture {
    let height = (size + 2).min(random.between(7, 10));
    let width = (size + 2).min(100 / height);
    let (top, left) = (random.between(0, 10 - height), random.between(0, 15 - width));
    let mut picture = [[random.chance(50); 15]; 10];
    let percent = random.between(25, 75);
    for row in &mut picture[top..top + height] {
        row[left..left + width].fill_with(|| random.chance(percent));
    }
    if ambiguous && height >= 4 {
        let (top, left) = (top + random.below(height - 3), left + random.below(width - 3));
        for (index, (row, column)) in OCTAGON.into_iter().enumerate() {
            picture[top + row][left + column] = index % 2 == 0;
        }
    }
    picture
}

fn scan(picture: &Picture) -> Scan {
    let mut scan = [10, 24, 15, 24].map(|count| vec![0; count]);
    for (r, row) in picture.iter().enumerate() {
        for (c, &filled) in row.iter().enumerate() {
            for (group, line) in scan.iter_mut().zip([r, r + c, c, 9 - r + c]) {
                group[line] += usize::from(filled);
            }
        }
    }
    scan
}

/// Raises one reading and may lower a parallel one. Plain lines are spared, to keep the limit.
fn corrupt(random: &mut Random, readings: &mut Scan, keep_total: bool) {
    let direction = random.below(4);
    let lengths = &scan(&[[true; 15]; 10])[direction];
    let group = &mut readings[direction];
    let mut lines: Vec<usize> =
        (0..group.len()).filter(|&line| (1..lengths[line]).contains(&group[line])).collect();
    random.shuffle(&mut lines);
    if let [raised, lowered, ..] = lines[..] {
        group[raised] += 1;
        group[lowered] -= usize::from(keep_total);
    }
}

fn main() {
    let Request { mut random, size, shape } = Request::from_arguments();
    let shape = shape.as_deref().unwrap_or("mixed");
    if shape != "mixed" && !SHAPES.contains(&shape) {
        eprintln!("SHAPE is mixed or one of {}", SHAPES.join(", "));
        std::process::exit(2);
    }
    let size = size.min(20);
    println!("{size}");
    for _ in 0..size {
        let shape = if shape == "mixed" { *random.pick(&SHAPES) } else { shape };
        let mut readings = scan(&picture(&mut random, size, shape == "ambiguous"));
        if matches!(shape, "shifted" | "miscounted") {
            corrupt(&mut random, &mut readings, shape == "shifted");
        }
        for group in readings {
            let words: Vec<String> = group.iter().map(usize::to_string).collect();
            println!("{}", words.join(" "));
        }
    }
}
