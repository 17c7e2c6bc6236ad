//! Prints a Fool input with sides of at most SIZE + 2, by laying pieces, so a tiling always exists.
//!
//! `sparse` and `scattered` drop pieces at random, `packed` lays them in reading order, `solid`
//! fills the grid with one shape and `holes` lifts some of those out again. `wide` and `tall` are
//! packed strips. With a SHAPE the sides are as long as they can be.

#[path = "../kit/random.rs"]
mod random;

use random::{Random, Request};

const SHAPES: [&str; 7] = ["sparse", "scattered", "packed", "solid", "holes", "wide", "tall"];

/// Row and column offsets within each shape's bounding box, in reading order.
const PIECES: [[(usize, usize); 4]; 4] = [
    [(0, 1), (0, 2), (1, 0), (1, 1)],
    [(0, 1), (1, 0), (1, 1), (2, 0)],
    [(0, 0), (0, 1), (1, 1), (1, 2)],
    [(0, 0), (1, 0), (1, 1), (2, 1)],
];

struct Grid {
    cells: Vec<Vec<u8>>,
}

impl Grid {
    /// Lays `piece` with its first cell at `(row, column)`, if it fits.
    fn try_piece(&mut self, piece: &[(usize, usize); 4], (row, column): (usize, usize)) {
        let Some(left) = column.checked_sub(piece[0].1) else {
            return;
        };
        let targets = piece.map(|(down, right)| (row + down, left + right));
        let is_empty = |&(row, column): &(usize, usize)| {
            self.cells.get(row).and_then(|cells| cells.get(column)) == Some(&b'.')
        };
        if targets.iter().all(is_empty) {
            for (row, column) in targets {
                self.cells[row][column] = b'#';
            }
        }
    }

    fn try_every_piece(&mut self, random: &mut Random, positions: &[(usize, usize)]) {
        let mut pieces = PIECES;
        for &position in positions {
            random.shuffle(&mut pieces);
            for piece in &pieces {
                self.try_piece(piece, position);
            }
        }
    }

    /// Copies of one shape, two cells apart both ways, tile the plane.
    fn fill_lattice(&mut self, random: &mut Random, positions: &[(usize, usize)], percent: usize) {
        let piece = random.pick(&PIECES);
        let phase = (random.below(2), random.below(2));
        for &(row, column) in positions {
            if (row % 2, column % 2) == phase && random.chance(percent) {
                self.try_piece(piece, (row, column));
            }
        }
    }
}

fn main() {
    let Request { mut random, size, shape } = Request::from_arguments();
    let longest = size.min(498) + 2;
    let shortest = if shape.is_some() { longest } else { longest * 2 / 3 };
    let shape = shape.unwrap_or_else(|| random.pick(&SHAPES).to_string());
    let [height, width] = ["wide", "tall"].map(|narrow| {
        if shape == narrow {
            random.between(2, longest.min(4))
        } else {
            random.between(shortest, longest)
        }
    });
    let mut grid = Grid { cells: vec![vec![b'.'; width]; height] };
    let mut positions: Vec<_> =
        (0..height * width).map(|cell| (cell / width, cell % width)).collect();
    match shape.as_str() {
        "sparse" => {
            random.shuffle(&mut positions);
            positions.truncate(height * width / 12);
        }
        "scattered" => random.shuffle(&mut positions),
        "packed" | "wide" | "tall" => {}
        "solid" => grid.fill_lattice(&mut random, &positions, 100),
        "holes" => grid.fill_lattice(&mut random, &positions, 85),
        other => {
            eprintln!("unknown shape {other:?}; the shapes are {SHAPES:?}");
            std::process::exit(2);
        }
    }
    grid.try_every_piece(&mut random, &positions);
    println!("{height} {width}");
    println!("{}", String::from_utf8_lossy(&grid.cells.join(&b'\n')));
}
