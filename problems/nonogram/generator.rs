//! Prints a picture whose side is `2 * SIZE + 3` or one more, so that two-digit runs come early.
//!
//! Shapes: `random`, `sparse` (empty lines), `dense` (long runs) and `blocks` (overlapping
//! rectangles).

#[path = "../kit/random.rs"]
mod random;

use random::{Random, Request};

const SHAPES: [&str; 4] = ["random", "sparse", "dense", "blocks"];

fn noise(random: &mut Random, side: usize, percent: usize) -> Vec<bool> {
    (0..side * side).map(|_| random.chance(percent)).collect()
}

fn blocks(random: &mut Random, side: usize) -> Vec<bool> {
    let mut cells = vec![false; side * side];
    for _ in 0..random.between(1, side / 2) {
        let (top, left) = (random.below(side), random.below(side));
        let (bottom, right) = (random.between(top, side - 1), random.between(left, side - 1));
        for row in top..=bottom {
            for column in left..=right {
                cells[row * side + column] ^= true;
            }
        }
    }
    cells
}

fn main() {
    let Request { mut random, size, shape } = Request::from_arguments();
    let shape = shape.unwrap_or_else(|| random.pick(&SHAPES).to_string());
    let side = (2 * size.min(50) + random.between(3, 4)).min(50);
    let cells = match shape.as_str() {
        "random" => noise(&mut random, side, 50),
        "sparse" => noise(&mut random, side, 100 / side),
        "dense" => noise(&mut random, side, 90),
        "blocks" => blocks(&mut random, side),
        _ => {
            eprintln!("SHAPE is one of {}", SHAPES.join(", "));
            std::process::exit(2);
        }
    };
    let cells: String = cells.iter().map(|&filled| if filled { " 1" } else { " 0" }).collect();
    println!("{side}{cells}");
}
