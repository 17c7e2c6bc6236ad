//! Checks the format and limits of Fool, and that the covered cells can be tiled.
//!
//! Every connected region must pass some counting tests, and is then searched for a tiling,
//! smallest first. That is exact on small grids; once the steps run out, regions are accepted.

#[path = "../kit/reader.rs"]
mod reader;

const SEARCH_STEPS: usize = 5_000_000;
/// Cells are numbered along rows of this length, which leaves an empty margin around any grid.
const STRIDE: usize = 504;
/// Each shape's cells, counted from its first in reading order.
const PIECES: [[usize; 4]; 4] = [
    [0, 1, STRIDE - 1, STRIDE],
    [0, 1, STRIDE + 1, STRIDE + 2],
    [0, STRIDE - 1, STRIDE, 2 * STRIDE - 1],
    [0, STRIDE, STRIDE + 1, 2 * STRIDE + 1],
];

/// The connected regions, each in reading order.
fn regions(mut unseen: Vec<bool>) -> Vec<Vec<usize>> {
    let mut regions = Vec::new();
    for start in 0..unseen.len() {
        let mut region = Vec::new();
        let mut pending = vec![start];
        while let Some(cell) = pending.pop() {
            if std::mem::take(&mut unseen[cell]) {
                region.push(cell);
                pending.extend([cell - STRIDE, cell - 1, cell + 1, cell + STRIDE]);
            }
        }
        if !region.is_empty() {
            region.sort_unstable();
            regions.push(region);
        }
    }
    regions
}

/// A piece has one cell of each combination of row parity and column parity, and covers the four
/// classes of diagonals modulo 4 all an odd or all an even number of times.
fn counts_are_possible(region: &[usize]) -> bool {
    let (mut parities, mut diagonals) = ([0; 4], [0; 4]);
    for cell in region {
        let (row, column) = (cell / STRIDE, cell % STRIDE);
        parities[row % 2 * 2 + column % 2] += 1;
        diagonals[(row + column) % 4] ^= 1;
    }
    parities == [parities[0]; 4] && diagonals == [diagonals[0]; 4]
}

fn fits(covered: &[bool], first: usize, piece: &[usize; 4]) -> bool {
    piece.iter().all(|offset| covered[first + offset])
}

fn is_in_some_piece(covered: &[bool], cell: usize) -> bool {
    PIECES.iter().any(|piece| piece.iter().any(|offset| fits(covered, cell - offset, piece)))
}

/// Backtracks over the piece on the first bare cell. False only if no tiling exists.
fn may_be_tiled(region: &[usize], bare: &mut [bool], steps_left: &mut usize) -> bool {
    let mut placed = Vec::new();
    let (mut index, mut first_shape) = (0, 0);
    while index < region.len() && *steps_left > 0 {
        *steps_left -= 1;
        let cell = region[index];
        if !bare[cell] {
            index += 1;
        } else if let Some(shape) = (first_shape..4).find(|&shape| fits(bare, cell, &PIECES[shape]))
        {
            for offset in PIECES[shape] {
                bare[cell + offset] = false;
            }
            placed.push((index, shape));
            first_shape = 0;
        } else if let Some((earlier, shape)) = placed.pop() {
            for offset in PIECES[shape] {
                bare[region[earlier] + offset] = true;
            }
            (index, first_shape) = (earlier, shape + 1);
        } else {
            return false;
        }
    }
    true
}

fn main() {
    let mut input = reader::Reader::from_stdin();
    let sides = input.integers(2, 1..=500);
    let grid = input.grid(sides[0] as usize, sides[1] as usize, "#.");
    input.end();
    let mut covered = vec![false; (grid.len() + 5) * STRIDE];
    for (row, cells) in grid.iter().enumerate() {
        for (column, &cell) in cells.iter().enumerate() {
            covered[(row + 2) * STRIDE + column + 2] = cell == '#';
        }
    }
    let mut regions = regions(covered.clone());
    regions.sort_by_key(Vec::len);
    let mut steps_left = SEARCH_STEPS;
    for region in regions {
        let plausible = counts_are_possible(&region)
            && region.iter().all(|&cell| is_in_some_piece(&covered, cell));
        if !plausible || !may_be_tiled(&region, &mut covered, &mut steps_left) {
            let (row, column) = (region[0] / STRIDE - 1, region[0] % STRIDE - 1);
            reader::reject(format!("the region at row {row}, column {column} cannot be tiled"));
        }
    }
}
