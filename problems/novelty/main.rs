//! Novelty, by symmetry graphs. Some motion that relates the two groups takes the first block to
//! another block, which leaves 8K motions for K blocks. Under each, joining every block to its
//! image makes paths and cycles, along which the groups must alternate. O(K^2).

use std::convert::TryFrom;
use std::error::Error;
use std::io::{self, Read, Write};
use std::process::ExitCode;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// A row and a column.
type Point = (i32, i32);
/// For each block, whether it is in the same group as the first block.
type Split = Vec<bool>;

const MAX_SIDE: usize = 50;

struct Blocks {
    points: Vec<Point>,
    /// For each cell, its block's index in `points`.
    index: Vec<Vec<Option<usize>>>,
}

impl Blocks {
    fn new(grid: &[&[u8]]) -> Self {
        let mut points = Vec::new();
        let mut index = vec![vec![None; grid[0].len()]; grid.len()];
        for (row, cells) in grid.iter().enumerate() {
            for column in (0..cells.len()).filter(|&column| cells[column] == b'#') {
                index[row][column] = Some(points.len());
                points.push((row as i32, column as i32));
            }
        }
        Self { points, index }
    }

    fn at(&self, (row, column): Point) -> Option<usize> {
        let cells = self.index.get(usize::try_from(row).ok()?)?;
        *cells.get(usize::try_from(column).ok()?)?
    }
}

/// One of the eight orientations, with the shift that makes it take `from` to `to`.
struct Motion {
    from: Point,
    to: Point,
    transposes: bool,
    signs: (i32, i32),
}

impl Motion {
    fn all_between(from: Point, to: Point) -> impl Iterator<Item = Self> {
        let signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)].iter().copied();
        signs.flat_map(move |signs| {
            [false, true].map(|transposes| Self { from, to, transposes, signs })
        })
    }

    fn apply(&self, (row, column): Point) -> Point {
        let (down, right) = (row - self.from.0, column - self.from.1);
        let (down, right) = if self.transposes { (right, down) } else { (down, right) };
        (self.to.0 + down * self.signs.0, self.to.1 + right * self.signs.1)
    }

    fn inverse(&self) -> Self {
        let (vertical, horizontal) = self.signs;
        Self {
            from: self.to,
            to: self.from,
            transposes: self.transposes,
            signs: if self.transposes { (horizontal, vertical) } else { self.signs },
        }
    }
}

enum Outcome {
    Impossible,
    Forced(Split),
    /// There is a cycle, and it can alternate either way.
    Free,
}

/// The splits in which `motion` takes one group onto the other.
fn splits_under(blocks: &Blocks, motion: &Motion) -> Outcome {
    let inverse = motion.inverse();
    let mut is_image = vec![false; blocks.points.len()];
    let mut on_paths = 0;
    for (block, &point) in blocks.points.iter().enumerate() {
        let mut next = match blocks.at(inverse.apply(point)) {
            // A motion's cycles have length 1, 2 or 4, so this is the only odd kind.
            Some(previous) if previous == block => return Outcome::Impossible,
            Some(_) => continue,
            None => Some(block),
        };
        // Nothing maps to this block, so it starts a path, which is taken two blocks at a time.
        while let Some(source) = next {
            let Some(image) = blocks.at(motion.apply(blocks.points[source])) else {
                return Outcome::Impossible;
            };
            is_image[image] = true;
            on_paths += 2;
            next = blocks.at(motion.apply(blocks.points[image]));
        }
    }
    if on_paths < blocks.points.len() {
        return Outcome::Free;
    }
    Outcome::Forced(is_image.iter().map(|&side| side == is_image[0]).collect())
}

fn classify(blocks: &Blocks) -> &'static str {
    // Both alternations of a lone two-block cycle are the same split.
    if blocks.points.len() == 2 {
        return "Valid";
    }
    let mut found: Option<Split> = None;
    for &target in &blocks.points[1..] {
        for motion in Motion::all_between(blocks.points[0], target) {
            match splits_under(blocks, &motion) {
                Outcome::Impossible => {}
                Outcome::Forced(split) if found.as_ref().is_none_or(|known| *known == split) => {
                    found = Some(split)
                }
                Outcome::Forced(_) | Outcome::Free => return "Ambiguous",
            }
        }
    }
    if found.is_some() { "Valid" } else { "Invalid" }
}

fn run() -> Fallible<()> {
    let blocks = Blocks::new(&parse_grid(&read_input()?)?);
    if blocks.points.is_empty() {
        return Err("there must be at least one block".into());
    }
    Ok(writeln!(io::stdout(), "{}", classify(&blocks))?)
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
