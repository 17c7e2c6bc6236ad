//! Prints a Novelty input with sides of at most SIZE + 1. Up to size 6 it has at most 16 blocks.
//!
//! `shifted`, `turned` and `glided` pair blocks under one motion of that kind, and `spoiled` then
//! moves a block. `symmetric` is unchanged by a flip or half turn. `random` scatters blocks, `full`
//! is a solid rectangle and `dented` lacks two of its blocks. With a SHAPE the sides are as long as
//! they can be.

#[path = "../kit/random.rs"]
mod random;

use random::{Random, Request};

const SHAPES: [&str; 8] =
    ["shifted", "turned", "glided", "spoiled", "symmetric", "random", "full", "dented"];

/// Where a motion takes the unit steps down and right.
type Orientation = [(i32, i32); 2];

const UNTURNED: Orientation = [(1, 0), (0, 1)];
const HALF_TURN: Orientation = [(-1, 0), (0, -1)];
const QUARTER_TURNS: [Orientation; 2] = [[(0, 1), (-1, 0)], [(0, -1), (1, 0)]];
const FLIPS: [Orientation; 4] =
    [[(-1, 0), (0, 1)], [(1, 0), (0, -1)], [(0, 1), (1, 0)], [(0, -1), (-1, 0)]];

struct Canvas {
    height: usize,
    width: usize,
    cells: Vec<u8>,
    /// Every cell, in random order.
    order: Vec<usize>,
}

impl Canvas {
    /// The image of `cell` under `orientation` about the grid's centre, followed by `shift`.
    fn image(&self, cell: usize, [down, right]: Orientation, shift: (i32, i32)) -> Option<usize> {
        let (height, width) = (self.height as i32, self.width as i32);
        // Doubling the coordinates puts the centre on whole numbers.
        let row = 2 * (cell as i32 / width) - (height - 1);
        let column = 2 * (cell as i32 % width) - (width - 1);
        let new_row = (row * down.0 + column * right.0 + height - 1).div_euclid(2) + shift.0;
        let new_column = (row * down.1 + column * right.1 + width - 1).div_euclid(2) + shift.1;
        let inside = (0..height).contains(&new_row) && (0..width).contains(&new_column);
        inside.then(|| (new_row * width + new_column) as usize)
    }

    /// Adds up to `count` blocks along with their images. A block may be its own image.
    fn add_pairs(&mut self, count: usize, orientation: Orientation, shift: (i32, i32)) {
        let mut added = 0;
        for &cell in &self.order {
            let Some(image) = self.image(cell, orientation, shift) else {
                continue;
            };
            if added < count && self.cells[cell] == b'.' && self.cells[image] == b'.' {
                self.cells[cell] = b'#';
                self.cells[image] = b'#';
                added += 1;
            }
        }
    }

    fn flip_one(&mut self, random: &mut Random, from: u8, to: u8) {
        random.shuffle(&mut self.order);
        if let Some(&cell) = self.order.iter().find(|&&cell| self.cells[cell] == from) {
            self.cells[cell] = to;
        }
    }
}

fn choose_motion(random: &mut Random, shape: &str) -> (Orientation, (i32, i32)) {
    let steps = [-2, -1, 0, 1, 2];
    let shift = (*random.pick(&steps), *random.pick(&steps));
    match shape {
        "shifted" => (UNTURNED, shift),
        "turned" => (*random.pick(&QUARTER_TURNS), shift),
        "glided" => (*random.pick(&FLIPS), shift),
        "symmetric" if random.chance(25) => (HALF_TURN, (0, 0)),
        "symmetric" => (*random.pick(&FLIPS), (0, 0)),
        _ => {
            let kind = *random.pick(&SHAPES[..3]);
            choose_motion(random, kind)
        }
    }
}

fn main() {
    let Request { mut random, size, shape } = Request::from_arguments();
    let longest = size.min(49) + 1;
    let shortest = if shape.is_some() { longest } else { longest / 2 };
    let shape = shape.unwrap_or_else(|| random.pick(&SHAPES).to_string());
    let mut height = random.between(shortest, longest);
    let width = random.between(shortest, longest);
    let most_blocks = if size <= 6 { 2 * longest + 2 } else { height * width };
    let solid = shape == "full" || shape == "dented";
    if solid {
        height = height.min(most_blocks / width);
    }
    let mut order: Vec<usize> = (0..height * width).collect();
    random.shuffle(&mut order);
    let cells = vec![if solid { b'#' } else { b'.' }; height * width];
    let mut canvas = Canvas { height, width, cells, order };
    let pairs = random.between(most_blocks / 3, most_blocks / 2);
    match shape.as_str() {
        "shifted" | "turned" | "glided" | "spoiled" | "symmetric" => {
            let (orientation, shift) = choose_motion(&mut random, &shape);
            canvas.add_pairs(pairs, orientation, shift);
        }
        // Every block is its own image, so they come one at a time.
        "random" => canvas.add_pairs(pairs, UNTURNED, (0, 0)),
        "full" => {}
        "dented" => (0..2).for_each(|_| canvas.flip_one(&mut random, b'#', b'.')),
        other => {
            eprintln!("unknown shape {other:?}; the shapes are {SHAPES:?}");
            std::process::exit(2);
        }
    }
    if shape == "spoiled" {
        canvas.flip_one(&mut random, b'#', b'.');
    }
    if shape == "spoiled" || !canvas.cells.contains(&b'#') {
        canvas.flip_one(&mut random, b'.', b'#');
    }
    println!("{height} {width}");
    for row in canvas.cells.chunks(width) {
        println!("{}", String::from_utf8_lossy(row));
    }
}
